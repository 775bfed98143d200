"""Jobs that a worker starts by itself, whenever what they make is out of date.

It looks at every collection every few moments. So a change by any front is noticed, and no page,
route or command has to remember, or to write when it only reads.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import all_collections, clear_up_if_deleted, take_turn
from app.db import now
from app.jobs.models import ACTIVE, Job
from app.jobs.queue import active_jobs, add_job, start
from app.sites.jobs import IMPORT as IMPORT_SITES


class Backlog(NamedTuple):
    """How one kind of this work stands. It is coming, has failed, or is done."""

    is_coming: bool = False
    job: Job | None = None  # once a worker has started it
    failure: str = ""


@dataclass(frozen=True)
class Upkeep:
    kind: str
    title: str
    next_page: str
    # What a job would work from, as JSON, or None if it has nothing to do.
    due: Callable[[Session, Collection], Any]
    # It rests as long as it last ran, up to this, so that it takes half a core at most.
    longest_rest: timedelta = timedelta(0)

    def backlog(self, db: Session, collection: Collection) -> Backlog:
        """A job that failed or was cancelled waits for another change, or for `start`."""
        if (stamp := self.due(db, collection)) is None:
            return Backlog()
        last = last_job(db, collection, self.kind)
        if last and last.state in ("failed", "cancelled") and last.arguments.get("stamp") == stamp:
            return Backlog(failure=last.error or "The work was cancelled.")
        return Backlog(is_coming=True, job=last if last and last.is_active else None)

    def start(self, db: Session, collection: Collection) -> None:
        """Only the newest job of a kind is kept, since there may be one for every decision."""
        stamp = self.due(db, collection)
        take_turn(db, collection)  # another worker may have the same idea
        if not active_jobs(db, collection, self.kind):
            ended = delete(Job).filter_by(collection_id=collection.id, kind=self.kind)
            db.execute(ended.where(Job.state.not_in(ACTIVE)))
            arguments = {"stamp": stamp}
            start(db, add_job(db, collection, self.kind, self.title, arguments, self.next_page))
        db.commit()

    def is_free(self, db: Session, collection: Collection) -> bool:
        last = last_job(db, collection, self.kind)
        if last is None or last.ended_at is None:
            return last is None
        return now() - last.ended_at >= min(last.ended_at - last.created_at, self.longest_rest)


def keep_up(db: Session, kinds: Sequence[Upkeep]) -> None:
    """One collection's trouble, such as a full queue, holds up no other. To be deleted is none."""
    troubles = []
    for collection_id, collection in {one.id: one for one in all_collections(db)}.items():
        try:
            if not active_jobs(db, collection, IMPORT_SITES):
                for one in kinds:
                    if one.is_free(db, collection) and one.backlog(db, collection).is_coming:
                        one.start(db, collection)
        except Exception as error:
            db.rollback()
            if not clear_up_if_deleted(db, collection_id):
                troubles.append(error)
    if troubles:
        raise troubles[0]


def last_job(db: Session, collection: Collection, kind: str) -> Job | None:
    ours = select(Job).filter_by(collection_id=collection.id, kind=kind).order_by(Job.id.desc())
    return db.scalar(ours.limit(1).execution_options(populate_existing=True))
