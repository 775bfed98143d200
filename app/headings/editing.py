"""What a librarian writes herself: local headings, and her description of any heading."""

from dataclasses import replace
from typing import Any

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import take_turn, touch
from app.db import now
from app.errors import ConflictError, InputError
from app.headings.labels import label_key
from app.headings.models import Heading
from app.headings.record import HeadingRecord
from app.headings.store import add_heading, heading_labelled, headings_by_uri, set_record


def create_heading(
    db: Session, collection: Collection, record: HeadingRecord, author: str
) -> Heading:
    take_turn(db, collection)
    _check_is_new(db, collection, record, None)
    heading = add_heading(db, collection, record)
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
    if (label_key(new.label), new.uri) != (heading.key, heading.uri):
        _check_is_new(db, collection, new, heading)
    set_record(heading, new)
    touch(db, collection, "headings")


def _check_may_change(heading: Heading, fields: dict[str, Any]) -> None:
    if heading.is_authority_record and fields.keys() - {"description", "kind", "kind_assumed"}:
        raise InputError("An authority record is kept as it came. Add a description instead.")


def _changed(old: HeadingRecord, changes: dict[str, Any]) -> HeadingRecord:
    new = replace(old, **changes)
    if new.kind != old.kind:
        new.kind_assumed = False
    if new.label != old.label:
        new.subfields, new.first_indicator = [], " "
    return replace(new, vocabulary="") if new.uri != old.uri else new


def _check_is_new(
    db: Session, collection: Collection, record: HeadingRecord, heading: Heading | None
) -> None:
    same_uri = headings_by_uri(db, collection, [record.uri or ""]).get(record.uri or "")
    if same_uri not in (None, heading):
        raise ConflictError("Another heading here has this URI.", field="uri")
    same_label = heading_labelled(db, collection, record.label)
    if same_label and same_label is not heading and not (record.uri and same_label.uri):
        raise ConflictError(f"“{same_label.label}” is already a heading here.", field="label")
