"""What becomes of decisions when two headings are merged, and when that is undone."""

from datetime import date, datetime
from typing import Any

from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

from app.cataloguing.decisions import note_amended
from app.cataloguing.models import Decision, Origin, Verdict
from app.headings.labels import SUBDIVIDER, label_key
from app.headings.models import Heading
from app.sites.models import Site
from app.subjects.fields import subject_field
from app.subjects.strings import Chain, Subdivision, distinct_chains, each_field

# A heading is often rejected just because its double was accepted.
_WEIGHT: dict[str, int] = {Verdict.CLEARED: 0, Verdict.REJECTED: 1, Verdict.ACCEPTED: 2}


def merge_decisions(db: Session, kept: Heading, other: Heading) -> dict[str, Any]:
    """Give `kept` the other's decisions, with their authors. The result is for undoing it.

    On a site that has both, an acceptance outweighs a rejection, and subdivisions are pooled.
    Where "Torture--Chad" goes into "Torture", its sites keep Chad as a subdivision.
    """
    ours = {one.site_id: one for one in _history(db, kept)}
    theirs = _history(db, other)
    saved = [_values(one) for one in theirs]
    tail = _tail(kept, other)
    clashing = {one.site_id: one for one in theirs if one.site_id in ours}
    added = []
    for site_id, decision in clashing.items():
        chains = _with_tail(decision, tail)
        if (merged := _merged(ours[site_id], decision, chains)) is not None:
            row = _values(decision) | merged | {"id": None, "heading_id": kept.id}
            added.append(Decision(**_restored(row)))
    for decision in theirs:
        if decision.site_id not in ours:
            decision.heading_id, decision.subdivisions = kept.id, _with_tail(decision, tail)
    db.add_all(added)
    db.flush()
    db.execute(delete(Decision).filter_by(heading_id=other.id))
    note_amended(db, {row["site_id"] for row in saved})
    return {
        "rows": saved,
        "sites_with_both": sorted(clashing),
        "added": [one.id for one in added],
    }


def unmerge_decisions(db: Session, memo: dict[str, Any], other: Heading) -> None:
    """What has been undone or removed since the merge stays gone."""
    for added in memo["added"]:
        db.execute(delete(Decision).filter_by(id=added))
    sites = set(db.scalars(select(Site.id).filter_by(collection_id=other.collection_id)))
    rows = [_restored(row) | {"heading_id": other.id} for row in memo["rows"]]
    with_both = set(memo["sites_with_both"]) & sites
    for row in rows:
        if row["site_id"] in with_both:
            db.execute(insert(Decision).values(row))
        else:
            moved = update(Decision).filter_by(id=row["id"])
            db.execute(moved.values(heading_id=other.id, subdivisions=row["subdivisions"]))
    note_amended(db, {row["site_id"] for row in rows} & sites)


def _history(db: Session, heading: Heading) -> list[Decision]:
    return list(db.scalars(select(Decision).filter_by(heading_id=heading.id).order_by(Decision.id)))


def _merged(ours: Decision, theirs: Decision, chains: list[Chain]) -> dict[str, Any] | None:
    """How their decision must change to hold for both, or None if ours says it all."""
    if _weight(theirs) < _weight(ours):
        return None
    if not ours.verdict == theirs.verdict == Verdict.ACCEPTED:
        return {"subdivisions": chains} if _weight(theirs) > _weight(ours) else None
    pooled = distinct_chains([*each_field(ours.subdivisions), *each_field(chains)])
    if pooled == ours.subdivisions and _weight(theirs) == _weight(ours):
        return None
    return {"subdivisions": pooled, "position": min(ours.position, theirs.position)}


def _weight(decision: Decision) -> tuple[bool, int]:
    """Whatever a person decided comes before what was accepted in bulk."""
    return decision.origin != Origin.BULK, _WEIGHT[decision.verdict]


def _tail(kept: Heading, other: Heading) -> Chain:
    if not other.key.startswith(label_key(kept.label) + SUBDIVIDER):
        return ()
    count = other.label.count(SUBDIVIDER) - kept.label.count(SUBDIVIDER)
    field = subject_field(other)
    return tuple(Subdivision(code, text, field.settled) for code, text in field.terms[-count:])


def _with_tail(decision: Decision, tail: Chain) -> list[Chain]:
    if decision.verdict != Verdict.ACCEPTED:
        return []
    return distinct_chains(tail + chain for chain in each_field(decision.subdivisions))


def _values(decision: Decision) -> dict[str, Any]:
    row = {column.name: getattr(decision, column.name) for column in Decision.__table__.columns}
    day = decision.suggested_on
    return row | {"decided_at": decision.decided_at.isoformat(), "suggested_on": day and str(day)}


def _restored(row: dict[str, Any]) -> dict[str, Any]:
    day = row["suggested_on"]
    decided_at = datetime.fromisoformat(row["decided_at"])
    return row | {"decided_at": decided_at, "suggested_on": day and date.fromisoformat(day)}
