"""Every page of a large collection, timed, with its queries counted: `python -m benchmarks.pages`.

The pages of `un-reports` and `narratives` are dealt into 3,000 sites, under 2,000 real headings,
with 50 runs, a study, and decisions on a quarter of the sites.
"""

import argparse
import gzip
import json
import os
import statistics
import subprocess
import sys
import time
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import event, select

from app.accounts import people, signing_in
from app.accounts.models import User
from app.application import create_application
from app.cataloguing.importing import import_subjects, statements_in
from app.collections.store import create_collection
from app.db import engine, session
from app.files.report import ImportReport
from app.headings.importing import import_headings
from app.headings.models import Heading
from app.headings.store import all_headings
from app.jobs.progress import Progress
from app.runs.launching import plan_comparison
from app.schema import migrate
from app.settings import data_folder, settings
from app.sites.importing import add_entries
from app.sites.models import Page
from app.sites.reading.entries import Capture, Origin
from app.study.design.creating import create_study
from app.study.design.plan import Plan
from app.study.models import Participant
from app.study.store import open_study
from app.study.taking.simulation import simulate_answers
from app.worker import run_here
from tests.support.installation import signed_in_client
from tests.support.routes import SAMPLES, all_routes
from tests.support.themes import train

SHARED = Path(__file__).parents[2] / "shared"
SITES, HEADINGS, RUNS = 3000, 2000, 50
TARGET_MS = 300


def lines_of(path):
    with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as file:
        yield from file


def stock(db):
    collection = create_collection(db, "default")
    files = [SHARED / "data" / name / "pages.jsonl.gz" for name in ("un-reports", "narratives")]
    texts = [json.loads(line)["text"] for file in files for line in lines_of(file)]
    keys = (f"site {place * SITES // len(texts)}" for place in range(len(texts)))
    add_entries(db, collection, map(lambda key, text: Capture(Origin(key), text, key), keys, texts))

    records = chain(
        lines_of(SHARED / "data/un-reports/headings.jsonl"),
        islice(lines_of(SHARED / "samples/authorities/lcsh-32k.jsonl.gz"), 0, None, 16),
    )
    headings = data_folder("scratch") / "headings.jsonl"
    headings.write_text("".join(islice(records, HEADINGS)))
    import_headings(db, collection, [headings])
    labels = [heading.label for heading in all_headings(db, collection)][::10]
    rows = [f"site {number}\t{labels[number % 199]}\n" for number in range(0, SITES, 4)]
    subjects = data_folder("scratch") / "subjects.tsv"
    subjects.write_text("".join(["site\theading\n", *rows]))
    report = ImportReport()
    statements = statements_in([subjects], report, Progress())
    import_subjects(db, collection, statements, report, "simulated")

    run_here(db, plan_comparison(db, collection, iterations=2)[1], Progress())
    for seed in range(RUNS - 5):
        train(db, collection, "hdp", iterations=1, seed=seed, start_topics=10)
    run = train(db, collection, iterations=60)
    study = create_study(db, collection, Plan([str(run.id)], [("simulated", 6)], seed=0))
    open_study(study)
    simulate_answers(db, study)
    people.create_user(db, "librarian", is_administrator=True)


def addresses(db):
    """What stands for each `{parameter}` of an address."""
    return {
        "collection": "default",
        "heading_id": db.scalar(select(Heading.id).filter_by(label="Torture")),
        "page_id": db.scalar(select(Page.id).filter_by(site_id=1)),
        "run_id": RUNS,
        "secret": db.scalar(select(Participant.secret)),
        "word": "right",
        **dict.fromkeys(["site_id", "comparison_id", "job_id", "study_id", "user_id"], 1),
    }


def time_pages(client, routes, known):
    queries = []
    event.listen(engine(), "before_cursor_execute", lambda *_: queries.append(None))
    for route in routes:
        took = []
        for _ in range(4):
            queries.clear()
            began = time.perf_counter()
            answer = route.send(client, known)
            took.append(1000 * (time.perf_counter() - began))
        is_download = "attachment" in answer.headers.get("Content-Disposition", "")
        if answer.is_server_error:
            raise RuntimeError(f"{route} answered {answer.status_code}")
        if answer.is_success and "html" in answer.headers["Content-Type"] and not is_download:
            yield statistics.median(took[1:]), took[0], len(queries), route.path


def time_command(*arguments):
    took = []
    for _ in range(5):
        began = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        took.append(time.perf_counter() - began)
    return statistics.median(took)


def measure(only):
    migrate()
    with session() as db:
        if not db.scalar(select(User)):
            stock(db)
        secret, known = signing_in.sign_in(db, db.scalar(select(User))), addresses(db)
    application = create_application()
    routes = [
        route
        for route in all_routes(application)
        if route.method == "GET"
        and only in route.path
        and not route.path.startswith(("/api/", "/v1"))
        and all(name in known or name in SAMPLES for name in route.parameters)
    ]
    rows = sorted(time_pages(signed_in_client(application, secret), routes, known), reverse=True)
    print("    ms  first  queries  page")
    for row in rows:
        print("{:6.0f} {:6.0f} {:8d}  {}".format(*row))
    print(f"{sum(row[0] <= TARGET_MS for row in rows)} of {len(rows)} within {TARGET_MS} ms")
    ours, bare = time_command("-m", "app", "--help"), time_command("-c", "import typer.rich_utils")
    print(f"aboutness --help: {ours:.2f} s, {ours / bare:.1f} times Python with typer and rich")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", metavar="FOLDER", help="keep the collection here, or reuse it")
    parser.add_argument("--only", default="", help="only addresses that hold this text")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        os.environ["ABOUTNESS_DATA"] = options.keep or folder
        settings.cache_clear()
        measure(options.only)


if __name__ == "__main__":
    main()
