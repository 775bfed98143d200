"""One attempt at a job: its claim, its heartbeat, and the fence that stops it once replaced."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, repeat

from sqlalchemy import ColumnElement, and_, event, select, update
from sqlalchemy.orm import Session

from app.db import now, session
from app.errors import ConflictError, UnavailableError
from app.jobs.models import Job, this_process
from app.jobs.progress import HandedBackError, Progress
from app.locks import is_held, sign_of_life

FIRST_BEATS = (0.4, 0.4, 0.4, 0.8)  # seconds, so that a short job shows progress too
HEARTBEAT_SECONDS = 1
LONGEST_SILENCE_SECONDS = 5  # well within `recovery.SILENCE`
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
    """`db` commits only while the job is this attempt's, so a worker given up for dead cannot.

    Nor does a failure count after that: its collection may have been deleted under it.
    """

    def check(db: Session) -> None:
        mine = select(Job.id).where(still_at(job_id, attempt))
        if not db.in_nested_transaction() and not db.scalar(mine.with_for_update(read=True)):
            raise HandedBackError

    event.listen(db, "before_commit", check)
    try:
        yield
    except Exception:
        db.rollback()
        if is_cancelled(db, job_id, attempt) is None:
            raise HandedBackError from None
        raise
    finally:
        event.remove(db, "before_commit", check)


@contextmanager
def heartbeat(progress: Progress, listen: Callable[[Session], bool | None]) -> Iterator[None]:
    """Passes on to `progress` what `listen` answers, which is as `is_cancelled` does."""
    ended = threading.Event()

    def beat() -> None:
        pauses = chain(FIRST_BEATS, repeat(HEARTBEAT_SECONDS))
        while not ended.wait(next(pauses)):
            try:
                with session() as db:
                    answer = listen(db)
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


def is_cancelled(db: Session, job_id: int, attempt: str) -> bool | None:
    """None once the job is no longer this attempt's."""
    return db.scalar(select(Job.cancel_requested).where(still_at(job_id, attempt)))


def reporter(job_id: int, attempt: str, progress: Progress) -> Callable[[Session], bool | None]:
    """For `heartbeat`. It copies the progress to the job's row, seldom while it stands still."""
    told, told_at = ("", progress.fraction), time.monotonic()

    def report(db: Session) -> bool | None:
        nonlocal told, told_at
        # One statement that commits itself: a worker is slow to get its turn on the processor,
        # and must not hold the write lock while it waits for it.
        db.connection(execution_options={"isolation_level": "AUTOCOMMIT"})
        stage, fraction = progress.stage, progress.fraction
        if (stage, fraction) != told or time.monotonic() - told_at > LONGEST_SILENCE_SECONDS:
            copy = update(Job).where(still_at(job_id, attempt)).values(heartbeat_at=now())
            db.execute(
                copy.values(stage=stage, fraction=fraction, seconds_left=progress.seconds_left),
                execution_options={"synchronize_session": False},
            )
            told, told_at = (stage, fraction), time.monotonic()
        return is_cancelled(db, job_id, attempt)

    return report
