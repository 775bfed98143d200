"""Finding, describing and deleting runs."""

import shutil
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Select, delete, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import owned
from app.errors import ConflictError, InputError, NotFoundError
from app.reserve import make_room
from app.runs.models import Line, Run

UNSUPERVISED = "hdp"

_NO_TOPICS = {
    "queued": "is waiting for its turn, so it has no topics yet",
    "running": "is still running, so it has no topics yet",
    "cancelled": "was cancelled, so it has no topics. Resume it to finish it",
    "failed": "failed, so it has no topics",
}


def _newest_first(collection: Collection) -> Select[Run]:
    return select(Run).where(Run.collection_id == collection.id).order_by(Run.id.desc())


def all_runs(db: Session, collection: Collection) -> Sequence[Run]:
    """Newest first."""
    return db.scalars(_newest_first(collection)).all()


def finished_runs(db: Session, collection: Collection) -> Sequence[Run]:
    """Newest first."""
    return db.scalars(_newest_first(collection).where(Run.finished_at.is_not(None))).all()


def current_run(db: Session, collection: Collection) -> Run | None:
    """The head of the line that was last begun or updated. A run that is only a yardstick for
    others has no precedence, and so stands in only if there is no other."""
    finished = (
        select(Run).filter_by(collection_id=collection.id).where(Run.finished_at.is_not(None))
    )
    order = Run.precedence.desc(), Run.line_id.desc(), Run.id.desc()
    return db.scalar(finished.order_by(*order).limit(1))


def comparisons(db: Session, collection: Collection) -> list[int]:
    """Their numbers, newest first."""
    numbers = db.scalars(select(Run.comparison).filter_by(collection_id=collection.id).distinct())
    return sorted(filter(None, numbers), reverse=True)


def comparison_runs(db: Session, collection: Collection, number: int) -> list[Run]:
    """Oldest first."""
    if number not in comparisons(db, collection):
        raise NotFoundError(f"“{collection.name}” has no comparison {number}.")
    return list(db.scalars(_newest_first(collection).filter_by(comparison=number)))[::-1]


def find_run(db: Session, collection: Collection, name: str | int) -> Run:
    """By its number, or `latest` for the newest in any state."""
    name = str(name).strip().lower()
    if name.isdecimal() and len(name) < 20:
        return owned(db, collection, Run, int(name))
    if name != "latest":
        raise InputError(f"“{name[:40]}” names no run. Give a run's number, or “latest”.")
    latest = db.scalar(_newest_first(collection).limit(1))
    if latest is None:
        raise NotFoundError(f"“{collection.name}” has no runs yet.")
    return latest


def require_finished(run: Run) -> dict[str, Any]:
    """The run's figures, which only a finished run has."""
    if run.figures is None:
        raise ConflictError(why_no_topics(run))
    return run.figures


def why_no_topics(run: Run) -> str:
    cause = f" {run.job.error}" if run.job and run.job.error else ""
    return f"Run {run.id} {_NO_TOPICS[run.state]}.{cause}"


def described(run: Run) -> dict[str, Any]:
    return {
        "run": run.id,
        "preset": run.preset,
        "state": run.state,
        "iteration": run.iteration,
        "iterations": run.iterations,
        "topics": run.figures and run.figures["topics"],
        "origin": run.origin,
        "earlier": run.earlier_id,
        "out_of_date": bool(run.changed_since),
        "settings": run.parameters,
        "names": run.figures and run.figures["names"],
    }


def outcome(run: Run) -> dict[str, Any]:
    figures = require_finished(run)
    return {
        "run": run.id,
        "tokens": figures["tokens"],
        "vocabulary": figures["words"],
        "topics": figures["topics"],
        "sampling_seconds": round(run.sampling_seconds, 3),
    }


def delete_run(db: Session, run: Run) -> None:
    """Its files go with it. The edits go only with the last run of their line."""
    number, folder, line_id = run.id, run.folder, run.line_id
    if run.is_active:
        raise ConflictError(f"Run {number} is {run.state}. Cancel it before you delete it.")
    if waiting := db.scalar(select(Run.id).filter_by(earlier_id=number, finished_at=None)):
        raise ConflictError(f"Run {waiting} continues run {number}. Finish or delete it first.")
    make_room()
    try:
        db.execute(delete(Run).where(Run.id == number))
        others = select(Run.id).filter_by(line_id=line_id).exists()
        db.execute(delete(Line).where(Line.id == line_id, ~others))
        db.commit()
    except IntegrityError:
        db.rollback()
        raise ConflictError(f"A study uses run {number}, so it cannot be deleted.") from None
    shutil.rmtree(folder, ignore_errors=True)
