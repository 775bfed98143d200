"""A heading as a query: its names, its weighted terms and its vector."""

from collections.abc import Collection as Several
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from app.corpus.heading_text import label_parts
from app.suggest.terms import phrase_of, terms_of
from app.vocabulary.natural_order import spoken, without_qualifiers

MOST_VARIANTS = 12


class Concept(NamedTuple):
    """A heading that can be suggested."""

    id: int | None  # None unless it is on the collection's list
    label: str
    uri: str | None

    @property
    def in_collection(self) -> bool:
        return self.id is not None

    @property
    def key(self) -> int | str | None:
        """By which a rejection names it."""
        return self.id or self.uri


class Weighted(NamedTuple):
    terms: np.ndarray
    weights: np.ndarray


@dataclass(frozen=True, eq=False, slots=True)
class Query:
    concept: Concept
    names: list[np.ndarray]  # the terms of its label, and then of each variant
    phrases: list[int]  # a hash of each name
    words: Weighted  # all that describes it, before idf
    prior: float
    breadth: float = 0.0  # the share of the list's other labels that contain its own


def query_for(
    concept: Concept,
    language: str,
    prior: float,
    variants: Sequence[str] = (),
    describing: Iterable[str] = (),
    weights: Mapping[str, float] | None = None,
    blocked: Several[int] = (),
    breadth: float = 0.0,
) -> Query:
    """`weights` are those of words that a librarian has paired with it."""

    def terms(text: str) -> np.ndarray:
        found = terms_of(text, language)
        if blocked:
            found = found.reshape(-1, 2)[
                [one not in blocked for one in found[::2].tolist()]
            ].ravel()
        return found

    others = [" ".join(label_parts(one, own=False)) for one in variants[:MOST_VARIANTS]]
    names = [terms(one) for one in (name_of(concept.label), *others)]
    counts: dict[int, float] = {}
    for term in terms(" ".join([concept.label, *others, *describing])).tolist():
        counts[term] = counts.get(term, 0) + 1
    strongest = max(counts.values(), default=1)
    for word, weight in (weights or {}).items():
        counts |= dict.fromkeys(terms_of(word, language).tolist(), weight * strongest)
    words = Weighted(np.array(list(counts), np.int32), np.log1p(list(counts.values()), dtype="f"))
    return Query(
        concept, names, [phrase_of(one) for one in names if len(one)], words, prior, breadth
    )


def name_of(label: str) -> str:
    """What a text would say: "Canadian Art" for "Art, Canadian", and no qualifier."""
    return spoken(without_qualifiers(label))
