"""A collection's headings: adding, updating, listing and removing them. Nothing here commits."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, delete, func, select, tuple_
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import take_turn, touch
from app.db import Base
from app.files.report import ImportReport
from app.headings.labels import label_key
from app.headings.merging import merged
from app.headings.models import Heading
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


def add_heading(db: Session, collection: Collection, record: HeadingRecord) -> Heading:
    return add_headings(db, collection, [record])[0]


def add_headings(
    db: Session,
    collection: Collection,
    records: Sequence[HeadingRecord],
    report: ImportReport | None = None,
) -> list[Heading]:
    """Each record's heading: a new one, or the one already here, brought up to date."""
    report = report or ImportReport()
    changes = report.added + report.updated
    take_turn(db, collection)  # so that none is added twice
    headings: list[Heading] = []
    for start in range(0, len(records), BATCH):
        headings += _add_batch(db, collection, records[start : start + BATCH], report)
    if report.added + report.updated > changes:
        touch(db, collection, "headings")
    return headings


def _add_batch(
    db: Session, collection: Collection, records: Sequence[HeadingRecord], report: ImportReport
) -> list[Heading]:
    keys = [label_key(record.label) for record in records]
    by_uri = headings_by_uri(db, collection, (record.uri for record in records if record.uri))
    by_key: dict[str, list[Heading]] = {key: [] for key in keys}
    for heading in _as_they_are_now(db, collection, Heading.key.in_(keys)):
        by_key[heading.key].append(heading)

    headings = []
    for record, key in zip(records, keys, strict=True):
        known = by_uri.get(record.uri or "") or _namesake(record, by_key[key])
        if known is None:
            known = Heading(collection_id=collection.id, **record.values())
            db.add(known)
            by_key[key].append(known)
            report.added += 1
        elif set_record(known, merged(known.as_record(), record)):
            report.updated += 1
        if known.uri:
            by_uri[known.uri] = known
        headings.append(known)
    db.flush()
    return headings


def _namesake(record: HeadingRecord, alike: list[Heading]) -> Heading | None:
    """The heading with this label, unless URIs tell the two apart."""
    possible = [heading for heading in alike if not (heading.uri and record.uri)]
    return min(possible, key=lambda heading: heading.label != record.label, default=None)


def set_record(heading: Heading, record: HeadingRecord) -> bool:
    """Give a heading this record, and say whether that changed it. The caller calls `touch`."""
    changed = {
        name: value for name, value in record.values().items() if getattr(heading, name) != value
    }
    for name, value in changed.items():
        setattr(heading, name, value)
    if changed:
        heading.version = (heading.version or 0) + 1
    if heading.uri:
        heading.candidates = None
    return bool(changed)


def dependants(db: Session, heading_ids: Sequence[int]) -> dict[str, int]:
    """What would go with these headings: how many rows of each table point at one of them.

    A table can name its rows for the librarian, with `info={"rows": "edits to pairs"}`.
    """
    counts: dict[str, int] = {}
    for table in Base.metadata.sorted_tables:
        for key in table.foreign_keys:
            if key.column.table is Heading.__table__ and key.ondelete == "CASCADE":
                rows = db.scalar(select(func.count()).where(key.parent.in_(heading_ids)))
                if rows and (name := table.info.get("rows", table.name.replace("_", " "))):
                    counts[name] = counts.get(name, 0) + rows
    return counts


def remove_headings(db: Session, collection: Collection, heading_ids: Sequence[int]) -> int:
    these = delete(Heading).where(Heading.collection_id == collection.id)
    removed = db.scalars(these.where(Heading.id.in_(heading_ids)).returning(Heading.id)).all()
    if removed:
        touch(db, collection, "headings")
    return len(removed)
