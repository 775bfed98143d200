"""Fills the demo's collection. Each step is done once, so a load that was stopped carries on."""

from collections.abc import Callable, Iterable
from pathlib import Path

from sqlalchemy.orm import Session

from app.cataloguing.upkeep import preparation
from app.collections.models import Collection
from app.collections.store import ensure_collection
from app.demo.studies import add_studies
from app.headings.importing import import_headings
from app.jobs.models import Job
from app.runs.launching import plan_comparison, plan_run
from app.runs.models import Run
from app.runs.store import finished_runs
from app.runs.table_one import PAPER_NAMES
from app.sites.importing import add_entries
from app.sites.reading.entries import Capture

NAME = "State of the Union"
DESCRIPTION = (
    "A sample: the annual messages of the presidents of the United States, from the American "
    "Presidency Project. Each message stands in for a site."
)
HEADINGS = Path(__file__).with_name("headings.tsv")


def is_loaded(collection: Collection) -> bool:
    """The description is written last."""
    return bool(collection.description)


def load_demo(db: Session, pages: Iterable[Capture], do: Callable[[Job], object]) -> Collection:
    """`do` carries a job out."""
    collection = ensure_collection(db, NAME)
    db.commit()
    if is_loaded(collection):
        return collection
    add_entries(db, collection, pages)
    import_headings(db, collection, [HEADINGS])
    if "recommended" not in _runs(db, collection):
        do(plan_run(db, collection)[1])
    if PAPER_NAMES.keys() - _runs(db, collection).keys():
        do(plan_comparison(db, collection)[1])
    do(preparation(db, collection, None, whole=False))
    add_studies(db, collection)
    collection.description = DESCRIPTION
    return collection


def _runs(db: Session, collection: Collection) -> dict[str, Run]:
    return {run.preset: run for run in finished_runs(db, collection)}
