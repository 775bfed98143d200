"""How good the suggestions are, judged on decided sites whose decisions were held back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np

from app.suggest.ranker import Example, Ranker
from app.suggest.shortlist import Shortlist
from app.suggest.sources.neighbours import LEARNT

FOLDS = 5
LEAST_SITES = 5
LEAST_TO_CALIBRATE = 20
LARGEST_GAP = 0.1
BANDS = (0.1, 0.3, 0.5, 0.7, 0.9, 1.0)

_GAINS = 1 / np.log2(np.arange(5) + 2)


class Case(NamedTuple):
    """A decided site. If all was rejected on it, no suggestion is right."""

    shortlist: Shortlist
    example: Example
    accepted: int  # headings, whether or not they are among its candidates
    most_used: list[bool]  # whether it has each of the five headings that other sites use most


class Marks(NamedTuple):
    first_is_right: float  # precision at 1
    found_in_five: float  # recall at 5
    ndcg: float  # at 5


class Band(NamedTuple):
    """The held-back suggestions whose scores lay in one range."""

    low: float
    high: float
    suggestions: int
    promised: float  # their mean score
    right: float


@dataclass(frozen=True)
class Quality:
    sites: int
    learnt: Marks
    without_decisions: Marks
    most_used: Marks  # the same headings for every site
    bands: list[Band]

    @property
    def gap(self) -> float:
        """Between what the scores promised and what was right: the expected calibration error."""
        total = sum(band.suggestions for band in self.bands)
        gaps = (band.suggestions * abs(band.promised - band.right) for band in self.bands)
        return sum(gaps) / total if total else 1.0

    @property
    def is_calibrated(self) -> bool:
        return self.sites >= LEAST_TO_CALIBRATE and self.gap <= LARGEST_GAP

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        others = {
            name: Marks(*stored[name]) for name in ("learnt", "without_decisions", "most_used")
        }
        return cls(sites=stored["sites"], bands=[Band(*band) for band in stored["bands"]], **others)


def cross_validate(cases: Sequence[Case], prior: Ranker) -> Quality | None:
    if len(cases) < LEAST_SITES:
        return None
    learnt: list[list[tuple[bool, float]]] = [[] for _ in cases]
    for fold in range(FOLDS):
        shown = [case.example for row, case in enumerate(cases) if row % FOLDS != fold]
        ranker = prior.fitted(shown)
        learnt[fold::FOLDS] = [outcomes(case, ranker) for case in cases[fold::FOLDS]]
    is_read = [name.partition(",")[0] not in LEARNT for name in prior.names]
    unaided = replace(prior, weights=prior.weights * is_read)
    rankings = (learnt, [outcomes(case, unaided) for case in cases])
    hits = [[[right for right, _ in one] for one in ranking] for ranking in rankings]
    with_decisions, without, most_used = (
        marks(one, [case.accepted for case in cases])
        for one in (*hits, [case.most_used for case in cases])
    )
    bands = _bands([pair for one in learnt for pair in one])
    return Quality(len(cases), with_decisions, without, most_used, bands)


def outcomes(
    case: Case, ranker: Ranker, limit: int = 10, least: float | None = None
) -> list[tuple[bool, float]]:
    """Whether each suggestion is right, with its chance."""
    ranked = case.shortlist.ranked(case.shortlist.chances(ranker, least), limit)
    return [(bool(case.example.right[row]), chance) for row, chance in ranked]


def marks(hits: Sequence[Sequence[bool]], accepted: Sequence[int]) -> Marks:
    """From each site's ranking, and its number of right headings."""
    top = np.array([[*one, *[False] * 5][:5] for one in hits], float)
    ideal = _GAINS.cumsum()[np.clip(accepted, 1, 5) - 1]
    recall = top.sum() / max(sum(accepted), 1)
    return Marks(float(top[:, 0].mean()), float(recall), float((top @ _GAINS / ideal).mean()))


def _bands(suggested: list[tuple[bool, float]]) -> list[Band]:
    right, scores = np.array(suggested, float).reshape(-1, 2).T
    bands = []
    for low, high in pairwise(BANDS):
        if count := int((inside := (scores > low) & (scores <= high)).sum()):
            promised = float(scores[inside].mean())
            bands.append(Band(low, high, count, promised, float(right[inside].mean())))
    return bands
