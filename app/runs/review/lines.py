"""A line is a fresh run with its updates and extensions. They share topic numbers, and edits."""

from collections.abc import Collection, Sequence

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from app.runs.models import EditKind, Run, TopicEdit

_EDITS = select(TopicEdit).filter_by(line_id=bindparam("line")).order_by(TopicEdit.id)
_IS_NO_NAME = TopicEdit.kind != EditKind.NAME
_LAST_NAMES = (
    select(func.max(TopicEdit.id))
    .filter_by(line_id=bindparam("line"), kind=EditKind.NAME, taken_back=False)
    .where(TopicEdit.topic.not_in(bindparam("unnamed")))
    .group_by(TopicEdit.topic)
)
_BUT_NAMES = _EDITS.where(_IS_NO_NAME)
_TELLING = _EDITS.where(_IS_NO_NAME | TopicEdit.id.in_(_LAST_NAMES))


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


def edits_but_names(db: Session, run: Run) -> Sequence[TopicEdit]:
    return db.scalars(_BUT_NAMES, {"line": run.line_id}).all()


def telling_edits(db: Session, run: Run, unnamed: Collection[int] = ()) -> Sequence[TopicEdit]:
    """As `edits_of`, with only each topic's last name, so that no page slows as names pile up.

    The names of the `unnamed` topics are left out.
    """
    return db.scalars(_TELLING, {"line": run.line_id, "unnamed": [*unnamed]}).all()
