"""Loading and searching an authority file of LCSH's size: `python -m benchmarks.authority`.

The records are generated, in the form of LC's bulk MADS/RDF (gzipped JSON-LD, a record a line).
"""

import argparse
import gzip
import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import requests

from app.accounts import signing_in
from app.collections.store import create_collection
from app.db import session
from app.headings.authority.file import authority_path
from app.headings.labels import search_key
from app.settings import settings
from app.web.access import SIGN_IN_COOKIE
from tests.support.server import Server

SYLLABLES = [first + vowel for first in "bcdfghlmnprstv" for vowel in ("a", "e", "i", "on", "ur")]
WORDS = 60_000
TYPED_HEADINGS = 25


class Labels:
    """Made-up headings whose words, like real ones, range from everywhere to once."""

    def __init__(self, size):
        random = np.random.default_rng(0)
        words = ["".join(random.choice(SYLLABLES, 2 + rank % 3)) for rank in range(WORDS)]
        weights = 1 / np.arange(5, WORDS + 5)
        self.drawn = random.choice(WORDS, (size, 5), p=weights / weights.sum())
        self.words = words

    def parts(self, number):
        words = [self.words[rank] for rank in self.drawn[number]]
        main = " ".join(words[: 1 + number % 3]).capitalize()
        return [main] if number % 3 and number % 2 else [main, " ".join(words[3:]).capitalize()]

    def __getitem__(self, number):
        return "--".join(self.parts(number))


def bulk_line(labels, number):
    def uri(of):
        return f"http://example.org/authorities/subjects/x{of}"

    def text(value):
        return {"@language": "en", "@value": value}

    def blank(name, kind, **properties):
        nodes.append({"@id": f"_:n{number}{name}", "@type": kind} | mads(**properties))
        return {"@id": f"_:n{number}{name}"}

    def mads(**properties):
        return {f"madsrdf:{name}": value for name, value in properties.items()}

    def term(name, kind, field, value):
        element = blank(f"{name}e", "madsrdf:TopicElement", elementValue=text(value))
        properties = {field: text(value), "elementList": {"@list": [element]}}
        return blank(name, [f"madsrdf:{kind}", "madsrdf:Topic"], **properties)

    parts, parent = labels.parts(number), number // 7
    nodes = [{"@id": uri(parent)} | mads(authoritativeLabel=text(labels[parent]))] if number else []
    turned = " ".join(reversed(labels[number].replace("--", " ").split()))
    variants = [f"{turned} ({labels.words[number % 999 + n]})" for n in range(number % 3)]
    note = text(" ".join(labels[number // n] for n in range(2, 8)))
    record = mads(
        authoritativeLabel=text(labels[number]),
        componentList={
            "@list": [
                term(f"c{n}", "Authority", "authoritativeLabel", p) for n, p in enumerate(parts)
            ]
        },
        hasVariant=[term(f"v{n}", "Variant", "variantLabel", v) for n, v in enumerate(variants)],
        hasBroaderAuthority={"@id": uri(parent)},
        hasSource=blank("s", "madsrdf:Source", citationNote=note, citationStatus="found"),
        adminMetadata=[blank(f"a{n}", "ri:RecordInfo", status="revised") for n in range(2)],
        isMemberOfMADSScheme={"@id": "http://example.org/authorities/subjects"},
    )
    record["bflc:marcKey"] = "150  $a" + "$x".join(parts)
    nodes.append({"@id": uri(number), "@type": ["madsrdf:Authority", "madsrdf:Topic"]} | record)
    context, path = "http://example.org/context.json", f"/authorities/subjects/x{number}"
    return json.dumps({"@context": context, "@graph": nodes, "@id": path}) + "\n"


def write_bulk(path, labels, size):
    with gzip.open(path, "wt", compresslevel=1) as bulk:
        bulk.writelines(bulk_line(labels, number) for number in range(size))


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


def percentile_95(action, queries):
    times = []
    for query in queries:
        began = time.perf_counter()
        action(query)
        times.append(1000 * (time.perf_counter() - began))
    return np.percentile(times, 95)


def time_searches(folder, queries):
    with session() as db:
        create_collection(db, "default")
        user = signing_in.create_user(db, "benchmark", "a long password", is_administrator=True)
        secret = signing_in.sign_in(db, user)
    with Server(folder / "server.log") as server, requests.Session() as browser:
        browser.cookies[SIGN_IN_COOKIE] = secret
        for name, path in (("search box", "search.json"), ("search page", "add")):
            address = f"{server.url}/c/default/headings/{path}"
            slow = percentile_95(
                lambda text, address=address: browser.get(
                    address, params={"q": text}
                ).raise_for_status(),
                queries,
            )
            print(f"The {name}, 95th percentile over HTTP: {slow:.0f} ms (target: 200)")
    with closing(sqlite3.connect(authority_path())) as file:
        scan = "SELECT key FROM terms WHERE key LIKE ? ORDER BY length(key) LIMIT 20"
        slow = percentile_95(
            lambda text: file.execute(scan, (f"%{text}%",)).fetchall(), queries[::8]
        )
    print(f"For comparison, a LIKE scan of the same terms, without HTTP: {slow:.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=500_000)
    size = parser.parse_args().records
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
        os.environ["ABOUTNESS_DATA"] = str(data)
        settings.cache_clear()
        print(f"The authority file takes {authority_path().stat().st_size / 1e6:.0f} MB")
        time_searches(folder, keystrokes(labels, size))


if __name__ == "__main__":
    main()
