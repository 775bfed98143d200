"""Adding and cancelling jobs."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from huey import Huey, SqliteHuey
from huey.api import TaskWrapper
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.db import now
from app.jobs.models import ACTIVE, Job
from app.jobs.running import run_queued
from app.settings import data_folder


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


def start(db: Session, job: Job) -> Job:
    """Commit, and hand the job to a worker."""
    db.commit()
    _task(data_folder())(job.id)
    return job


def cancel(db: Session, job: Job) -> None:
    this = update(Job).where(Job.id == job.id)
    db.execute(this.where(Job.state == "queued").values(state="cancelled", ended_at=now()))
    db.execute(this.where(Job.state == "running").values(cancel_requested=True))


def active_jobs(db: Session, collection: Collection, kind: str | None = None) -> Sequence[Job]:
    jobs = select(Job).where(Job.collection_id == collection.id, Job.state.in_(ACTIVE))
    return db.scalars((jobs.where(Job.kind == kind) if kind else jobs).order_by(Job.id)).all()


def huey() -> Huey:
    return _task(data_folder()).huey


@cache
def _task(folder: Path) -> TaskWrapper:
    queue = SqliteHuey("aboutness", filename=str(folder / "queue.db"), results=False)
    return queue.task(name="run_job")(run_queued)
