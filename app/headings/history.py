"""How the history records changes to the list itself."""

from collections.abc import Iterable, Sequence
from enum import StrEnum

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.batching import batches
from app.collections.models import Collection
from app.errors import ConflictError
from app.headings.models import Heading
from app.history.log import log_change, told
from app.history.models import Change, Step


class ListStep(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    MERGED = "merged"  # into another heading
    SETTLED = "settled"  # a doubtful heading got a record, or was kept


def named(headings: Sequence[Heading]) -> str:
    """For a sentence: a few labels, or how many there are."""
    labels = [heading.label for heading in headings[:3]]
    if len(headings) > 3:
        return f"{len(headings):,} headings: {'; '.join(labels)} and others"
    return " and ".join(filter(None, ["; ".join(labels[:-1]), labels[-1]]))


def log_added(
    db: Session, collection: Collection, headings: Sequence[Heading], author: str, origin: str = ""
) -> None:
    if headings:
        steps = [{"kind": ListStep.ADDED, "heading_id": heading.id} for heading in headings]
        log_change(db, collection, f"Added {named(headings)}", steps, author, origin)


def check_present(db: Session, collection: Collection, heading_ids: Iterable[int]) -> None:
    """Refuses to undo or redo what was done to a heading that has since left the list."""
    for batch in batches(set(heading_ids), 500):
        gone = set(batch) - set(db.scalars(select(Heading.id).where(Heading.id.in_(batch))))
        if not gone:
            continue
        steps = select(Step.change_id).where(Step.heading_id.in_(gone), Step.kind.in_(ListStep))
        last = select(Change).where(Change.collection_id == collection.id, Change.id.in_(steps))
        change = db.scalar(last.order_by(Change.revision.desc()).limit(1))
        cause = f" {told(change)} Take that back first." if change else ""
        raise ConflictError(f"Its heading is no longer in the list.{cause}")
