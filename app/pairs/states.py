"""Reads and writes everything that the history covers, as plain states that it can keep."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import bindparam, delete, insert, select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.forced_vocabulary import want_words
from app.corpus.rules import Rules, rules_of, store_choices, store_rules, word_choices
from app.errors import InputError
from app.headings.editing import set_fields
from app.headings.models import Heading
from app.pairs.curated import load_edits
from app.pairs.fields import STANDARD_WEIGHTS, field_weights, store_weights
from app.pairs.models import Dismissal, PairEdit
from app.pairs.weights import ROUNDING, pinned_total


class Kind(StrEnum):
    PAIR = "pair"
    DISMISSAL = "dismissal"
    WORD = "word"
    FIELDS = "fields"
    RULES = "rules"
    HEADING = "heading"  # its key is the name of a field


class Target(NamedTuple):
    kind: str
    heading_id: int | None = None
    key: str = ""


State = dict[str, Any] | None
States = Mapping[Target, State]


def read_states(
    db: Session, collection: Collection, targets: Iterable[Target]
) -> dict[Target, State]:
    targets = list(targets)
    stored: dict[Target, State] = {}
    for kind in {target.kind for target in targets}:
        stored |= _READERS[kind](db, collection, [t for t in targets if t.kind == kind])
    return {target: stored.get(target) for target in targets}


def same_state(target: Target, present: States, earlier: States) -> bool:
    """Field weights that an earlier release kept lack the fields that have come since."""
    standard = STANDARD_WEIGHTS if target.kind == Kind.FIELDS else {}
    return standard | (present[target] or {}) == standard | (earlier[target] or {})


def write_states(db: Session, collection: Collection, states: States) -> None:
    for kind in {target.kind for target in states}:
        _WRITERS[kind](db, collection, {t: s for t, s in states.items() if t.kind == kind})


def _read_pairs(db: Session, collection: Collection, targets: list[Target]) -> States:
    keys = {target.key for target in targets}
    return {
        Target(Kind.PAIR, heading, key): vars(edit)
        for key, edits in load_edits(db, collection, keys).items()
        for heading, edit in edits.items()
    }


def _write_pairs(db: Session, collection: Collection, states: States) -> None:
    _replace_rows(db, collection, PairEdit.__table__, states)
    keys = {target.key for target in states}
    paired = {}
    for key, edits in load_edits(db, collection, keys).items():
        word = next(iter(edits.values())).word
        if (total := pinned_total(edits.values())) > 1 + ROUNDING:
            raise InputError(
                f"The weights set for “{word}” would add up to {total:.3g}, and 1 is all there is "
                "to share. Lower its weight under another heading first.",
                field="weight",
            )
        if not all(edit.blocked for edit in edits.values()):
            paired[key] = word
    want_words(db, collection, paired, no_longer=keys - paired.keys())


def _read_dismissals(db: Session, collection: Collection, targets: list[Target]) -> States:
    query = select(Dismissal).where(Dismissal.collection_id == collection.id)
    rows = db.scalars(query.where(Dismissal.key.in_({target.key for target in targets})))
    return {Target(Kind.DISMISSAL, row.heading_id, row.key): {"word": row.word} for row in rows}


def _replace_rows(db: Session, collection: Collection, table: Any, states: States) -> None:
    same = (table.c.heading_id == bindparam("heading"), table.c.key == bindparam("term"))
    db.execute(delete(table).where(*same), [{"heading": h, "term": key} for _, h, key in states])
    rows = [
        {"collection_id": collection.id, "heading_id": heading, "key": key, **state}
        for (_, heading, key), state in states.items()
        if state
    ]
    if rows:
        db.execute(insert(table), rows)


def _read_words(db: Session, collection: Collection, _targets: list[Target]) -> States:
    return {
        Target(Kind.WORD, key=key): {"word": word, "choice": choice}
        for key, (word, choice) in word_choices(db, collection).items()
    }


def _write_words(db: Session, collection: Collection, states: States) -> None:
    choices = {t.key: (s["word"], s["choice"]) if s else None for t, s in states.items()}
    store_choices(db, collection, choices)


def _read_headings(db: Session, _collection: Collection, targets: list[Target]) -> States:
    return {t: {"value": getattr(db.get_one(Heading, t.heading_id), t.key)} for t in targets}


def _write_heading(db: Session, collection: Collection, states: States) -> None:
    """A change is to the fields of one heading."""
    heading = db.get_one(Heading, next(iter(states)).heading_id)
    set_fields(db, collection, heading, {t.key: s["value"] for t, s in states.items() if s})


def _only(states: States) -> dict[str, Any]:
    return next(iter(states.values())) or {}


_READERS: dict[str, Callable[[Session, Collection, list[Target]], States]] = {
    Kind.PAIR: _read_pairs,
    Kind.DISMISSAL: _read_dismissals,
    Kind.WORD: _read_words,
    Kind.HEADING: _read_headings,
    Kind.FIELDS: lambda db, here, _: {Target(Kind.FIELDS): field_weights(db, here)},
    Kind.RULES: lambda db, here, _: {Target(Kind.RULES): asdict(rules_of(db, here))},
}
_WRITERS: dict[str, Callable[[Session, Collection, States], None]] = {
    Kind.PAIR: _write_pairs,
    Kind.DISMISSAL: lambda db, here, states: _replace_rows(db, here, Dismissal.__table__, states),
    Kind.WORD: _write_words,
    Kind.HEADING: _write_heading,
    Kind.FIELDS: lambda db, here, states: store_weights(db, here, _only(states)),
    Kind.RULES: lambda db, here, states: store_rules(db, here, Rules(**_only(states))),
}
