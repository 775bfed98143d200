"""Finds the jobs whose process has died, and queues them again or fails them with a reason."""

import socket
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, select, update
from sqlalchemy.orm import Session

from app.db import now
from app.jobs.attempts import still_at
from app.jobs.models import Job, Worker
from app.jobs.running import WAITING_AGAIN
from app.locks import is_held

SILENCE = timedelta(seconds=30)
MOST_CRASHES = 3

COMMAND_DIED = "The command that was doing this was stopped before it had finished."
KEEPS_CRASHING = (
    f"The worker died {MOST_CRASHES} times while doing this. It may need more memory or disk."
)


def recover(db: Session) -> None:
    """Afterwards every job that says it is running has a live process. Commits if it finds any."""
    active = select(Job).where((Job.state == "running") | _never_begun())
    for job in db.scalars(active.execution_options(populate_existing=True)).all():
        if job.state == "queued":
            _settle(db, job, (Job.id == job.id) & _never_begun())
        elif has_died(job.worker, job.attempt, job.heartbeat_at):
            _settle(db, job, still_at(job.id, job.attempt))


def live_workers(db: Session) -> Sequence[Worker]:
    heard = select(Worker).where(Worker.seen_at > now() - SILENCE)
    return db.scalars(heard.order_by(Worker.started_at)).all()


def _never_begun() -> ColumnElement[bool]:
    """A command starts its own job at once, unless it dies first."""
    return (Job.state == "queued") & ~Job.for_workers & (Job.created_at < now() - 2 * SILENCE)


def has_died(process: str, lock: str, heard_at: datetime | None) -> bool:
    if lock and is_held(lock):
        return False
    # Another machine's lock may not show here, so only its silence counts against it.
    is_local = process.rpartition(":")[0] == socket.gethostname()
    return is_local or heard_at is None or heard_at < now() - SILENCE


def _settle(db: Session, job: Job, unchanged: ColumnElement[bool]) -> None:
    db.execute(update(Job).where(unchanged).values(_fate(job)))
    db.commit()
    db.expire(job)


def _fate(job: Job) -> dict[str, Any]:
    if job.cancel_requested:
        return {"state": "cancelled", "ended_at": now()}
    if job.for_workers and job.crashes + 1 < MOST_CRASHES:
        return WAITING_AGAIN | {"crashes": job.crashes + 1}
    reason = KEEPS_CRASHING if job.for_workers else COMMAND_DIED
    return {"state": "failed", "error": reason, "ended_at": now()}
