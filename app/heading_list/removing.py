"""Removing headings with all that depends on them, and bringing them back."""

from collections.abc import Sequence

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from app.batching import batches
from app.cataloguing.decisions import note_amended
from app.cataloguing.models import Decision
from app.collections.models import Collection
from app.collections.store import take_turn, touch
from app.errors import ConflictError
from app.heading_list.rows import BATCH, Rows, put_back, take_out
from app.headings.history import ListStep, named
from app.headings.models import Heading
from app.headings.store import all_headings
from app.history.log import log_change


def remove_headings(
    db: Session, collection: Collection, heading_ids: Sequence[int], author: str = ""
) -> int:
    take_turn(db, collection)
    headings = all_headings(db, collection, Heading.id.in_(heading_ids))
    if headings:
        summary = f"Removed {named(headings)}"
        saved = withdraw(db, collection, [heading.id for heading in headings])
        steps = [{"kind": ListStep.REMOVED, "heading_id": h, "before": saved[h]} for h in saved]
        log_change(db, collection, summary, steps, author)
    return len(headings)


def withdraw(db: Session, collection: Collection, heading_ids: Sequence[int]) -> dict[int, Rows]:
    """Gives, for each heading, what `restore` needs."""
    _note_change(db, collection, heading_ids)
    return take_out(db, heading_ids)


def restore(db: Session, collection: Collection, saved: Sequence[Rows]) -> None:
    headings = [one[Heading.__tablename__][0] for one in saved]
    for batch in batches(headings, BATCH):
        _check_no_twin(db, collection, batch)
    put_back(db, saved)
    _note_change(db, collection, [row["id"] for row in headings])


def _check_no_twin(db: Session, collection: Collection, rows: list[dict]) -> None:
    by_key = {row["key"]: row for row in rows}
    uris, ids = {row["uri"] for row in rows} - {None}, {row["id"] for row in rows}
    alike = or_(Heading.key.in_(by_key), Heading.uri.in_(uris), Heading.id.in_(ids))
    for twin in all_headings(db, collection, alike):
        if twin.uri in uris or twin.id in ids or not (twin.uri and by_key[twin.key]["uri"]):
            raise ConflictError(f"“{twin.label}” is in the list again. Remove that one first.")


def _note_change(db: Session, collection: Collection, heading_ids: Sequence[int]) -> None:
    for ids in batches(heading_ids, BATCH):
        sites = select(Decision.site_id).where(Decision.heading_id.in_(ids)).distinct()
        note_amended(db, db.scalars(sites).all())
    touch(db, collection, "headings")
