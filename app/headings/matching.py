"""Finding the heading that a string or a URI means, in a collection or in the authority file."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import StrEnum
from typing import Generic, Protocol, TypeVar

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.headings.identifiers import canonical_uri
from app.headings.labels import clean_label, label_key, search_key, shortenings, word_openings
from app.headings.models import Heading
from app.headings.record import MAX_LABEL_LENGTH, HeadingRecord
from app.headings.store import all_headings

LEAST_LIKENESS = 0.88

Found = TypeVar("Found", Heading, HeadingRecord)


class Fit(StrEnum):
    """How a string fits a heading, from best to worst."""

    EXACT = "exact"  # but for spacing, full stops and case
    PUNCTUATION = "punctuation"  # or accents
    VARIANT = "variant"
    SHORTENED = "shortened"  # once subdivisions are dropped
    SPELLING = "spelling"

    @property
    def rank(self) -> int:
        return list(Fit).index(self)


@dataclass(frozen=True)
class Match(Generic[Found]):
    heading: Found
    fit: Fit


class Index(Protocol[Found]):
    """Headings by URI, and by the `search_key` of a label or variant."""

    def with_uri(self, uri: str) -> Found | None: ...

    def with_key(self, key: str) -> list[Found]: ...

    def opening_like(self, key: str) -> list[tuple[str, Found]]: ...


def matches(index: Index[Found], text: str) -> list[Match[Found]]:
    """The headings that fit in the best way that any does, the likeliest first."""
    if uri := canonical_uri(text):
        found = index.with_uri(uri)
        return [Match(found, Fit.EXACT)] if found else []
    label = clean_label(text)
    if len(label) > MAX_LABEL_LENGTH:
        return []
    if whole := _best_named(index, label):
        return whole
    for shorter in shortenings(label):
        if named := _best_named(index, shorter):
            return [Match(match.heading, Fit.SHORTENED) for match in named]
    return _spelt_alike(index, search_key(label))


def _best_named(index: Index[Found], label: str) -> list[Match[Found]]:
    named = [
        Match(heading, _fit(heading.label, label))
        for heading in index.with_key(search_key(label))
        if not heading.subdivision
    ]
    # LC often withdraws a heading and keeps its label as a variant of the one in force.
    named.sort(key=lambda m: (m.heading.deprecated, m.fit.rank, m.heading.label != label))
    return [
        match
        for match in named
        if (match.fit, match.heading.deprecated) == (named[0].fit, named[0].heading.deprecated)
    ]


def _fit(label: str, text: str) -> Fit:
    if label_key(label) == label_key(text):
        return Fit.EXACT
    return Fit.PUNCTUATION if search_key(label) == search_key(text) else Fit.VARIANT


def _spelt_alike(index: Index[Found], key: str) -> list[Match[Found]]:
    scored = [
        (SequenceMatcher(None, key, term).ratio(), one) for term, one in index.opening_like(key)
    ]
    scored.sort(key=lambda pair: -pair[0])
    alike = {one.label: one for likeness, one in scored if likeness >= LEAST_LIKENESS}
    return [Match(heading, Fit.SPELLING) for heading in alike.values() if not heading.subdivision]


class HeadingIndex:
    """A collection's headings, read once, for matching many strings."""

    def __init__(self, headings: Iterable[Heading]) -> None:
        self._by_uri: dict[str, Heading] = {}
        self._by_key: dict[str, list[Heading]] = {}
        self._by_openings: dict[tuple[str, ...], list[tuple[str, Heading]]] = {}
        for heading in headings:
            if heading.uri:
                self._by_uri[heading.uri] = heading
            keys = set(map(search_key, [heading.label, *heading.variants]))
            for alias in heading.aliases:
                if uri := canonical_uri(alias):
                    self._by_uri.setdefault(uri, heading)
                # "Prisons--Chad" is left to be shortened, so that its subdivision is noticed.
                elif keys.isdisjoint(map(search_key, shortenings(alias))):
                    keys.add(search_key(alias))
            for key in keys:
                self._by_key.setdefault(key, []).append(heading)
                self._by_openings.setdefault(word_openings(key), []).append((key, heading))

    @classmethod
    def of(cls, db: Session, collection: Collection) -> "HeadingIndex":
        return cls(all_headings(db, collection))

    def match(self, text: str, uri: str | None = None) -> Match[Heading] | None:
        """The one heading that a catalogued string means: by URI, label, variant or main heading.

        None where there is none, or several that fit equally. A similar spelling is no match.
        """
        found = (matches(self, uri) if uri and canonical_uri(uri) else []) or matches(self, text)
        if len(found) > 1:
            found = [match for match in found if match.heading.label == clean_label(text)]
        return found[0] if len(found) == 1 and found[0].fit != Fit.SPELLING else None

    def with_uri(self, uri: str) -> Heading | None:
        return self._by_uri.get(uri)

    def with_key(self, key: str) -> list[Heading]:
        return self._by_key.get(key, [])

    def opening_like(self, key: str) -> list[tuple[str, Heading]]:
        return self._by_openings.get(word_openings(key), [])[:20]
