"""An import with its vectors, by one worker and by two, each of one thread, on PostgreSQL.

.ci/servers .venv/bin/python -m benchmarks.workers [--sites 280]

The sites are books of `narratives`, as web pages in eight WARC files. The last trial kills one of
two workers halfway, and starts another in its place.
"""

import argparse
import gzip
import hashlib
import io
import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from html import escape
from itertools import groupby, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import select
from warcio import StatusAndHeaders, WARCWriter

from app.collections.store import create_collection
from app.db import session
from app.jobs.queue import add_job, start
from app.jobs.recovery import live_workers
from app.jobs.uploads import named_paths
from app.schema import migrate
from app.sites.jobs import IMPORT
from app.sites.models import Page, Site
from app.suggest import state
from benchmarks.suggestions.collection import source
from tests.support.installation import Installation
from tests.support.postgres import new_database
from tests.support.waiting import eventually

FILES, PAGES_A_SITE = 8, 8
WORKER = [sys.executable, "-m", "app", "worker", "--threads", "1"]


def write_archives(folder, sites):
    headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html; charset=utf-8")], "HTTP/1.1")
    with gzip.open(source("narratives") / "pages.jsonl.gz") as lines:
        books = islice(groupby(map(json.loads, lines), lambda page: page["site"]), sites)
        for number, (_, pages) in enumerate(books):
            with (folder / f"{number % FILES}.warc").open("ab") as out:
                writer = WARCWriter(out, gzip=False)
                for place, page in enumerate(islice(pages, PAGES_A_SITE)):
                    body = io.BytesIO(f"<main><p>{escape(page['text'])}</p></main>".encode())
                    address = f"http://book{number}.example/{place}"
                    writer.write_record(
                        writer.create_warc_record(address, "response", body, http_headers=headers)
                    )


def outcome(db, collection):
    """A digest of the stored pages, and of the vectors of all that meaning has read."""
    pages = db.execute(select(Site.key, Page.url, Page.digest).join(Page).order_by(Page.id)).all()
    with closing(sqlite3.connect(collection.folder("cache") / "sites.sqlite")) as kept:
        query = "SELECT * FROM entries WHERE substr(key, 1, 5) = x'626f647920' ORDER BY key"
        bodies = kept.execute(query).fetchall()  # the keys that begin "body "
    assert len(bodies) == len({page.key for page in pages})
    return hashlib.sha256(repr([pages, bodies]).encode()).hexdigest()


def worker_on(core):
    """Held to one core, or a worker's other jobs would borrow the next."""
    own = {sorted(os.sched_getaffinity(0))[core]}
    return subprocess.Popen(WORKER, preexec_fn=lambda: os.sched_setaffinity(0, own))


def trial(archives, count, kill_after=None):
    with (
        TemporaryDirectory() as data,
        new_database() as url,
        Installation(Path(data), url).in_use(),
    ):
        migrate()
        workers = [worker_on(core) for core in range(count)]
        try:
            with session() as db:
                collection = create_collection(db, "default")
                db.commit()
                eventually(lambda: len(live_workers(db)) == count)
                time.sleep(3)  # for the engine to start
                began = time.monotonic()
                start(db, add_job(db, collection, IMPORT, "Import", named_paths([archives])))
                if kill_after:
                    time.sleep(kill_after)
                    workers[0].kill()
                    workers.append(worker_on(0))
                while not state.load(collection, "read"):
                    time.sleep(0.2)
                return time.monotonic() - began, outcome(db, collection)
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=280)
    sites = parser.parse_args().sites
    with TemporaryDirectory() as folder:
        write_archives(Path(folder), sites)
        alone, expected = trial(Path(folder), 1)
        print(f"One worker: {alone:.0f} s, or {alone / sites:.2f} s a site", flush=True)
        for name, kill_after in (("Two workers", None), ("Two, with a kill", alone / 4)):
            seconds, found = trial(Path(folder), 2, kill_after)
            result = "the same" if found == expected else "ANOTHER"
            print(
                f"{name}: {seconds:.0f} s, {seconds / alone:.2f} of that (target: 0.6), "
                f"with {result} result",
                flush=True,
            )


if __name__ == "__main__":
    main()
