"""A shared collection with named topics, in a data folder that may be kept from run to run."""

import csv
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from app.collections.store import ensure_collection
from app.db import session
from app.headings.importing import import_headings
from app.jobs.progress import Progress
from app.runs.finished import open_run
from app.runs.launching import has_sites
from app.runs.naming.job import name_run
from app.runs.store import finished_runs
from app.schema import migrate
from app.sites.importing import import_sites
from tests.support.installation import Installation
from tests.support.themes import train

DATA = Path(__file__).parents[2] / "shared" / "data"


def add_arguments(parser, collections):
    parser.add_argument("collections", nargs="*", default=collections)
    parser.add_argument("--from", dest="source", type=Path, default=DATA, help="their folder")
    parser.add_argument("--keep", type=Path, help="a folder for the runs, to use again")


@contextmanager
def imported(source, keep, with_list=True):
    """A session, and the collection."""
    name = source.name if with_list else f"{source.name}-no-list"
    with TemporaryDirectory() as scratch, Installation(Path(keep or scratch, name)).in_use():
        migrate()
        with session() as db:
            collection = ensure_collection(db, "default")
            if not has_sites(db, collection):
                import_sites(db, collection, [source / "pages.jsonl.gz"])
                if with_list:
                    import_headings(db, collection, [source / "headings.jsonl"])
                db.commit()
            yield db, collection


def named_run(db, collection, preset="recommended", seed=0):
    made = {(run.preset, run.settings.seed): run for run in finished_runs(db, collection)}
    run = made.get((preset, seed)) or train(db, collection, preset, 200, seed=seed)
    if not open_run(run).naming.is_done:
        name_run(db, run, Progress())
        db.commit()
    return run


def subjects_of(source, names=("answers.csv", "catalogued.csv")):
    """Each site's key, with its cataloguers' labels. The answers are for scoring alone."""
    subjects = defaultdict(set)
    for name in names:
        with (source / name).open(newline="", encoding="utf-8") as file:
            for row in csv.DictReader(file):
                subjects[row["site"]].add(row["heading"])
    return subjects
