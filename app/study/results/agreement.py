"""How far participants agree with each other. A unit is all the answers to one question."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

Choice = frozenset[int]


class Agreement(NamedTuple):
    alpha: float | None  # Krippendorff's, with the MASI distance
    f_between_participants: float | None


def agreement(units: Sequence[Sequence[Choice]]) -> Agreement:
    units = [unit for unit in units if len(unit) > 1]
    if not units:
        return Agreement(None, None)
    choices = list(dict.fromkeys(choice for unit in units for choice in unit))
    counts = _counts(units, choices)
    shared = _shared_topics(choices)
    return Agreement(_alpha(counts, masi_distances(shared)), _mean_f(counts, shared))


class RatingAgreement(NamedTuple):
    alpha: float | None  # Krippendorff's, for ordinal data
    same_rating: float | None  # the share of pairs of people who gave the same


def rating_agreement(units: Sequence[Sequence[str]], scale: Sequence[str]) -> RatingAgreement:
    """On a scale of two, the ordinal alpha is the nominal one."""
    units = [unit for unit in units if len(unit) > 1]
    if not units:
        return RatingAgreement(None, None)
    counts = _counts(units, scale)
    totals, raters = counts.sum(axis=0), counts.sum(axis=1)
    midranks = totals.cumsum() - totals / 2
    alpha = _alpha(counts, np.subtract.outer(midranks, midranks) ** 2)
    return RatingAgreement(alpha, float((counts * (counts - 1)).sum() / (raters @ (raters - 1))))


def _counts(units: Sequence[Sequence[Hashable]], choices: Sequence[Hashable]) -> np.ndarray:
    """Units × choices."""
    index = {choice: at for at, choice in enumerate(choices)}
    rows = [np.bincount([index[each] for each in unit], minlength=len(index)) for unit in units]
    return np.array(rows, float)


def _shared_topics(choices: list[Choice]) -> np.ndarray:
    """Choices × choices. The diagonal holds their sizes."""
    topics = sorted(frozenset().union(*choices))
    members = np.array([[topic in choice for topic in topics] for choice in choices], float)
    return members @ members.T


def masi_distances(shared: np.ndarray) -> np.ndarray:
    sizes = shared.diagonal()
    union = np.add.outer(sizes, sizes) - shared
    is_subset = shared == np.minimum.outer(sizes, sizes)
    similarity = shared / np.maximum(union, 1) * np.where(is_subset, 2 / 3, 1 / 3)
    return np.where(shared == union, 0, 1 - similarity)


def _alpha(counts: np.ndarray, distances: np.ndarray) -> float | None:
    totals = counts.sum(axis=0)
    observed = (((counts @ distances) * counts).sum(axis=1) / (counts.sum(axis=1) - 1)).sum()
    expected = totals @ distances @ totals / (totals.sum() - 1)
    return float(1 - observed / expected) if expected else None


def _mean_f(counts: np.ndarray, shared: np.ndarray) -> float | None:
    """Over all pairs of answers about one site. Two that both chose nothing have no F."""
    both = np.add.outer(shared.diagonal(), shared.diagonal())
    pairs = counts.T @ counts - np.diag(counts.sum(axis=0))
    pairs[both == 0] = 0
    if not pairs.any():
        return None
    return float(np.average(2 * shared / np.maximum(both, 1), weights=pairs))
