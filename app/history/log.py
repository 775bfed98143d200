"""Writing a change into the history, and marking it as undone or redone."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import func, insert, select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import owned, take_turn
from app.db import now
from app.errors import ConflictError
from app.history.models import Change, Step


def history_mark(db: Session, collection: Collection) -> int:
    latest = select(func.max(Change.revision)).where(Change.collection_id == collection.id)
    return db.scalar(latest) or 0


def log_change(
    db: Session,
    collection: Collection,
    summary: str,
    steps: Sequence[Mapping[str, Any]],
    author: str,
    origin: str = "",
) -> Change:
    """Each step gives the columns of a `Step`. The caller has taken its turn."""
    change = Change(
        collection_id=collection.id,
        summary=summary,
        author=author,
        origin=origin,
        revision=history_mark(db, collection) + 1,
    )
    db.add(change)
    db.flush()
    if steps:
        unsaid = {"change_id": change.id, "key": "", "before": None, "after": None}
        rows = [{**unsaid, **step} for step in steps]
        db.execute(insert(Step).execution_options(render_nulls=True), rows)
    return change


def steps_of(db: Session, change: Change) -> Sequence[Step]:
    return db.scalars(select(Step).filter_by(change_id=change.id).order_by(Step.id)).all()


def to_replay(db: Session, collection: Collection, change_id: int, backwards: bool) -> Change:
    """The change that is to be undone or redone. Any other editor now waits for the commit."""
    change = owned(db, collection, Change, change_id)
    take_turn(db, collection)
    db.refresh(change)
    if (change.undone_at is None) != backwards:
        raise ConflictError(f"This has already been {'undone' if backwards else 'redone'}.")
    return change


def replayed(db: Session, collection: Collection, change: Change, author: str) -> Change:
    """A change that is made again is the work of whoever redid it."""
    change.revision = history_mark(db, collection) + 1
    if change.undone_at:
        change.undone_by = change.undone_at = None
        change.author, change.made_at = author, now()
    else:
        change.undone_by, change.undone_at = author, now()
    return change


def told(change: Change) -> str:
    """As a sentence with its author."""
    if change.undone_at:
        return f"{change.undone_by} undid this: {change.summary}."
    return f"{change.author or 'Someone'} {change.summary[0].lower()}{change.summary[1:]}."
