"""Merging one heading into another, and parting them again."""

from dataclasses import asdict, replace
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.cataloguing.merging import merge_decisions, unmerge_decisions
from app.cataloguing.models import Decision
from app.collections.models import Collection
from app.collections.store import take_turn, touch
from app.db import now
from app.errors import InputError
from app.heading_list.amendments import amend, take_back
from app.heading_list.removing import restore, withdraw
from app.heading_list.rows import move, move_again
from app.headings.history import ListStep, check_present
from app.headings.labels import SUBDIVIDER, distinct, label_key
from app.headings.merging import with_wording_of
from app.headings.models import Heading, MergedHeading
from app.headings.record import RELATIONS, HeadingRecord
from app.history.log import log_change
from app.history.models import Change
from app.pairs.curated import load_edits
from app.pairs.derivation import derive
from app.pairs.models import Derivation, PairEdit
from app.pairs.states import Kind, Target, read_states, write_states
from app.pairs.terms import reading_analyser
from app.pairs.weights import Edit

Memo = dict[str, Any]  # what a merge did, as JSON

_NOT_MOVED = [table.__tablename__ for table in (Decision, PairEdit, Derivation)]


def merge_headings(
    db: Session, collection: Collection, kept: Heading, other: Heading, author: str
) -> Change:
    if kept.id == other.id:
        raise InputError("Choose two different headings.", field="label")
    take_turn(db, collection)
    check_present(db, collection, [kept.id, other.id])
    db.refresh(kept)
    db.refresh(other)
    summary = f"Merged {other.label} into {kept.label}"
    step = merge_step(db, collection, kept, other, as_variant=True)
    kept.edited_by, kept.edited_at = author, now()
    return log_change(db, collection, summary, [step], author)


def merge_step(
    db: Session, collection: Collection, kept: Heading, other: Heading, as_variant: bool
) -> dict[str, Any]:
    """Merges, and gives the history's step. `as_variant` keeps the other's label as a variant."""
    other_id, edits = other.id, _pooled_edits(db, collection, kept, other)
    aliases = distinct([*kept.aliases, *other.aliases, other.label, other.uri or ""])
    memo: Memo = {
        "kept": kept.id,
        "as_variant": as_variant,
        "decisions": merge_decisions(db, kept, other),
        "moved": move(db, other_id, kept.id, leaving=_NOT_MOVED),
        "fields": amend(kept, _pooled(kept, other, as_variant).values() | {"aliases": aliases}),
    }
    if other.edited_at and not kept.edited_at:
        kept.edited_by, kept.edited_at = other.edited_by, other.edited_at
    memo["rows"] = withdraw(db, collection, [other_id])[other_id]
    before = read_states(db, collection, edits)
    memo["edits"] = {target.key: [before[target], state] for target, state in edits.items()}
    write_states(db, collection, edits)
    db.add(MergedHeading(collection_id=collection.id, former_id=other_id, heading_id=kept.id))
    touch(db, collection, "pairs")
    return {"kind": ListStep.MERGED, "heading_id": other_id, "before": memo}


def unmerge(db: Session, collection: Collection, other_id: int, memo: Memo) -> None:
    """What has been added to the kept heading since stays with it."""
    check_present(db, collection, [memo["kept"]])
    kept = db.get_one(Heading, memo["kept"], populate_existing=True)
    take_back(kept, memo["fields"])
    db.execute(delete(MergedHeading).filter_by(former_id=other_id))
    restore(db, collection, [memo["rows"]])
    move_again(db, memo["moved"], kept.id, other_id)
    unmerge_decisions(db, memo["decisions"], db.get_one(Heading, other_id))
    edits = {Target(Kind.PAIR, kept.id, key): both for key, both in memo["edits"].items()}
    present = read_states(db, collection, edits)
    untouched = {t: before for t, (before, after) in edits.items() if present[t] == after}
    write_states(db, collection, untouched)
    touch(db, collection, "pairs")


def _pooled(kept: Heading, other: Heading, as_variant: bool) -> HeadingRecord:
    lists = other.as_record().lists()
    # As a variant, "Prisons--Chad" would pair "Chad" with Prisons.
    if as_variant and other.key != kept.key and not other.key.startswith(kept.key + SUBDIVIDER):
        lists["variants"].insert(0, other.label)
    for name in ("variants", *RELATIONS):
        selves = {kept.key} if name == "variants" else {kept.key, other.key}
        lists[name] = [term for term in lists[name] if label_key(term) not in selves]
    return with_wording_of(kept.as_record(), lists, other.description)


def _pooled_edits(
    db: Session, collection: Collection, kept: Heading, other: Heading
) -> dict[Target, dict[str, Any]]:
    """The kept heading's edits to the words that were edited under the other."""
    keys = db.scalars(select(PairEdit.key).filter_by(heading_id=other.id)).all()
    counts = derive(kept, reading_analyser(collection)) if keys else {}
    in_record = {key for terms in counts.values() for key in terms}
    pooled = {}
    for key, edits in load_edits(db, collection, keys).items():
        ours, theirs = edits.get(kept.id), edits[other.id]
        # A word is often blocked under one heading just because it is the other's.
        if not (theirs.blocked and (ours or key in in_record)):
            pooled[Target(Kind.PAIR, kept.id, key)] = asdict(_pooled_edit(ours, theirs))
    return pooled


def _pooled_edit(ours: Edit | None, theirs: Edit) -> Edit:
    """Where one heading had the word and the other had blocked it, it is had."""
    if ours is None or ours.blocked:
        return theirs
    pins = [edit.weight for edit in (ours, theirs) if edit.weight is not None]
    weight = min(sum(pins), 1) if pins else None
    return replace(ours, added=ours.added or theirs.added, weight=weight)
