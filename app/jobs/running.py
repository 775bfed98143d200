"""Doing one job: claim it, keep its row up to date, and record how it ended."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import update
from sqlalchemy.orm import Session

from app.db import now, session
from app.errors import AboutnessError, ConflictError
from app.jobs.models import Job
from app.jobs.progress import CancelledError, Progress

HEARTBEAT_SECONDS = 0.4

Work = Callable[[Session, Job, Progress], dict[str, Any]]
WORK: dict[str, Work] = {}  # each kind of job's function, filled in by `app.worker`

log = logging.getLogger(__name__)


def run_queued(job_id: int) -> None:
    with session() as db, suppress(AboutnessError):
        if job := db.get(Job, job_id):
            run_here(db, job, Progress())


def run_here(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    """Do the job in this thread. A failure is recorded on its row, and raised again."""
    claim = update(Job).where(Job.id == job.id, Job.state == "queued")
    if not db.scalar(claim.values(state="running", heartbeat_at=now()).returning(Job.id)):
        raise ConflictError("This job has already been started.")
    db.commit()
    try:
        with _heartbeat(job.id, progress):
            try:
                result = WORK[job.kind](db, job, progress)
                _end(db, job, "finished", result=result)
            finally:
                db.rollback()
    except (CancelledError, KeyboardInterrupt):
        _end(db, job, "cancelled")
        raise
    except AboutnessError as error:
        _end(db, job, "failed", error=str(error))
        raise
    except Exception:
        log.exception("Job %s failed", job.id)
        _end(db, job, "failed", error="Something unexpected went wrong. The log has the details.")
        raise
    return result


def _end(db: Session, job: Job, state: str, **outcome: Any) -> None:
    db.execute(update(Job).where(Job.id == job.id).values(state=state, ended_at=now(), **outcome))
    db.commit()


@contextmanager
def _heartbeat(job_id: int, progress: Progress) -> Iterator[None]:
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            with session() as db:
                asked = db.scalar(
                    update(Job)
                    .where(Job.id == job_id)
                    .values(
                        heartbeat_at=now(),
                        stage=progress.stage,
                        fraction=progress.fraction,
                        seconds_left=progress.seconds_left,
                    )
                    .returning(Job.cancel_requested)
                )
            progress.cancelled = asked is not False  # None: it went with its collection

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
