"""What a librarian writes herself: local headings, and her description of any heading."""

from dataclasses import replace
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import take_turn, touch
from app.db import now
from app.errors import ConflictError, InputError
from app.headings.labels import label_key
from app.headings.models import Heading
from app.headings.record import HeadingRecord
from app.headings.reviewing import doubt
from app.headings.store import add_heading, set_record


def create_heading(
    db: Session, collection: Collection, record: HeadingRecord, author: str
) -> Heading:
    take_turn(db, collection)
    check_is_new(db, collection, record)
    heading = add_heading(db, collection, record, author)
    heading.edited_by, heading.edited_at = author, now()
    return heading


def edited_fields(
    db: Session, collection: Collection, heading: Heading, version: int, changes: dict[str, Any]
) -> dict[str, Any]:
    """The fields that an edit made on `version` would alter, with their new values."""
    take_turn(db, collection)
    db.refresh(heading)
    _check_may_change(heading, changes)
    old = heading.as_record()
    new = _changed(old, changes).values()
    fields = {name: value for name, value in new.items() if value != getattr(old, name)}
    if fields and heading.version != version:
        by = f" (last edited by {heading.edited_by})" if heading.edited_by else ""
        raise ConflictError(
            f"This heading has changed since you opened it{by}. Your text is not saved: "
            "copy it, reload the page to see the change, and try again."
        )
    return fields


def set_fields(
    db: Session, collection: Collection, heading: Heading, fields: dict[str, Any]
) -> None:
    _check_may_change(heading, fields)
    new = replace(heading.as_record(), **fields)
    is_renamed = (label_key(new.label), new.uri) != (heading.key, heading.uri)
    if is_renamed:
        check_is_new(db, collection, new, heading.id)
    set_record(heading, new)
    if is_renamed and heading.candidates:  # which were found from the old name
        doubt(db, collection, [heading])
    touch(db, collection, "headings")


def _check_may_change(heading: Heading, fields: dict[str, Any]) -> None:
    if not heading.is_authority_record:
        return
    sourced = heading.as_record().sourced_lists()
    for name in fields.keys() - {"description", "kind", "kind_assumed", "sourced"}:
        if name not in sourced or not set(sourced[name]) <= set(fields[name]):
            raise InputError("An authority record is kept as it came. You can only add to it.")


def _changed(old: HeadingRecord, changes: dict[str, Any]) -> HeadingRecord:
    new = replace(old, **changes)
    if new.kind != old.kind:
        new.kind_assumed = False
    if new.label != old.label:
        new.subfields, new.first_indicator = [], " "
    if new.lists() != old.lists() and old.complete:
        new.sourced = old.sourced_lists()
    return replace(new, vocabulary="", uri_assumed=False) if new.uri != old.uri else new


def check_is_new(
    db: Session, collection: Collection, record: HeadingRecord, own_id: int = 0
) -> None:
    """Refuses a record that another heading than its own has the URI or the label of."""
    others = select(Heading.label).where(
        Heading.collection_id == collection.id, Heading.id != own_id
    )
    if record.uri and db.scalar(others.where(Heading.uri == record.uri)):
        raise ConflictError("Another heading here has this URI.", field="uri")
    namesakes = others.where(Heading.key == label_key(record.label))
    if label := db.scalar(namesakes.where(Heading.uri.is_(None)) if record.uri else namesakes):
        raise ConflictError(f"“{label}” is already a heading here.", field="label")
