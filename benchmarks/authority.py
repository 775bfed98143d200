"""Loading and searching a file of LCSH's size, and editing pairs: `python -m benchmarks.authority`.

The records are generated, in the form of LC's bulk MADS/RDF (gzipped JSON-LD, a record a line).
Searches and edits go over HTTP to `aboutness serve`.
"""

import argparse
import gzip
import json
import os
import re
import sqlite3
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import requests

from app.accounts import signing_in
from app.accounts.people import create_user
from app.collections.store import create_collection
from app.corpus.current import current_corpus
from app.db import session
from app.headings.authority.file import authority_file
from app.headings.authority.loaded import authority_path
from app.headings.labels import search_key
from app.headings.store import add_headings
from app.http.access import SIGN_IN_COOKIE
from app.settings import settings
from app.sites.importing import add_entries
from benchmarks.made_up import Labels, pages, uri, write_bulk
from tests.support.server import Server

TYPED_HEADINGS = 25
EDITED_HEADINGS = 40
EDITS = {"add": "Adding a word", "weigh": "Setting a weight", "block": "Blocking a pair"}


def load(path, data):
    """Load by command. Gives the records added, seconds of CPU and of the clock, and peak MB."""
    command = [sys.executable, "-m", "app", "authority", "load", str(path), "--json"]
    environment = os.environ | {"ABOUTNESS_DATA": str(data)}
    began = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        added = json.load(process.stdout)["added"]
        usage = os.wait4(process.pid, 0)[2]
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return added, usage.ru_utime + usage.ru_stime, time.perf_counter() - began, peak


def seconds_to_parse(path):
    began = time.process_time()
    with gzip.open(path) as bulk:
        for line in bulk:
            json.loads(line)
    return time.process_time() - began


def keystrokes(labels, size):
    """What the box holds after each key, for headings typed from the start or a later word."""
    chosen = np.random.default_rng(1).choice(size, TYPED_HEADINGS)
    typed = [search_key(labels[number]).split(" ", n % 2)[-1] for n, number in enumerate(chosen)]
    return [text[:end] for text in typed for end in range(1, min(len(text), 16) + 1)]


def milliseconds(action, *arguments, **options):
    began = time.perf_counter()
    action(*arguments, **options)
    return 1000 * (time.perf_counter() - began)


def report(name, times, target=" (target: 200)"):
    median, slow = np.percentile(times, [50, 95])
    print(f"{name}: median {median:.0f} ms, 95th percentile {slow:.0f} ms{target}")


def stock_collection(labels, sites, headings):
    """Gives a sign-in's secret, and some headings' ids, each with a word of the sites."""
    with session() as db, authority_file() as authority:
        collection = create_collection(db, "default")
        add_entries(db, collection, pages(labels, sites))
        records = [authority.with_uri(uri(number)) for number in range(headings)]
        ids = [heading.id for heading in add_headings(db, collection, records)]
        db.commit()
        words = current_corpus(db, collection).vocabulary
        print(f"Editing {headings:,} headings, with {sites:,} sites and {len(words):,} terms")
        random = np.random.default_rng(3)
        chosen = [random.choice(some, EDITED_HEADINGS, replace=False) for some in (ids, words)]
        user = create_user(db, "benchmark", "a long password", is_administrator=True)
        return signing_in.sign_in(db, user), list(zip(*chosen, strict=True))


def time_searches(browser, home, queries):
    for name, path in (("The search box", "search.json"), ("The search page", "add")):
        address = f"{home}/headings/{path}"
        report(name, [milliseconds(browser.get, address, params={"q": q}) for q in queries])
    with closing(sqlite3.connect(authority_path())) as file:
        scan = "SELECT key FROM terms WHERE key LIKE ? ORDER BY length(key) LIMIT 20"
        times = [milliseconds(file.execute, scan, (f"%{q}%",)) for q in queries[::8]]
    report("For comparison, a LIKE scan of the same terms, without HTTP", times, "")


def time_edits(browser, home, edited):
    """An edit is timed until it shows: the change is posted, and the page is fetched again."""

    def edit(page, path, **form):
        browser.post(home + path, data=form)
        browser.get(page)

    times = defaultdict(list)
    for heading, word in edited:
        page = f"{home}/headings/{heading}"
        token = re.search(r'name="csrf" value="(.+?)"', browser.get(page).text)[1]
        browser.headers.update({"X-Requested-With": "fetch", "X-CSRF-Token": token})
        for do, name in EDITS.items():
            form = {"do": do, "words": word, "weight": "0.3" if do == "weigh" else ""}
            times[name].append(milliseconds(edit, page, f"/pairs/headings/{heading}", **form))
        undo = re.search(r"/pairs/history/\d+/undo", browser.get(page).text)[0]
        times["Undoing"].append(milliseconds(edit, page, undo))
    # Last, as each of these has the worker count the words again while the next is made.
    for heading, word in edited:
        page, path = f"{home}/headings/{heading}", f"/pairs/headings/{heading}"
        times["Making a stop word"].append(milliseconds(edit, page, path, do="stop", words=word))
    for name, taken in times.items():
        report(name, taken)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=500_000)
    parser.add_argument("--sites", type=int, default=300)
    parser.add_argument("--headings", type=int, default=2_000)
    options = parser.parse_args()
    size = options.records
    labels = Labels(size)
    with TemporaryDirectory() as name:
        folder, pace = Path(name), []
        for records in (size // 5, size):
            bulk, data = folder / f"{records}.jsonld.gz", folder / f"data-{records}"
            write_bulk(bulk, labels, records)
            added, cpu, clock, peak = load(bulk, data)
            assert added == records, f"only {added:,} of {records:,} records were loaded"
            pace.append(cpu / records)
            print(
                f"{records:,} records: {clock:.0f} s, {cpu:.0f} s of CPU "
                f"({cpu / seconds_to_parse(bulk):.1f} times that of only unzipping and parsing), "
                f"peak memory {peak:.0f} MB (target: under 1,000)"
            )
        print(f"CPU a record, at full size over a fifth: {pace[1] / pace[0]:.2f} (linear: 1)")
        os.environ.update(ABOUTNESS_DATA=str(data), ABOUTNESS_LOC_URL="http://127.0.0.1:1")
        settings.cache_clear()
        print(f"The authority file takes {authority_path().stat().st_size / 1e6:.0f} MB")
        secret, edited = stock_collection(labels, options.sites, options.headings)
        with Server(folder / "server.log") as server, requests.Session() as browser:
            browser.cookies[SIGN_IN_COOKIE] = secret
            browser.hooks["response"] = lambda answer, **_: answer.raise_for_status()
            time_searches(browser, f"{server.url}/c/default", keystrokes(labels, size))
            time_edits(browser, f"{server.url}/c/default", edited)


if __name__ == "__main__":
    main()
