"""A line is a fresh run with its updates and extensions. They share topic numbers, and edits."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.runs.models import Run, TopicEdit


def head_of(db: Session, run: Run) -> Run:
    """The newest finished run of its line, which is where the line's edits take effect."""
    finished = select(Run).where(Run.line_id == run.line_id, Run.finished_at.is_not(None))
    return db.scalar(finished.order_by(Run.id.desc()).limit(1)) or run


def under_way(db: Session, run: Run) -> Run | None:
    """The update or extension of its line that is queued or running."""
    unfinished = db.scalars(select(Run).filter_by(line_id=run.line_id, finished_at=None))
    return next((other for other in unfinished if other.is_active), None)


def edits_of(db: Session, run: Run) -> Sequence[TopicEdit]:
    """Those of its whole line, oldest first, with those that were undone."""
    return db.scalars(select(TopicEdit).filter_by(line_id=run.line_id).order_by(TopicEdit.id)).all()
