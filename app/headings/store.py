"""A collection's headings: adding, updating and listing them. Nothing here commits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, func, select, tuple_
from sqlalchemy.orm import Session

from app.batching import batches
from app.collections.models import Collection
from app.collections.store import take_turn, touch
from app.errors import InputError, NotFoundError
from app.files.report import ImportReport
from app.headings.history import log_added
from app.headings.identifiers import canonical_uri
from app.headings.labels import label_key
from app.headings.merging import merged
from app.headings.models import Heading, MergedHeading
from app.headings.record import HeadingRecord

BATCH = 100
_LISTED = (
    "uri", "label", "variants", "broader", "narrower", "related", "notes", "deprecated",
    "id", "vocabulary", "kind", "source_notes", "description", "replacement",
)  # fmt: skip


def all_headings(
    db: Session, collection: Collection, *wanted: ColumnElement[bool]
) -> Sequence[Heading]:
    query = select(Heading).where(Heading.collection_id == collection.id, *wanted)
    return db.scalars(query.order_by(Heading.key, Heading.id)).all()


def count_headings(db: Session, collection: Collection) -> int:
    return db.scalar(select(func.count()).where(Heading.collection_id == collection.id)) or 0


def either_side(db: Session, heading: Heading) -> tuple[Heading | None, Heading | None]:
    """The headings before and after it in the alphabet."""
    ours = select(Heading).where(Heading.collection_id == heading.collection_id).limit(1)
    place, here = tuple_(Heading.key, Heading.id), (heading.key, heading.id)
    return (
        db.scalar(ours.where(place < here).order_by(Heading.key.desc(), Heading.id.desc())),
        db.scalar(ours.where(place > here).order_by(Heading.key, Heading.id)),
    )


def described(heading: Heading) -> dict[str, Any]:
    return {name: getattr(heading, name) for name in _LISTED}


def headings_by_uri(db: Session, collection: Collection, uris: Iterable[str]) -> dict[str, Heading]:
    found = _as_they_are_now(db, collection, Heading.uri.in_(set(uris)))
    return {str(heading.uri): heading for heading in found}


def _as_they_are_now(
    db: Session, collection: Collection, wanted: ColumnElement[bool]
) -> Iterable[Heading]:
    """A long job's session may hold copies that someone has edited since."""
    query = select(Heading).where(Heading.collection_id == collection.id, wanted)
    return db.scalars(query.order_by(Heading.id).execution_options(populate_existing=True))


def heading_labelled(db: Session, collection: Collection, label: str) -> Heading | None:
    """The heading with this label, but for spacing, full stops and case."""
    query = select(Heading).filter_by(collection_id=collection.id, key=label_key(label))
    return db.scalar(query.order_by(Heading.label != label, Heading.id).limit(1))


def heading_named(db: Session, collection: Collection, name: str) -> Heading:
    """By label or URI."""
    uri = canonical_uri(name)
    wanted = Heading.uri == uri if uri else Heading.key == label_key(name)
    found = all_headings(db, collection, wanted)
    if not found:
        raise NotFoundError(f"“{collection.name}” has no heading “{name[:200]}”.")
    if len(found) > 1:
        uris = ", ".join(str(heading.uri) for heading in found)
        raise InputError(f"Several headings are called “{name}”. Give the URI of one: {uris}.")
    return found[0]


def merged_into(db: Session, collection: Collection) -> dict[int, Heading]:
    """By the id of each heading that was merged away, the heading that it is now part of."""
    query = select(MergedHeading.former_id, Heading).join(Heading)
    rows = db.execute(query.where(Heading.collection_id == collection.id))
    return {row.former_id: row.Heading for row in rows}


def add_heading(
    db: Session, collection: Collection, record: HeadingRecord, author: str = ""
) -> Heading:
    return add_headings(db, collection, [record], author=author)[0]


def add_headings(
    db: Session,
    collection: Collection,
    records: Sequence[HeadingRecord],
    report: ImportReport | None = None,
    author: str = "",
) -> list[Heading]:
    """Each record's heading: a new one, or the one already here, brought up to date."""
    stored = store_records(db, collection, records, report or ImportReport())
    log_added(db, collection, stored.added, author)
    return stored.headings


@dataclass
class Stored:
    headings: list[Heading] = field(default_factory=list)  # one for each record
    added: list[Heading] = field(default_factory=list)
    updated: list[Heading] = field(default_factory=list)


def store_records(
    db: Session, collection: Collection, records: Sequence[HeadingRecord], report: ImportReport
) -> Stored:
    """As `add_headings`, for a caller that writes the history itself."""
    take_turn(db, collection)  # so that none is added twice
    stored = Stored()
    for batch in batches(records, BATCH):
        _store_batch(db, collection, batch, stored)
    report.added += len(stored.added)
    report.updated += len(stored.updated)
    if stored.added or stored.updated:
        touch(db, collection, "headings")
    return stored


def _store_batch(
    db: Session, collection: Collection, records: Sequence[HeadingRecord], stored: Stored
) -> None:
    keys = [label_key(record.label) for record in records]
    by_uri = headings_by_uri(db, collection, (record.uri for record in records if record.uri))
    by_key: dict[str, list[Heading]] = {key: [] for key in keys}
    for heading in _as_they_are_now(db, collection, Heading.key.in_(keys)):
        by_key[heading.key].append(heading)

    for record, key in zip(records, keys, strict=True):
        known = by_uri.get(record.uri or "") or _namesake(record, by_key[key])
        if known is None:
            known = Heading(collection_id=collection.id, **record.values())
            db.add(known)
            by_key[key].append(known)
            stored.added.append(known)
        else:
            by_uri.pop(known.uri or "", None)
            if set_record(known, merged(known.as_record(), record, typed=bool(known.edited_at))):
                stored.updated.append(known)
        if known.uri:
            by_uri[known.uri] = known
        stored.headings.append(known)
    db.flush()


def _namesake(record: HeadingRecord, alike: list[Heading]) -> Heading | None:
    """The heading with this label, unless URIs tell the two apart."""
    possible = [one for one in alike if one.uri_assumed or not (one.uri and record.uri)]
    return min(possible, key=lambda heading: heading.label != record.label, default=None)


def set_record(heading: Heading, record: HeadingRecord) -> bool:
    """Give a heading this record, and say whether that changed it. The caller calls `touch`."""
    values = record.values()
    changed = {name: value for name, value in values.items() if getattr(heading, name) != value}
    for name, value in changed.items():
        setattr(heading, name, value)
    # That a URI has been confirmed is no news to a run, a report or an open form.
    changed.pop("uri_assumed", None)
    if changed:
        heading.version = (heading.version or 0) + 1
    if heading.uri:
        heading.candidates = None
    return bool(changed)
