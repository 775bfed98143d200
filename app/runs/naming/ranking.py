"""Scores headings for a topic, and says whether the best is worth suggesting.

`python -m benchmarks.naming theses narratives upr freedom --fit` gives the weights and percentiles.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from app.runs.naming.features import Features
from app.runs.naming.offers import MOST_OFFERS, Offer


class Weights(NamedTuple):
    words: float = 6.48
    passages: float = 6.78
    resemblance: float = 1.65
    prior: float = 0.35
    title: float = 16.46
    text: float = 7.45
    in_title: float = 1.24


WEIGHTS = Weights()
LIST_MARGIN = 0.6  # her own heading comes first if it has this share of the best score in LCSH
CROWD, LEAST_OF_BEST_FIT = 3, 0.6
# The 5th percentiles of right headings. A fit is to the topic apart from its sites.
LEAST_FIT, LEAST_SCORE = 2.56, 8.9
# Their medians. Among 267,000 headings one always fits a little, so it must reach one of these.
LEAST_FIT_IN_LCSH, CLEAR_SCORE = 6.4, 13.86


class Scored(NamedTuple):
    offer: Offer
    fit: float


def fits(features: Features, weights: Weights = WEIGHTS) -> np.ndarray:
    """Topics × headings: how well a heading fits the topic's own words and passages."""
    return (
        weights.words * features.words
        + weights.passages * features.passages
        + weights.resemblance * features.resemblance
    )


def scores(features: Features, prior: np.ndarray, weights: Weights = WEIGHTS) -> np.ndarray:
    """Topics × headings. A site has the more say, the more of it the topic is."""
    shares = features.shares[..., None]
    of_sites = (
        weights.title * features.title
        + weights.text * features.text
        + weights.in_title * features.in_title
    )
    say = shares**2 / np.maximum((shares**2).sum(axis=1, keepdims=True), 1e-30)
    votes = logsumexp(np.sqrt(shares) * of_sites, axis=1, b=say + 1e-30)
    return fits(features, weights) + weights.prior * prior + votes


def without_borrowed(scores: np.ndarray, fits: np.ndarray) -> np.ndarray:
    """All topics × headings, with no score where a topic only borrows its sites' heading.

    Every topic of some reports on education would be called “Education”. So a heading that is
    best for a crowd of topics stays with those that it fits nearly as well as it fits any.
    """
    if not scores.size:
        return scores
    is_common = np.bincount(scores.argmax(axis=1), minlength=scores.shape[1]) >= CROWD
    return np.where(is_common & (fits < LEAST_OF_BEST_FIT * fits.max(axis=0)), 0, scores)


def choose(listed: Sequence[Scored], unlisted: Sequence[Scored]) -> tuple[list[Offer], bool]:
    """The offers, from her list and from the rest of LCSH, and whether to suggest the first.

    Each comes best first. Her own headings lead, and leave room for two from LCSH.
    """
    best = max((one.offer.score for one in (*listed, *unlisted)), default=0)
    hers = [one for one in listed if one.offer.score >= LIST_MARGIN * best]
    others = [one for one in unlisted if one.offer.score >= LIST_MARGIN * best]
    hers = hers[: max(MOST_OFFERS - len(others), MOST_OFFERS - 2)]
    if hers and _is_apt(hers[0]):
        ranked, is_apt = [*hers, *others], True
    elif others and _is_apt(others[0]):
        ranked, is_apt = [*others[: MOST_OFFERS - len(hers)], *hers], True
    else:
        ranked, is_apt = sorted([*hers, *others], key=lambda one: -one.offer.score), False
    return [one.offer for one in ranked[:MOST_OFFERS]], is_apt


def _is_apt(one: Scored) -> bool:
    is_clear = (
        one.offer.heading_id or one.fit >= LEAST_FIT_IN_LCSH or one.offer.score >= CLEAR_SCORE
    )
    return bool(is_clear) and one.fit >= LEAST_FIT and one.offer.score >= LEAST_SCORE
