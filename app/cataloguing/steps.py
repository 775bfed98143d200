"""Undoing, and the named batches that one undo takes back."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Select, delete, func, select
from sqlalchemy.orm import Session, aliased

from app.cataloguing.decisions import (
    Change,
    Provenance,
    accepted_order,
    account_id,
    latest,
    note_amended,
    put_in_order,
    record,
)
from app.cataloguing.models import Decision, Origin, Step, StepKind, Verdict
from app.cataloguing.outsiders import adopt_outsiders
from app.collections.models import Collection
from app.collections.store import take_turn
from app.errors import ConflictError
from app.headings.models import Heading
from app.plurals import counted

BATCHES_LISTED = 10


class Undoable(NamedTuple):
    key: str
    told: str  # to follow "Take back": "your decision on “Bees”"
    is_batch: bool
    made_at: datetime


class Undone(NamedTuple):
    site_ids: list[int]
    message: str


class Batch(NamedTuple):
    key: str | None  # none if there was nothing to accept
    accepted: int
    left: int  # as they were, since someone had decided on them


def accept_many(
    db: Session,
    collection: Collection,
    offers: Iterable[tuple[int, int, Provenance]],
    author: str,
    title: str,
) -> Batch:
    """Accept, unchecked, each (site id, heading id, provenance) that nobody has spoken on."""
    take_turn(db, collection)
    adopt_outsiders(db, collection)
    wanted = {(site_id, heading_id): source for site_id, heading_id, source in offers}
    spoken = spoken_on(db, collection)
    highest = select(func.max(Decision.position)).filter_by(collection_id=collection.id)
    first = (db.scalar(highest) or 0) + 1
    changes = [
        Change(*pair, Verdict.ACCEPTED, position, source._replace(origin=Origin.BULK))
        for position, (pair, source) in enumerate(wanted.items(), first)
        if pair not in spoken
    ]
    key = record(db, collection, changes, author, StepKind.BULK, title)
    return Batch(key, len(changes), len(wanted) - len(changes))


def spoken_on(db: Session, collection: Collection) -> set[tuple[int, int]]:
    """Each site and heading with a decision. One that was removed counts, and one undone not."""
    pairs = select(Decision.site_id, Decision.heading_id).filter_by(collection_id=collection.id)
    return {(site_id, heading_id) for site_id, heading_id in db.execute(pairs)}


def _steps_of(db: Session, collection: Collection, author: str) -> Select[Step]:
    """The newest first. A step whose sites or headings have all been removed is left out."""
    hers = select(Step).filter_by(collection_id=collection.id, author=author)
    hers = hers.filter_by(author_id=account_id(db, author))
    has_decisions = select(Decision.id).where(Decision.step == Step.key).exists()
    return hers.where((Step.kind == StepKind.ORDER) | has_decisions).order_by(Step.id.desc())


def last_step(db: Session, collection: Collection, author: str) -> Undoable | None:
    step = db.scalar(_steps_of(db, collection, author).limit(1))
    return _undoable(db, step) if step else None


def batches_of(db: Session, collection: Collection, author: str, kind: StepKind) -> list[Undoable]:
    """Her latest imports or bulk acceptances, each of which can be undone whatever came after."""
    query = _steps_of(db, collection, author).where(Step.kind == kind).limit(BATCHES_LISTED)
    return [_undoable(db, step) for step in db.scalars(query).all()]


def _undoable(db: Session, step: Step) -> Undoable:
    counts = func.count(), func.count(Decision.site_id.distinct()), func.min(Heading.label)
    size = select(*counts).join_from(Decision, Heading).where(Decision.step == step.key)
    decisions, sites, label = db.execute(size).one()
    if step.title:
        told = f"“{step.title}”: {counted(decisions, 'decision')} on {counted(sites, 'site')}"
    elif decisions == 1:
        told = f"your decision on “{label}”"
    else:
        told = "your change to the order of the headings"
    return Undoable(step.key, told, bool(step.title), step.made_at)


def undo(db: Session, collection: Collection, key: str, author: str) -> Undone:
    """Take back one of the author's steps. What anyone has decided since then stays."""
    take_turn(db, collection)
    step = db.scalar(_steps_of(db, collection, author).where(Step.key == key))
    if step is None:
        raise ConflictError("That has already been undone, or was not your doing.")
    told = _undoable(db, step).told
    if step.site_id and step.orders:
        site_ids = [step.site_id]
        message = f"Took back {told}."
        if not _restore_order(db, collection, step.site_id, **step.orders):
            message = "Someone has changed the order since you did, so it stays as it is."
    else:
        message = f"Took back {told}.{_what_stays(db, collection, key)}"
        removed = delete(Decision).filter_by(step=key).returning(Decision.site_id)
        site_ids = sorted(set(db.scalars(removed)))
        note_amended(db, site_ids)
    db.delete(step)
    db.flush()
    return Undone(site_ids, message)


def _restore_order(
    db: Session, collection: Collection, site_id: int, before: list[int], after: list[int]
) -> bool:
    held = accepted_order(db, collection, site_id)
    if [one for one in held if one in after] != [one for one in after if one in held]:
        return False
    earlier = (one for one in before if one in held)
    put_in_order(db, collection, site_id, [next(earlier) if one in after else one for one in held])
    return True


def _what_stays(db: Session, collection: Collection, key: str) -> str:
    undone = aliased(Decision)
    same = (undone.site_id == Decision.site_id) & (undone.heading_id == Decision.heading_id)
    query = select(Decision, Heading.label).join(Heading).join(undone, same)
    later = db.execute(query.where(*latest(collection), undone.step == key, Decision.step != key))
    match [row for row in later if row[0].verdict != Verdict.CLEARED]:
        case []:
            return ""
        case [(decision, label)]:
            return f" “{label}” stays {decision.verdict}, as {decision.author} decided since."
        case several:
            return f" {len(several):,} headings stay as they have been decided since."
