"""Accepting, rejecting and ordering a site's headings. Decisions belong to no run."""

import uuid
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, NamedTuple, TypeVarTuple

from sqlalchemy import ColumnElement, Select, delete, func, insert, select
from sqlalchemy.orm import Session, aliased

from app import __version__
from app.batching import batches
from app.cataloguing.models import Decision, Origin, Verdict
from app.collections.models import Collection
from app.db import now
from app.errors import ConflictError
from app.headings.models import Heading
from app.sites.models import Site

BATCH = 1_000
Columns = TypeVarTuple("Columns")


class Provenance(NamedTuple):
    origin: str
    process: str = ""
    suggested_on: date | None = None
    confidence: float | None = None

    @classmethod
    def suggested(
        cls, run_id: int, confidence: float | None, origin: Origin = Origin.SUGGESTED
    ) -> "Provenance":
        return cls(origin, f"aboutness {__version__}, run {run_id}", now().date(), confidence)

    @classmethod
    def of(cls, decision: Decision) -> "Provenance":
        return cls(*(getattr(decision, name) for name in cls._fields))


TYPED = Provenance(Origin.TYPED)
IMPORTED = Provenance(Origin.IMPORTED)


class Change(NamedTuple):
    site_id: int
    heading_id: int
    verdict: str
    position: int
    provenance: Provenance


class Step(NamedTuple):
    """What one undo would take back."""

    key: str
    site_id: int
    sites: int
    decisions: int
    label: str  # of its heading, where it has only one


class Revision(NamedTuple):
    """Differs whenever the decisions do: after a new one, an undo, or a merging of sites."""

    rows: int
    newest: int | None
    sum_of_sites: int | None


def in_force(collection: Collection) -> tuple[ColumnElement[bool], ...]:
    """The conditions that pick the decisions that hold."""
    later = aliased(Decision)
    superseded = select(later.id).where(
        later.site_id == Decision.site_id,
        later.heading_id == Decision.heading_id,
        later.id > Decision.id,
    )
    ours = Decision.collection_id == collection.id
    return ours, Decision.verdict != Verdict.CLEARED, ~superseded.exists()


def accepted(collection: Collection) -> tuple[ColumnElement[bool], ...]:
    return *in_force(collection), Decision.verdict == Verdict.ACCEPTED


def in_order(query: Select[*Columns]) -> Select[*Columns]:
    return query.order_by(Decision.site_id, Decision.position, Decision.id)


def decisions_of(db: Session, collection: Collection, site: Site) -> list[tuple[Decision, Heading]]:
    query = select(Decision, Heading).join(Heading).where(*in_force(collection))
    rows = db.execute(in_order(query.where(Decision.site_id == site.id)))
    return [(decision, heading) for decision, heading in rows]


def described(decision: Decision, heading: Heading) -> dict[str, Any]:
    return {
        "id": heading.id,
        "label": heading.label,
        "uri": heading.uri,
        "decision": decision.verdict,
        "origin": decision.origin,
        "author": decision.author,
    }


def revision(db: Session, collection: Collection) -> Revision:
    totals = select(func.count(), func.max(Decision.id), func.sum(Decision.site_id))
    return Revision(*db.execute(totals.where(Decision.collection_id == collection.id)).one())


def decide(
    db: Session,
    collection: Collection,
    site: Site,
    heading: Heading,
    verdict: Verdict,
    author: str,
    provenance: Provenance = TYPED,
) -> None:
    """A newly accepted heading goes last. Saying the same again changes nothing."""
    held = {decision.heading_id: decision for decision, _ in decisions_of(db, collection, site)}
    earlier = held.get(heading.id)
    if earlier and earlier.verdict == verdict and earlier.origin != Origin.BULK:
        return
    if earlier is None and verdict == Verdict.CLEARED:
        return
    position = max((decision.position for decision in held.values()), default=0) + 1
    if earlier and earlier.verdict == verdict:
        position = earlier.position
    if earlier and earlier.process and provenance == TYPED:
        provenance = Provenance.of(earlier)._replace(origin=Origin.SUGGESTED)
    record(db, collection, [Change(site.id, heading.id, verdict, position, provenance)], author)


def move(
    db: Session, collection: Collection, site: Site, heading: Heading, places: int, author: str
) -> None:
    """Move an accepted heading down the site's list, or up it if `places` is negative."""
    held = [one for one, _ in decisions_of(db, collection, site) if one.verdict == Verdict.ACCEPTED]
    start = next((at for at, one in enumerate(held) if one.heading_id == heading.id), None)
    if start is None:
        raise ConflictError(f"“{heading.label}” is no longer accepted for this site.")
    end = min(max(start + places, 0), len(held) - 1)
    if end != start:
        held.insert(end, held.pop(start))
        changes = [
            Change(site.id, one.heading_id, one.verdict, position, Provenance.of(one))
            for position, one in enumerate(held, 1)
        ]
        record(db, collection, changes, author)


def record(db: Session, collection: Collection, changes: Iterable[Change], author: str) -> None:
    """Store changes as one step. Long lists are committed in batches."""
    shared = {"collection_id": collection.id, "step": uuid.uuid4().hex, "author": author}
    for batch in batches(changes, BATCH):
        rows = [_row(change) | shared for change in batch]
        db.connection().execute(insert(Decision), rows)
        if len(batch) == BATCH:
            db.commit()


def _row(change: Change) -> dict[str, Any]:
    row = change._asdict()
    return row.pop("provenance")._asdict() | row


def last_step(db: Session, collection: Collection, author: str) -> Step | None:
    hers = select(Decision.step).filter_by(collection_id=collection.id, author=author)
    key = db.scalar(hers.order_by(Decision.id.desc()).limit(1))
    if key is None:
        return None
    sites = func.min(Decision.site_id), func.count(Decision.site_id.distinct())
    size = select(*sites, func.count(), func.min(Heading.label)).join_from(Decision, Heading)
    return Step(key, *db.execute(size.where(Decision.step == key)).one())


def undo(db: Session, collection: Collection, step: str, author: str) -> Sequence[int]:
    """Take back one of the author's steps, and give the ids of the sites that it touched."""
    hers = delete(Decision).filter_by(collection_id=collection.id, step=step, author=author)
    if not (site_ids := db.scalars(hers.returning(Decision.site_id)).all()):
        raise ConflictError("That has already been undone.")
    return sorted(set(site_ids))
