"""One attempt at a job: its claim, its heartbeat, and the fence that stops it once replaced."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import ColumnElement, and_, event, select, update
from sqlalchemy.orm import Session

from app.db import now, session
from app.errors import ConflictError, UnavailableError
from app.jobs.models import Job, this_process
from app.jobs.progress import HandedBackError, Progress
from app.locks import is_held, sign_of_life

HEARTBEAT_SECONDS = 0.4
TAKEN = "This job has already been started."

log = logging.getLogger(__name__)


def still_at(job_id: int, attempt: str) -> ColumnElement[bool]:
    """True of the job's row for as long as this attempt has it."""
    return and_(Job.id == job_id, Job.attempt == attempt, Job.state == "running")


@contextmanager
def claimed(db: Session, job: Job) -> Iterator[str]:
    """Names a new attempt, and holds the lock of that name, which shows that it is alive."""
    earlier = db.scalar(select(Job.attempt).filter_by(id=job.id))
    if earlier and is_held(earlier):  # even a job handed back waits for its last attempt to end
        raise ConflictError(TAKEN)
    with sign_of_life() as attempt:
        claim = (
            update(Job)
            .where(Job.id == job.id, Job.state == "queued", Job.attempt == earlier)
            .values(state="running", attempt=attempt, worker=this_process(), heartbeat_at=now())
        )
        if not db.scalar(claim.returning(Job.id)):
            raise ConflictError(TAKEN)
        db.commit()
        yield attempt


@contextmanager
def fenced(db: Session, job_id: int, attempt: str) -> Iterator[None]:
    """`db` commits only while the job is this attempt's, so a worker given up for dead cannot."""

    def check(db: Session) -> None:
        mine = select(Job.id).where(still_at(job_id, attempt))
        if not db.in_nested_transaction() and not db.scalar(mine.with_for_update(read=True)):
            raise HandedBackError

    event.listen(db, "before_commit", check)
    try:
        yield
    finally:
        event.remove(db, "before_commit", check)


@contextmanager
def heartbeat(progress: Progress, is_cancelled: Callable[[Session], bool | None]) -> Iterator[None]:
    """Passes on to `progress` what `is_cancelled` answers, which is None for a replaced attempt."""
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            try:
                with session() as db:
                    answer = is_cancelled(db)
            except UnavailableError as error:
                log.warning("A job could not report its progress: %s", error)
                ended.wait(2)
            else:
                if answer is None:
                    progress.handed_back = True
                elif answer:
                    progress.cancelled = True

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def report(job_id: int, attempt: str, progress: Progress, db: Session) -> bool | None:
    """Copies the progress to the job's row, and answers as `heartbeat` needs."""
    copy = update(Job).values(
        heartbeat_at=now(),
        stage=progress.stage,
        fraction=progress.fraction,
        seconds_left=progress.seconds_left,
    )
    return db.scalar(copy.where(still_at(job_id, attempt)).returning(Job.cancel_requested))
