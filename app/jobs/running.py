"""Doing one job, and recording how it ended."""

import logging
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, update
from sqlalchemy.orm import Session

from app.collections.store import clear_up_if_deleted
from app.db import now, session
from app.errors import AboutnessError
from app.faults import explaining
from app.jobs.attempts import claimed, fenced, heartbeat, reporter, still_at
from app.jobs.models import Job
from app.jobs.progress import CancelledError, HandedBackError, Progress
from app.jobs.uploads import discard_upload

Work = Callable[[Session, Job, Progress], dict[str, Any]]
WORK: dict[str, Work] = {}  # each kind of job's function, filled in by `app.worker`

WAITING_AGAIN = {"state": "queued", "stage": "", "fraction": None, "seconds_left": None}

log = logging.getLogger(__name__)


class Attempt(NamedTuple):
    job_id: int
    attempt: str
    kind: str
    collection_id: int | None


# What this thread is doing, to which any tasks that it shares out belong.
current_attempt: ContextVar[Attempt | None] = ContextVar("current_attempt", default=None)


def run_queued(job_id: int, progress: Progress | None = None) -> None:
    with suppress(AboutnessError), session() as db:
        if job := db.get(Job, job_id):
            run_here(db, job, progress or Progress())


def run_here(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    """Do the job in this thread. A failure is recorded on its row, and raised again."""
    job_id, collection_id, arguments = job.id, job.collection_id, job.arguments
    with claimed(db, job) as attempt:
        mine = still_at(job_id, attempt)
        before = current_attempt.set(Attempt(job_id, attempt, job.kind, collection_id))
        try:
            with heartbeat(progress, reporter(job_id, attempt, progress)):
                result = _work(db, job, attempt, progress)
        except HandedBackError:
            _record(db, mine, WAITING_AGAIN)
            if collection_id:
                clear_up_if_deleted(db, collection_id)
            raise
        except BaseException as error:
            if _record(db, mine, _ending_of(error) | {"ended_at": now()}):
                discard_upload(arguments)
            raise
        finally:
            current_attempt.reset(before)
    discard_upload(arguments)
    return result


def _work(db: Session, job: Job, attempt: str, progress: Progress) -> dict[str, Any]:
    """The job's last writes and the word that it has finished go in one transaction."""
    mine = still_at(job.id, attempt)
    try:
        with explaining():
            with fenced(db, job.id, attempt):
                result = WORK[job.kind](db, job, progress)
            if not _record(db, mine, {"state": "finished", "result": result, "ended_at": now()}):
                raise HandedBackError
    except BaseException:
        db.rollback()  # now, as the heartbeat may be waiting to write
        raise
    return result


def _ending_of(error: BaseException) -> dict[str, Any]:
    if isinstance(error, CancelledError | KeyboardInterrupt):
        return {"state": "cancelled"}
    return {"state": "failed", "error": reason_for(error)}


def reason_for(error: BaseException) -> str:
    if isinstance(error, AboutnessError):
        return str(error)
    log.error("A job failed", exc_info=error)
    return "Something unexpected went wrong. The log has the details."


def _record(db: Session, mine: ColumnElement[bool], outcome: dict[str, Any]) -> bool:
    """Commit, unless the job has passed to another attempt."""
    if db.scalar(update(Job).where(mine).values(outcome).returning(Job.id)):
        db.commit()
        return True
    db.rollback()
    return False
