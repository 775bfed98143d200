"""Keeps the index and the named places level with the sites, whichever front changed them."""

from typing import Any

from sqlalchemy.orm import Session

from app.cataloguing.upkeep import last_job, start_once
from app.collections.models import Collection
from app.collections.store import all_collections
from app.jobs.models import Job
from app.jobs.progress import Progress
from app.jobs.running import Work

INDEX, PLACES = "search.index", "search.places"
TITLES = {INDEX: "Index the sites for search", PLACES: "Find the places that the sites name"}


def keep_up(db: Session) -> None:
    from app.search import index, places

    for collection in all_collections(db):
        stamps = index.stamps_of(db, collection)
        for kind, due in ((INDEX, index.outdated), (PLACES, places.unread)):
            if due(collection, stamps):
                # One that failed or was cancelled waits for another change, or for her word.
                stamp, last = str(sum(stamps.values())), last_job(db, collection, kind)
                if not last or last.state == "finished" or last.arguments["stamp"] != stamp:
                    start_once(db, collection, kind, TITLES[kind], stamp, "/search")


def try_again(db: Session, collection: Collection) -> None:
    for kind, title in TITLES.items():
        start_once(db, collection, kind, title, "", "/search")


def _index(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    from app.search.index import update_index

    return {"sites": update_index(db, db.get_one(Collection, job.collection_id), progress)}


def _places(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    from app.search.places import find_places

    find_places(db, db.get_one(Collection, job.collection_id), progress)
    return {}


JOBS: dict[str, Work] = {INDEX: _index, PLACES: _places}
