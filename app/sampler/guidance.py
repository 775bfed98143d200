"""A librarian's edits to topics, and how an earlier model's indices map to today's."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

Pairs = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Guidance:
    """Words and labels are column indices of the counts and pairs; topics are public numbers.

    An edit to a topic that no longer exists does nothing.
    """

    keep_out: Pairs = ()  # (word, topic)
    pull_in: Pairs = ()  # (word, topic)
    merge: Pairs = ()  # (surviving topic, absorbed topic)
    protect: tuple[int, ...] = ()  # topics that the sampler may neither merge nor split
    homes: Pairs = ()  # (label, topic): this topic is now the label's home

    def then(self, later: "Guidance") -> "Guidance":
        """Both sets of edits. Where they disagree about a word, the later one holds."""
        keep_out = set(self.keep_out) - set(later.pull_in) | set(later.keep_out)
        pull_in = (set(self.pull_in) | set(later.pull_in)) - keep_out
        return Guidance(
            keep_out=tuple(sorted(keep_out)),
            pull_in=tuple(sorted(pull_in)),
            merge=tuple(dict.fromkeys((*self.merge, *later.merge))),
            protect=tuple(sorted({*self.protect, *later.protect})),
            homes=tuple(dict((*self.homes, *later.homes)).items()),
        )

    def survivor(self, topic: int) -> int:
        """The topic that holds this one's words once every merge is done."""
        merged_into: dict[int, int] = {}

        def follow(number: int) -> int:
            while number in merged_into:
                number = merged_into[number]
            return number

        for surviving, absorbed in self.merge:
            if follow(surviving) != follow(absorbed):
                merged_into[follow(absorbed)] = follow(surviving)
        return follow(topic)

    def touched(self) -> set[int]:
        """Every topic that an edit names. The sampler's own moves leave these alone."""
        edited = {topic for _, topic in (*self.keep_out, *self.pull_in, *self.homes)}
        return edited | {surviving for surviving, _ in self.merge} | set(self.protect)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {f"guidance_{name}": np.array(edits, np.int64) for name, edits in vars(self).items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Guidance":
        def pairs(name: str) -> Pairs:
            return tuple((first, second) for first, second in arrays[f"guidance_{name}"].tolist())

        protect = tuple(arrays["guidance_protect"].tolist())
        return cls(pairs("keep_out"), pairs("pull_in"), pairs("merge"), protect, pairs("homes"))


@dataclass(frozen=True, eq=False)
class Renumbering:
    """For each of today's documents, words and labels: its earlier index, or -1 if it is new.

    None means that the indices are as they were, with anything new at the end.
    """

    documents: np.ndarray | None = None
    words: np.ndarray | None = None
    labels: np.ndarray | None = None
