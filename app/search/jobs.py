"""Keeps the index and the named places level with the sites, whichever front changed them."""

from typing import Any

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.jobs.models import Job
from app.jobs.progress import Progress
from app.jobs.running import Work
from app.upkeep import Upkeep

INDEX, PLACES = "search.index", "search.places"


def _unindexed(db: Session, collection: Collection) -> str | None:
    from app.search import index

    stamps = index.stamps_of(db, collection)
    return str(sum(stamps.values())) if index.outdated(collection, stamps) else None


def _unplaced(db: Session, collection: Collection) -> str | None:
    from app.search import index, places

    stamps = index.stamps_of(db, collection)
    return str(sum(stamps.values())) if places.unread(collection, stamps) else None


UPKEEP = [
    Upkeep(INDEX, "Index the sites for search", "/search", _unindexed),
    Upkeep(PLACES, "Find the places that the sites name", "/search", _unplaced),
]


def try_again(db: Session, collection: Collection) -> None:
    for one in UPKEEP:
        one.start(db, collection)


def _index(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    from app.search.index import update_index

    return {"sites": update_index(db, db.get_one(Collection, job.collection_id), progress)}


def _places(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    from app.search.places import find_places

    find_places(db, db.get_one(Collection, job.collection_id), progress)
    return {}


JOBS: dict[str, Work] = {INDEX: _index, PLACES: _places}
