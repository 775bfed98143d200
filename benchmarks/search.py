"""Search: `python -m benchmarks.search speed|quality [--keep FOLDER]`.

`speed` times the results page on 60 million words, beside a scan of the texts. `quality` asks for
each heading by its label, and scores the sites that come back against `catalogued.csv`.
"""

import argparse
import csv
import gzip
import json
import random
import re
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import requests
from sqlalchemy import func, insert, literal, select

from app.accounts import signing_in
from app.cataloguing.models import Decision
from app.collections.store import find_collection, touch
from app.db import session
from app.headings.models import Heading
from app.http.access import SIGN_IN_COOKIE
from app.jobs.progress import Progress
from app.search import index
from app.search.places import find_places
from app.search.semantic import Meanings, prepare_meanings
from app.search.service import Asked, By, Search
from app.sites.models import Page, PageCapture, Site, Text
from app.suggest.indexing import read_collection
from benchmarks.suggestions.collection import source
from benchmarks.suggestions.workspace import command, use
from tests.support.server import Server

WORDS = 60_000_000
QUERIES, SCANNED = 100, 3  # of each kind
LABELS = 60  # of each collection, drawn at random
COSINES = (0.25, 0.3, 0.35, 0.4, 0.45, 0.5)


def build_large():
    """Two real collections, copied until they are large enough.

    A copy's passages have vectors already, so only a first look at the originals is embedded.
    """
    for name in ("un-reports", "narratives"):
        command("sites", "import", source(name) / "pages.jsonl.gz")
        command("headings", "import", source(name) / "headings.jsonl")
    command("subjects", "import", source("narratives") / "catalogued.csv")
    command("train", "--iterations", 10)
    with session() as db:
        collection, originals = find_collection(db, "default"), db.scalars(select(Site.id)).all()
        for copy in range(1, -(-WORDS // db.scalar(select(func.sum(Site.word_count))))):
            for site_id in originals:
                key = Site.key + f" {copy}"
                [new] = db.scalars(copied(Site, Site.id == site_id, key=key).returning(Site.id))
                for table in (Page, Decision):
                    db.execute(copied(table, table.site_id == site_id, site_id=literal(new)))
        db.execute(PageCapture.__table__.delete())
        dated = select(Page.id, func.printf("%d0101", 2000 + Page.id % 25), literal(""))
        db.execute(insert(PageCapture).from_select(["page_id", "date", "payload"], dated))
        touch(db, collection, "sites")
        db.commit()
        prepare_meanings(db, collection, Progress())
        began = time.process_time()
        find_places(db, collection, Progress())
        print(f"Finding the places: {time.process_time() - began:.0f} s of CPU")


def copied(table, which, **changes):
    columns = {one.name: one for one in table.__table__.columns if one.name != "id"} | changes
    return insert(table).from_select(list(columns), select(*columns.values()).where(which))


def drawn_queries(db):
    """Words and phrases come from running text, so the commonest are asked for most."""
    draw = random.Random(0)
    texts = [
        re.findall(r"\w+", text) for text in db.scalars(select(Text.text).order_by(Text.digest))
    ]
    texts = [words for words in texts if len(words) > 3]

    def run_of(length):
        words = draw.choice(texts)
        start = draw.randrange(len(words) - length)
        return " ".join(words[start : start + length])

    labels, sites = db.scalars(select(Heading.label)).all(), db.scalars(select(Site.id)).all()
    kinds = {
        "A heading's label": lambda: {"q": draw.choice(labels)},
        "One to three words": lambda: {"q": run_of(draw.randint(1, 3))},
        "A quoted phrase": lambda: {"q": f'"{run_of(draw.randint(2, 3))}"'},
        "A label and two filters": lambda: {
            "q": draw.choice(labels),
            "year": str(draw.randrange(2000, 2025)),
            "state": "waiting",
        },
        "More like this": lambda: {"like": draw.choice(sites)},
    }
    return {kind: [make() for _ in range(QUERIES)] for kind, make in kinds.items()}


def scan(db, typed):
    """SQLite's own LIKE over every page, which neither ranks nor quotes."""
    sought = [typed.strip('"')] if typed.startswith('"') else typed.split()
    # As a subquery, so that a text is read again for each copy of its page.
    text = select(Text.text).filter_by(collection_id=1, digest=Page.digest).scalar_subquery()
    return db.scalars(select(Page.site_id).where(Page.included, *map(text.contains, sought))).all()


def milliseconds(work, *arguments, **named):
    began = time.perf_counter()
    work(*arguments, **named)
    return 1000 * (time.perf_counter() - began)


def speed(keep):
    use(keep / "large")
    if not (keep / "large").exists():
        build_large()
    with session() as db:
        collection = find_collection(db, "default")
        folder = collection.folder("cache") / index.FOLDER
        seconds = milliseconds(index.update_index, db, collection, Progress()) / 1000
        sites, words = db.execute(select(func.count(), func.sum(Site.word_count))).one()
        size = sum(file.stat().st_size for file in folder.rglob("*")) / 1e6
        print(
            f"{sites:,} sites, {words:,} words: {seconds:.0f} s to update an index of {size:.0f} MB"
        )
        user = signing_in.create_user(db, f"timer {time.time()}", is_administrator=True)
        cookies = {SIGN_IN_COOKIE: signing_in.sign_in(db, user)}
    with session() as db, Server(keep / "server.log", "--no-worker") as server:

        def page(asked):
            answer = requests.get(f"{server.url}/c/default/search", asked, cookies=cookies)
            assert answer.ok
            assert "words alone" not in answer.text

        print(f"The first page of a process: {milliseconds(page, {'q': 'first'}):.0f} ms")
        print("| Search | Median, ms | 95th percentile | Median scan |")
        every = []
        for kind, queries in drawn_queries(db).items():
            every += (times := [milliseconds(page, asked) for asked in queries])
            scans = [milliseconds(scan, db, one["q"]) for one in queries[:SCANNED] if "q" in one]
            scanned = f"{np.median(scans):,.0f}" if scans else ""
            print(
                f"| {kind} | {np.median(times):.0f} | {np.percentile(times, 95):.0f} | {scanned} |"
            )
        print(f"| All | {np.median(every):.0f} | {np.percentile(every, 95):.0f} | |")


def catalogued_only(name, folder):
    """Gives each heading's sites, in a collection of the catalogued sites alone."""
    with (source(name) / "catalogued.csv").open() as file:
        about = defaultdict(set)
        for row in csv.DictReader(file):
            about[row["heading"]].add(row["site"])
    use(folder)
    if not folder.exists():
        keys = set().union(*about.values())
        with TemporaryDirectory() as scratch, gzip.open(source(name) / "pages.jsonl.gz") as lines:
            pages = Path(scratch, "pages.jsonl")
            pages.write_bytes(b"".join(line for line in lines if json.loads(line)["site"] in keys))
            command("sites", "import", pages)
    return about


def ndcg(ranked, right, depth=10):
    gains = 1 / np.log2(np.arange(depth) + 2)
    return sum(gains[at] for at, one in enumerate(ranked[:depth]) if one in right) / sum(
        gains[: len(right)]
    )


def quality(keep):
    print("| Collection | Labels | nDCG@10:", " | ".join(By), "| F1 from a cosine of", *COSINES)
    for name in ("theses", "narratives", "websites"):
        about = catalogued_only(name, keep / f"catalogued-{name}")
        with session() as db:
            collection = find_collection(db, "default")
            read_collection(db, collection, "", Progress())
            prepare_meanings(db, collection, Progress())
            index.update_index(db, collection, Progress())
            ids, meanings = (
                dict(db.execute(select(Site.key, Site.id)).all()),
                Meanings(db, collection),
            )
            scores, judged = defaultdict(list), []
            labels = random.Random(0).sample(sorted(about), min(LABELS, len(about)))
            for label in labels:
                right = {ids[key] for key in about[label]}
                for by in By:
                    ranked = list(Search(db, collection, Asked(label, by=by)).scores)
                    scores[by].append(ndcg(ranked, right))
                near = meanings.nearest_passages(ids.values(), meanings.of_text(label))
                judged += [(one.cosine, site_id in right) for site_id, one in near.items()]
        cosines, is_right = map(np.array, zip(*judged, strict=True))
        kept = (cosines >= least for least in COSINES)
        f1 = [2 * (one & is_right).sum() / (one.sum() + is_right.sum()) for one in kept]
        figures = [f"{one:.2f}" for one in [*map(np.mean, scores.values()), *f1]]
        print(f"| `{name}` | {len(labels)} |", " | ".join(figures), "|", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["speed", "quality"])
    parser.add_argument("--keep", type=Path, help="Where to keep the data, to use it again.")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        {"speed": speed, "quality": quality}[arguments.part](arguments.keep or Path(scratch))
