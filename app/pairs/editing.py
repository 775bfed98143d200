"""What a librarian can do to a heading's words. Each call is one change in the history."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.corpus import Corpus
from app.corpus.rules import is_stopped, word_choices
from app.errors import InputError
from app.files.tables import read_number
from app.headings.models import Heading
from app.history.models import Change
from app.pairs.curated import curated_pairs
from app.pairs.fields import checked_weights, field_weights
from app.pairs.history import Editor, make_change
from app.pairs.meaning.pairing import amended_pairs
from app.pairs.states import Kind, State, Target
from app.pairs.terms import Term, quoted, read_terms
from app.pairs.weights import Edit


def read_weight(text: str) -> float:
    """`0.4`, `0,4` or `40%`."""
    number = read_number(text)
    if number is None:
        raise InputError("Give a weight from 0 to 1, such as 0.4.", field="weight")
    return _checked(number / 100 if text.strip().endswith("%") else number)


def _checked(weight: float) -> float:
    if not 0 <= weight <= 1:
        raise InputError("A weight lies between 0 and 1, such as 0.4 or 40%.", field="weight")
    return weight


def add_words(
    db: Session,
    collection: Collection,
    heading: Heading,
    words: Iterable[str],
    editor: Editor,
    weight: float | None = None,
) -> Change:
    """Without a weight, each counts as much as the heading's strongest word, or stays pinned."""
    terms = read_terms(collection, words)
    _refuse_stop_words(db, collection, terms)
    summary = f"Added {quoted(terms)} to {heading.label}"
    values: dict[str, Any] = {"added": True, "blocked": False}
    if weight is not None:
        summary += f", with weight {weight:.3g}"
        values["weight"] = _checked(weight)
    return _edit(db, collection, heading, terms, editor, summary, values)


def set_weight(
    db: Session,
    collection: Collection,
    heading: Heading,
    words: Iterable[str],
    editor: Editor,
    weight: float | None,
) -> Change:
    """Pins a weight or, with None, lets it follow the records again."""
    terms = read_terms(collection, words)
    if weight is None:
        summary = f"Reset the weight of {quoted(terms)} under {heading.label}"
        return _edit(db, collection, heading, terms, editor, summary, {"weight": None})
    summary = f"Set {quoted(terms)} to {weight:.3g} under {heading.label}"
    values = {"weight": _checked(weight), "blocked": False}
    return _edit(db, collection, heading, terms, editor, summary, values)


def block_words(
    db: Session, collection: Collection, heading: Heading, words: Iterable[str], editor: Editor
) -> Change:
    terms = read_terms(collection, words)
    summary = f"Blocked {quoted(terms)} for {heading.label}"
    return _edit(db, collection, heading, terms, editor, summary, {"blocked": True})


def block_everywhere(
    db: Session, collection: Collection, corpus: Corpus, words: Iterable[str], editor: Editor
) -> Change:
    """Unlike a stop word, the word is still modelled. It just guides no topic."""
    terms = read_terms(collection, words)
    curated = curated_pairs(db, collection, corpus, [term.key for term in terms])
    by_meaning = amended_pairs(db, collection, curated).found
    alterations = {
        Target(Kind.PAIR, heading, term.key): partial(_altered, term, editor, {"blocked": True})
        for term in terms
        for heading in [*curated.claims(term.key), *by_meaning.get(term.key, ())]
    }
    if not alterations:
        raise InputError(f"No heading has {quoted(terms)}.", field="words")
    summary = f"Blocked {quoted(terms)} for every heading"
    return make_change(db, collection, editor, summary, alterations)


def unblock_words(
    db: Session, collection: Collection, heading: Heading, words: Iterable[str], editor: Editor
) -> Change:
    terms = read_terms(collection, words)
    summary = f"Unblocked {quoted(terms)} for {heading.label}"
    return _edit(db, collection, heading, terms, editor, summary, {"blocked": False})


def reset_words(
    db: Session, collection: Collection, heading: Heading, words: Iterable[str], editor: Editor
) -> Change:
    """Takes away every edit, which leaves what the record gives, if anything."""
    terms = read_terms(collection, words)
    summary = f"Cleared the edits to {quoted(terms)} under {heading.label}"
    values = {"added": False, "weight": None, "blocked": False}
    return _edit(db, collection, heading, terms, editor, summary, values)


def set_field_weights(
    db: Session, collection: Collection, weights: Mapping[str, float], editor: Editor
) -> Change:
    state = checked_weights(field_weights(db, collection) | dict(weights))
    summary = "Changed how much the fields of a record count"
    return make_change(db, collection, editor, summary, {Target(Kind.FIELDS): state})


def _edit(
    db: Session,
    collection: Collection,
    heading: Heading,
    terms: Sequence[Term],
    editor: Editor,
    summary: str,
    values: Mapping[str, Any],
) -> Change:
    alterations = {
        Target(Kind.PAIR, heading.id, term.key): partial(_altered, term, editor, values)
        for term in terms
    }
    return make_change(db, collection, editor, summary, alterations)


def _altered(term: Term, editor: Editor, values: Mapping[str, Any], state: State) -> State:
    edit = replace(Edit(**state) if state else Edit(term.word), credit=editor.credit, **values)
    return None if edit.is_empty else asdict(edit)


def _refuse_stop_words(db: Session, collection: Collection, terms: Sequence[Term]) -> None:
    choices = word_choices(db, collection)
    for key, word in terms:
        if is_stopped(key, choices, collection.language):
            raise InputError(
                f"“{word}” is a stop word, so it is not used. "
                "To add it, first choose “Keep this word” on its page under Words.",
                field="words",
            )
