"""How good the suggestions are, judged on catalogued sites whose decisions were held back."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from app.cataloguing.scoring.learning import Examples, Lesson

FOLDS = 5
LEAST_SITES = 5
MOST_SITES = 400
LEAST_TO_CALIBRATE = 20
LARGEST_GAP = 0.1
BANDS = (0.1, 0.3, 0.5, 0.7, 0.9, 1.0)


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


def cross_validate(examples: Examples) -> Quality | None:
    chosen = np.random.default_rng(0).permutation(examples.catalogued)[:MOST_SITES]
    if len(chosen) < LEAST_SITES:
        return None
    truth = examples.accepted[chosen]
    learnt, most_used = np.zeros(truth.shape), np.zeros(truth.shape)
    for fold in range(FOLDS):
        held_back = chosen[fold::FOLDS]
        shown = np.setdiff1d(chosen, held_back)
        alike = examples.alike[np.ix_(held_back, shown)]
        learnt[fold::FOLDS] = Lesson(examples[shown]).scores(examples.clues[held_back], alike)
        most_used[fold::FOLDS] = examples.accepted[shown].sum(axis=0)
    rankings = (learnt, examples.clues.first[chosen], most_used)
    learnt_marks, first_marks, most_used_marks = (marks(one, truth) for one in rankings)
    return Quality(len(chosen), learnt_marks, first_marks, most_used_marks, _bands(learnt, truth))


def marks(scores: np.ndarray, truth: np.ndarray) -> Marks:
    """Every site must have a right heading."""
    hits = np.take_along_axis(truth, np.argsort(-scores, axis=1, kind="stable")[:, :5], axis=1)
    gains, right = 1 / np.log2(np.arange(hits.shape[1]) + 2), truth.sum(axis=1)
    ndcg = hits @ gains / gains.cumsum()[np.minimum(right, len(gains)) - 1]
    return Marks(float(hits[:, 0].mean()), float(hits.sum() / right.sum()), float(ndcg.mean()))


def _bands(scores: np.ndarray, truth: np.ndarray) -> list[Band]:
    bands = []
    for low, high in pairwise(BANDS):
        if count := int((inside := (scores > low) & (scores <= high)).sum()):
            promised, right = float(scores[inside].mean()), float(truth[inside].mean())
            bands.append(Band(low, high, count, promised, right))
    return bands
