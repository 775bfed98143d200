"""Accepting, rejecting and ordering a site's headings. Decisions belong to no run."""

import uuid
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from functools import cache
from typing import Any, NamedTuple, TypeVarTuple

from sqlalchemy import ColumnElement, CompoundSelect, Select, func, insert, select, update
from sqlalchemy.orm import Session, aliased

from app import __version__
from app.accounts.people import named
from app.batching import batches
from app.cataloguing.models import Amendment, Decision, Origin, Step, StepKind, Verdict
from app.cataloguing.outsiders import adopt_outsiders
from app.collections.models import Collection
from app.collections.store import take_turn
from app.db import now, upsert
from app.errors import ConflictError
from app.headings.models import Heading
from app.sites.models import Site
from app.subjects.strings import Chain, covers, distinct_chains, each_field, subject_string

BATCH = 1_000
Columns = TypeVarTuple("Columns")


class Provenance(NamedTuple):
    origin: str
    process: str = ""
    suggested_on: date | None = None
    confidence: float | None = None

    @classmethod
    def suggested(
        cls, run_id: int | None, confidence: float | None, origin: Origin = Origin.SUGGESTED
    ) -> "Provenance":
        """A run is named only where the suggestion came from one of its topics."""
        run = f", run {run_id}" if run_id else ""
        return cls(origin, f"aboutness {__version__}{run}", now().date(), confidence)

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
    subdivisions: Sequence[Chain] = ()
    overrules: int | None = None


class Revision(NamedTuple):
    """Differs whenever the decisions do: after a new one, an undo, or a merging of sites."""

    rows: int
    newest: int | None
    sum_of_sites: int | None


def latest(collection: Collection) -> tuple[ColumnElement[bool], ...]:
    """The conditions that pick the last word on each site and heading, even if it is a removal."""
    return Decision.collection_id == collection.id, _is_last()


@cache  # an alias takes longer to build than its query to run
def _is_last() -> ColumnElement[bool]:
    later = aliased(Decision)
    superseded = select(later.id).where(
        later.site_id == Decision.site_id,
        later.heading_id == Decision.heading_id,
        later.id > Decision.id,
    )
    return ~superseded.exists()


def in_force(collection: Collection) -> tuple[ColumnElement[bool], ...]:
    """The conditions that pick the decisions that hold."""
    return *latest(collection), Decision.verdict != Verdict.CLEARED


def accepted(collection: Collection) -> tuple[ColumnElement[bool], ...]:
    return *in_force(collection), Decision.verdict == Verdict.ACCEPTED


def in_order(query: Select[*Columns]) -> Select[*Columns]:
    return query.order_by(Decision.site_id, Decision.position, Decision.id)


def decisions_of(db: Session, collection: Collection, site: Site) -> list[tuple[Decision, Heading]]:
    query = select(Decision, Heading).join(Heading).where(*in_force(collection))
    rows = db.execute(in_order(query.where(Decision.site_id == site.id)))
    return [(decision, heading) for decision, heading in rows]


def strings_of(decision: Decision, heading: Heading) -> list[str]:
    return [subject_string(heading.label, chain) for chain in each_field(decision.subdivisions)]


def described(decision: Decision, heading: Heading) -> dict[str, Any]:
    return {
        "id": heading.id,
        "label": heading.label,
        "uri": heading.uri,
        "decision": decision.verdict,
        "origin": decision.origin,
        "author": decision.author,
        "strings": strings_of(decision, heading),
    }


def revision(db: Session, collection: Collection) -> Revision:
    totals = select(func.count(), func.max(Decision.id), func.sum(Decision.site_id))
    return Revision(*db.execute(totals.where(Decision.collection_id == collection.id)).one())


def changed_since(moment: datetime) -> CompoundSelect[int]:
    """The ids of the sites whose subjects were decided, removed, moved or undone since then."""
    amended = select(Amendment.site_id).where(Amendment.amended_at >= moment)
    return select(Decision.site_id).where(Decision.decided_at >= moment).union(amended)


def last_word(db: Session, site: Site, heading: Heading) -> Decision | None:
    query = select(Decision).filter_by(site_id=site.id, heading_id=heading.id)
    return db.scalar(query.order_by(Decision.id.desc()).limit(1))


def decide(
    db: Session,
    collection: Collection,
    site: Site,
    heading: Heading,
    verdict: Verdict,
    author: str,
    provenance: Provenance = TYPED,
    *,
    subdivisions: Sequence[Chain] | None = None,
    seen: Verdict | None = None,
) -> None:
    """A newly accepted heading goes last. Saying the same again changes nothing.

    The heading keeps its subdivisions unless others are given. `seen` is the verdict that the
    author had before her, so that she overturns no decision that was made behind her back.
    """
    take_turn(db, collection)
    adopt_outsiders(db, collection)
    earlier = last_word(db, site, heading)
    standing = earlier.verdict if earlier else Verdict.CLEARED
    if earlier and seen and standing not in (seen, verdict) and earlier.origin != Origin.BULK:
        raise ConflictError(_meanwhile(earlier, heading, author))
    kept = earlier.subdivisions if earlier and standing == verdict else []
    is_given = subdivisions is not None and verdict == Verdict.ACCEPTED
    chains = distinct_chains(subdivisions or []) if is_given else kept
    if (standing, kept) == (verdict, chains) and not _awaits_word(earlier, author):
        return
    if earlier and standing == verdict:
        position = earlier.position
    else:
        highest = select(func.max(Decision.position)).filter_by(site_id=site.id)
        position = (db.scalar(highest) or 0) + 1
    if earlier and standing != Verdict.CLEARED and earlier.process and provenance == TYPED:
        provenance = Provenance.of(earlier)._replace(origin=Origin.SUGGESTED)
    overrules = earlier.id if earlier and goes_against(earlier, verdict, chains, author) else None
    change = Change(site.id, heading.id, verdict, position, provenance, chains, overrules)
    record(db, collection, [change], author)


def _awaits_word(decision: Decision | None, author: str) -> bool:
    """Whether to repeat it is to confirm a bulk acceptance, or to agree in a clash."""
    if decision is None:
        return False
    return decision.origin == Origin.BULK or bool(decision.overrules and decision.author != author)


def goes_against(earlier: Decision, verdict: str, chains: Sequence[Chain], author: str) -> bool:
    """Whether a colleague's considered decision is lost. To add subdivisions loses nothing."""
    if earlier.author == author or earlier.origin == Origin.BULK:
        return False
    if earlier.verdict == Verdict.CLEARED and not earlier.overrules:
        return False
    return earlier.verdict != verdict or not covers(chains, earlier.subdivisions)


def _meanwhile(decision: Decision, heading: Heading, author: str) -> str:
    done = "removed" if decision.verdict == Verdict.CLEARED else decision.verdict
    if decision.author == author:
        return f"You have {done} “{heading.label}” in another window. Decide again to change that."
    return f"{decision.author} has just {done} “{heading.label}”. Decide again to overrule that."


def move(
    db: Session, collection: Collection, site: Site, heading: Heading, places: int, author: str
) -> None:
    """Move an accepted heading down the site's list, or up it if `places` is negative."""
    take_turn(db, collection)
    before = accepted_order(db, collection, site.id)
    if heading.id not in before:
        raise ConflictError(f"“{heading.label}” is no longer accepted for this site.")
    after = [one for one in before if one != heading.id]
    after.insert(min(max(before.index(heading.id) + places, 0), len(after)), heading.id)
    if after != before:
        put_in_order(db, collection, site.id, after)
        step = new_step(db, collection, author, StepKind.ORDER)
        step.site_id, step.orders = site.id, {"before": before, "after": after}
        db.flush()


def accepted_order(db: Session, collection: Collection, site_id: int) -> list[int]:
    query = select(Decision.heading_id).where(*accepted(collection), Decision.site_id == site_id)
    return list(db.scalars(in_order(query)))


def put_in_order(
    db: Session, collection: Collection, site_id: int, heading_ids: Sequence[int]
) -> None:
    """The headings swap their positions, so one that an undo brings back finds its own free."""
    query = select(Decision.position).where(*accepted(collection), Decision.site_id == site_id)
    position = 0
    for heading_id, taken in zip(heading_ids, db.scalars(in_order(query)).all(), strict=True):
        position = max(taken, position + 1)  # merged sites may have had the same positions
        rows = update(Decision).filter_by(site_id=site_id, heading_id=heading_id)
        db.execute(rows.values(position=position))
    note_amended(db, [site_id])


def note_amended(db: Session, site_ids: Iterable[int]) -> None:
    new = upsert(db, Amendment)
    renewed = new.on_conflict_do_update(index_elements=["site_id"], set_={"amended_at": now()})
    if rows := [{"site_id": site_id, "amended_at": now()} for site_id in site_ids]:
        db.connection().execute(renewed, rows)


def account_id(db: Session, author: str) -> int | None:
    """The command line has none."""
    user = named(db, author)
    return user.id if user else None


def new_step(
    db: Session, collection: Collection, author: str, kind: StepKind, title: str = ""
) -> Step:
    step = Step(collection_id=collection.id, key=uuid.uuid4().hex, kind=kind, title=title)
    step.author, step.author_id = author, account_id(db, author)
    db.add(step)
    db.flush()
    return step


def record(
    db: Session,
    collection: Collection,
    changes: Iterable[Change],
    author: str,
    kind: StepKind = StepKind.DECISION,
    title: str = "",
) -> str | None:
    """Store changes as one step, and give its key. Long lists are committed in batches."""
    key = None
    for batch in batches(changes, BATCH):
        key = key or new_step(db, collection, author, kind, title).key
        shared = {"collection_id": collection.id, "step": key, "author": author}
        db.connection().execute(insert(Decision), [_row(change) | shared for change in batch])
        if len(batch) == BATCH:
            db.commit()
    return key


def _row(change: Change) -> dict[str, Any]:
    row = change._asdict()
    return row.pop("provenance")._asdict() | row
