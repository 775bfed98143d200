"""Publishing a large collection, beside Pagefind alone on the same pages, and its coverage page.

python -m benchmarks.publishing [--sites 3000] [--text none opening full] [--data FOLDER]

The sites are made up. Each has ten pages of 1,000 words, a description, a year and four of 1,500
headings. With `--data`, the collection is kept there and made only once.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from sqlalchemy import select

from app.cataloguing.decisions import IMPORTED, Change, record
from app.cataloguing.models import Verdict
from app.cli.options import opened
from app.coverage.overview import Coverage
from app.headings.record import HeadingRecord
from app.headings.store import add_headings, all_headings
from app.http.reports import report
from app.jobs.progress import Progress
from app.pairs.fields import MEANING, store_weights
from app.runs.launching import plan_run
from app.runs.store import current_run
from app.sites.importing import add_entries
from app.sites.models import Site
from app.subjects.strings import Subdivision
from benchmarks.made_up import Labels, pages, uri

HEADINGS, HEADINGS_A_SITE = 1_500, 4
PLACES = ("Turkey", "Kenya", "Peru", "Michigan", "France", "Japan")


def stock(db, collection, count):
    from app.worker import run_here

    labels, random = Labels(HEADINGS), np.random.default_rng(0)
    dated = (
        replace(page, captured=f"{2000 + at // 10 % 25}0601")
        for at, page in enumerate(pages(labels, count))
    )
    add_entries(db, collection, dated)
    records = (
        HeadingRecord(labels[n], uri(n), variants=[labels[n][::-1]], broader=[labels[n // 7]])
        for n in range(HEADINGS)
    )
    add_headings(db, collection, list(records))
    ids, changes = [heading.id for heading in all_headings(db, collection)], []
    for site in db.scalars(select(Site)).all():
        site.description = ", ".join(labels[n] for n in random.choice(HEADINGS, 20))
        for position, heading in enumerate(random.choice(ids, HEADINGS_A_SITE, replace=False)):
            chains = [(Subdivision("z", str(random.choice(PLACES))),)]
            changes.append(
                Change(site.id, int(heading), Verdict.ACCEPTED, position, IMPORTED, chains)
            )
    record(db, collection, changes, "benchmark")
    store_weights(db, collection, {MEANING: 0})
    db.commit()
    run_here(db, plan_run(db, collection, "hdp", 10)[1], Progress())


def timed(*arguments, folder=None):
    """Seconds, and the megabytes of the largest process, which are never fewer than our own."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", *arguments], cwd=folder, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=3_000)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--text", nargs="*", default=["none", "opening", "full"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ABOUTNESS_DATA"] = str(options.data or Path(scratch, "data"))
        with opened("default") as (db, collection):
            if not current_run(db, collection):
                stock(db, collection, options.sites)
            for turn in ("first", "again"):
                began = time.perf_counter()
                report(collection, Coverage.of(db, collection))
                print(f"Coverage, {turn}: {time.perf_counter() - began:.2f} s", flush=True)
        for text in options.text:
            site = Path(scratch, text)
            seconds, memory = timed("app", "publish", str(site), "--text", text)
            sizes = [file.stat().st_size for file in site.rglob("*") if file.is_file()]
            index = ("--site", ".", "--glob", "sites/*.html", "--output-path", "again")
            alone, _ = timed("pagefind", *index, folder=site)
            print(
                f"Text {text}: {seconds:.1f} s, {seconds / alone:.1f} times Pagefind alone; "
                f"{memory:,.0f} MB of memory; {len(sizes):,} files, {sum(sizes) / 1e6:,.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
