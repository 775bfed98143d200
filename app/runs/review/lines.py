"""A line is a fresh run with its updates and extensions. They share topic numbers, and edits."""

from collections.abc import Collection, Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.runs.models import EditKind, Run, TopicEdit


def head_of(db: Session, run: Run) -> Run:
    """The newest finished run of its line, which is where the line's edits take effect."""
    finished = select(Run).where(Run.line_id == run.line_id, Run.finished_at.is_not(None))
    return db.scalar(finished.order_by(Run.id.desc()).limit(1)) or run


def under_way(db: Session, run: Run) -> Run | None:
    """The update or extension of its line that is queued or running."""
    unfinished = db.scalars(select(Run).filter_by(line_id=run.line_id, finished_at=None))
    return next((other for other in unfinished if other.is_active), None)


def edits_of(db: Session, run: Run, topics: Collection[int] | None = None) -> Sequence[TopicEdit]:
    """Those of its whole line or of some topics, oldest first, with those that were undone."""
    query = select(TopicEdit).filter_by(line_id=run.line_id).order_by(TopicEdit.id)
    if topics is not None:
        query = query.where(TopicEdit.topic.in_(topics) | TopicEdit.absorbed.in_(topics))
    return db.scalars(query).all()


def telling_edits(db: Session, run: Run, *, with_names: bool = True) -> Sequence[TopicEdit]:
    """As `edits_of`, with only each topic's last name, so that no page slows as names pile up."""
    is_telling = TopicEdit.kind != EditKind.NAME
    if with_names:
        names = select(func.max(TopicEdit.id)).group_by(TopicEdit.topic)
        last = names.filter_by(line_id=run.line_id, kind=EditKind.NAME, taken_back=False)
        is_telling |= TopicEdit.id.in_(last)
    query = select(TopicEdit).filter_by(line_id=run.line_id).order_by(TopicEdit.id)
    return db.scalars(query.where(is_telling)).all()
