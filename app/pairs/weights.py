"""The rules by which one word is shared out among headings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

# Weights that were rounded for a spreadsheet may add up to a little over 1.
ROUNDING = 1e-3
_NOTHING = 1e-9


@dataclass(frozen=True)
class Edit:
    word: str
    added: bool = False  # it counts as much as the heading's strongest word
    weight: float | None = None  # pinned
    blocked: bool = False
    credit: str = ""  # who made it, and where

    @property
    def is_empty(self) -> bool:
        return not self.added and self.weight is None and not self.blocked


def pinned_total(edits: Iterable[Edit]) -> float:
    return sum(edit.weight or 0 for edit in edits if not edit.blocked)


def split(strengths: Mapping[int, float], edits: Mapping[int, Edit]) -> dict[int, float]:
    """A word's weights by heading. Pinned ones stand, and the others fill what is left."""
    pinned = {
        heading: edit.weight
        for heading, edit in edits.items()
        if edit.weight is not None and heading in strengths
    }
    taken = sum(pinned.values())
    free = sum(strength for heading, strength in strengths.items() if heading not in pinned)
    rest = 1 - taken if taken < 1 - _NOTHING else 0
    return {
        heading: pinned[heading] / max(taken, 1) if heading in pinned else rest * strength / free
        for heading, strength in strengths.items()
    }


def share_of_none(weights: Iterable[float]) -> float:
    rest = 1 - sum(weights)
    return rest if rest > _NOTHING else 0.0
