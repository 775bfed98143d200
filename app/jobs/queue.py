"""Adding and cancelling jobs."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.db import now
from app.errors import BusyError
from app.jobs.models import ACTIVE, Job
from app.jobs.uploads import discard_upload
from app.settings import settings

# These use every core that they are given, so two at once would finish no sooner.
TAKE_THE_MACHINE = {"train"}


def add_job(
    db: Session,
    collection: Collection | None,
    kind: str,
    title: str,
    arguments: dict[str, Any],
    next_page: str = "",
) -> Job:
    """A job's row, not yet committed. Follow it with `start` or, in a command, `run_here`.

    `next_page` is a path below the collection's address, or below the root if there is none.
    """
    if _waiting(db, collection) >= (limit := settings().queued_jobs_limit):
        discard_upload(arguments)
        raise BusyError(f"{limit} jobs are waiting already. Let some finish, or cancel some.")
    job = Job(
        collection_id=collection and collection.id,
        kind=kind,
        title=title,
        arguments=arguments,
        next_page=next_page,
    )
    db.add(job)
    db.flush()
    return job


def _waiting(db: Session, collection: Collection | None) -> int:
    waiting = select(func.count(Job.id)).where(Job.state == "queued")
    return db.scalar(waiting.where(Job.collection_id == (collection and collection.id))) or 0


def start(db: Session, job: Job) -> Job:
    """Commit, and hand the job to a worker."""
    job.for_workers = True
    db.commit()
    return job


def cancel(db: Session, job: Job) -> None:
    this = update(Job).where(Job.id == job.id)
    db.execute(this.where(Job.state == "queued").values(state="cancelled", ended_at=now()))
    db.execute(this.where(Job.state == "running").values(cancel_requested=True))


def active_jobs(db: Session, collection: Collection, kind: str | None = None) -> Sequence[Job]:
    jobs = select(Job).where(Job.collection_id == collection.id, Job.state.in_(ACTIVE))
    return db.scalars((jobs.where(Job.kind == kind) if kind else jobs).order_by(Job.id)).all()


def lane_of(kind: str, collection_id: int | None) -> str:
    """On each worker, the work of one lane goes in turn: a long run holds up only its like."""
    return "machine" if kind in TAKE_THE_MACHINE else f"{kind} {collection_id}"
