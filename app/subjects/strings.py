"""The subdivisions that follow a heading."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from app.headings.labels import SUBDIVIDER, label_key

TOPIC, PERIOD, PLACE, FORM = "x", "y", "z", "v"
CODE_NAMES = {TOPIC: "topic", PLACE: "place", PERIOD: "period", FORM: "form"}


class Subdivision(NamedTuple):
    code: str
    text: str
    settled: bool = True  # otherwise the code is a guess, which waits for a cataloguer


# The subdivisions of one field. The bare heading has none.
Chain = tuple[Subdivision, ...]


def subject_string(label: str, chain: Chain) -> str:
    return SUBDIVIDER.join([label, *(part.text for part in chain)])


def chain_key(chain: Chain) -> tuple[str, ...]:
    return tuple(label_key(part.text) for part in chain)


def each_field(chains: Sequence[Chain]) -> list[Chain]:
    """A heading that has no subdivisions still gives one field."""
    return list(chains) or [()]


def distinct_chains(chains: Iterable[Chain]) -> list[Chain]:
    """As they are stored: each once, and none where there is only the bare heading."""
    found: dict[tuple[str, ...], Chain] = {}
    for chain in chains:
        found.setdefault(chain_key(chain), chain)
    return list(found.values()) if any(found) else []


def covers(chains: Sequence[Chain], others: Sequence[Chain]) -> bool:
    """Whether each of the others is among the chains, perhaps with more subdivisions."""
    keys = [set(chain_key(chain)) for chain in each_field(chains)]
    return all(any(set(chain_key(other)) <= key for key in keys) for other in others)


def places_in(terms: Iterable[Sequence[Any]]) -> list[str]:
    """Each run of $z, among subdivisions or subfields, as one place: "Michigan--Detroit"."""
    runs = groupby(terms, lambda term: term[0] == PLACE)
    return [SUBDIVIDER.join(term[1] for term in run) for is_place, run in runs if is_place]
