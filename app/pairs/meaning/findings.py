"""What the sentence model found for each heading, kept in the collection's cache."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from app.collections.models import Collection
from app.files.cache import Cache
from app.pairs.association import score

# The pair-sources benchmark tries others.
SURE = 0.2
MOST_SURE = 8

_STATE = b"state"


class Found(NamedTuple):
    association: float
    likeness: float
    passages: int  # of those about the heading, how many have the word

    @property
    def score(self) -> float:
        return score(self.association, self.likeness)


class Findings(NamedTuple):
    """One heading's. Words go by their keys."""

    passages: list[int]  # those about it, the closest first
    words: dict[str, Found]  # that those passages favour, the best first
    likeness: dict[str, float]  # of the words that other sources offer
    other_senses: dict[str, str]  # of its record's words, each with a passage's use of it

    def surest(self, besides: Iterable[str]) -> dict[str, Found]:
        """The words that are paired without asking. `besides` are those of its record."""
        taken = set(besides)
        sure = [(key, one) for key, one in self.words.items() if one.score >= SURE]
        return dict([(key, one) for key, one in sure if key not in taken][:MOST_SURE])


NOTHING = Findings([], {}, {}, {})


class State(NamedTuple):
    stamp: str = ""  # of what the findings were made from
    offers: str = ""  # a digest of the other sources' words that were compared
    failure: str = ""  # why there are no findings


class FindingsFile:
    def __init__(self, collection: Collection) -> None:
        self._cache = Cache(collection.folder("cache") / "words-by-meaning.sqlite")

    @property
    def state(self) -> State:
        return State(*json.loads(self._cache.get([_STATE]).get(_STATE, b"[]")))

    def of_headings(self, heading_ids: Iterable[int]) -> dict[int, Findings]:
        if self.state.failure:
            return {}
        stored = self._cache.get([b"h%d" % heading for heading in heading_ids])
        return {int(key[1:]): _findings(*json.loads(value)) for key, value in stored.items()}

    def texts(self, passages: Sequence[int]) -> list[str]:
        return [text.decode() for text in self._cache.get([b"p%d" % p for p in passages]).values()]

    def save(self, state: State, findings: Mapping[int, Findings], texts: Sequence[str]) -> None:
        entries = {b"h%d" % heading: json.dumps(one).encode() for heading, one in findings.items()}
        entries |= {b"p%d" % row: text.encode(errors="replace") for row, text in enumerate(texts)}
        self._cache.put(entries | {_STATE: json.dumps(state).encode()})


def _findings(passages: list[int], words: dict, likeness: dict, other_senses: dict) -> Findings:
    found = {key: Found(*values) for key, values in words.items()}
    return Findings(passages, found, likeness, other_senses)
