"""Learns from decisions: which headings the librarian uses, on which sites, and on what clues.

A logistic regression weighs the clues, together with what other sites' decisions say. It starts
from the first ranking, and moves as far from it as the decisions warrant.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from app.cataloguing.scoring.clues import WEIGHTS, Clues
from app.cataloguing.scoring.regression import KernelRidge, fit_logistic

MOST_PAIRS = 60_000

# Each feature's weight before any decision, and how firmly that is held, as in `Lesson._features`.
_PRIOR = [
    (1.0, 0.1),  # the intercept
    (1.0, 1.0),  # the first ranking
    (1.0, 4.0),  # how often the site uses any heading's words
    (0.2, 2.0),  # how much the heading is used
    (0.0, 0.5),  # the same as a share, which sets apart those that nearly every site has
    (0.5, 2.0),  # how much more than the first ranking would have it
    (1.5, 1.0),  # its use on similar sites
    (-0.5, 1.0),  # what the first ranking expected there, so that its mistakes are not repeated
    (-2.0, 30.0),  # its rejections
    # Each measure, for any heading and for the much used ones. One that the first ranking has
    # already counted is held more firmly.
    *[
        prior
        for weight in WEIGHTS.values()
        for prior in [(0.0, 25.0 if weight.trusted or weight.untrusted else 4.0), (0.0, 2.0)]
    ],
]


@dataclass(frozen=True, eq=False)
class Examples:
    """The sites that have decisions. One with an accepted heading counts as *catalogued*: what it
    lacks is then taken not to fit."""

    clues: Clues
    accepted: np.ndarray  # sites × headings
    rejected: np.ndarray
    alike: np.ndarray  # sites × sites

    def __getitem__(self, sites: np.ndarray) -> "Examples":
        alike = self.alike[np.ix_(sites, sites)]
        return Examples(self.clues[sites], self.accepted[sites], self.rejected[sites], alike)

    @property
    def catalogued(self) -> np.ndarray:
        return np.flatnonzero(self.accepted.any(axis=1))


class _Advice(NamedTuple):
    """What the decisions on *other* sites say of each site and heading."""

    uses: np.ndarray
    expected_uses: np.ndarray  # if the first ranking were right
    on_similar_sites: np.ndarray
    expected_on_similar_sites: np.ndarray
    rejections: np.ndarray


class Lesson:
    def __init__(self, examples: Examples) -> None:
        self._catalogued = catalogued = examples.catalogued
        self._rejected = examples.rejected.astype(np.float32)
        accepted = examples.accepted[catalogued].astype(np.float32)
        a_site = accepted.sum() / max(len(catalogued), 1)
        self._rate = (accepted.sum() + 1) / (accepted.size + accepted.shape[1] + 1)
        expected = np.minimum(np.exp(examples.clues.first[catalogued]) * a_site, 1)
        self._uses, self._expected = accepted.sum(axis=0), expected.sum(axis=0)
        among = examples.alike[np.ix_(catalogued, catalogued)]
        self._by_likeness = KernelRidge(among, np.hstack([accepted, expected]))

        # Each example is advised by the others alone, as a new site would be.
        advice = self._advice(examples.alike, own=True)
        advice.uses[catalogued] -= accepted
        advice.expected_uses[catalogued] -= expected
        left_out = np.hsplit(self._by_likeness.left_out, 2)
        advice.on_similar_sites[catalogued], advice.expected_on_similar_sites[catalogued] = left_out
        self._weights = self._fit(examples, advice)
        self.own_scores = self._scores(examples.clues, advice)

    def scores(self, clues: Clues, alike: np.ndarray) -> np.ndarray:
        """Sites × headings, in 0..1. `alike` is these sites × the examples."""
        return self._scores(clues, self._advice(alike))

    def _advice(self, alike: np.ndarray, own: bool = False) -> _Advice:
        # A rejection counts a little against the heading anywhere, and much on a site like it.
        nearness = np.clip(alike, 0, 1) ** 2 + 0.01
        if own:
            np.fill_diagonal(nearness, 0)
        used, expected = np.hsplit(self._by_likeness(alike[:, self._catalogued]), 2)
        return _Advice(
            np.tile(self._uses, (len(alike), 1)),
            np.tile(self._expected, (len(alike), 1)),
            used,
            expected,
            nearness @ self._rejected,
        )

    def _features(self, clues: Clues, advice: _Advice) -> Iterator[np.ndarray]:
        uses = (advice.uses + self._rate + 0.2) / (len(self._catalogued) + 1.4)
        spread = np.sqrt(uses * (1 - uses))
        yield np.ones((1, 1), np.float32)
        yield clues.first
        yield np.log((clues.mentions + 0.1) / (clues.mentions + 5))[:, None]
        yield logit(uses) - logit(self._rate)
        yield uses
        yield np.log((advice.uses + 1) / (advice.expected_uses + 1))
        yield advice.on_similar_sites / spread
        yield advice.expected_on_similar_sites / spread
        yield np.log1p(advice.rejections)
        for measure in np.moveaxis(clues.lifts, 2, 0):
            yield (lift := measure.astype(np.float32))
            yield lift * uses

    def _scores(self, clues: Clues, advice: _Advice) -> np.ndarray:
        total = np.zeros_like(clues.first)
        for weight, feature in zip(self._weights, self._features(clues, advice), strict=True):
            if weight:
                total += np.float32(weight) * feature
        return expit(total)

    def _fit(self, examples: Examples, advice: _Advice) -> np.ndarray:
        """Where pairs are too many it draws mostly the likely ones, and weighs up the rest."""
        shape, catalogued = examples.accepted.shape, self._catalogued
        chance = np.zeros(shape, np.float32)
        chance[catalogued] = 1
        if chance.sum() > MOST_PAIRS:
            chance *= np.exp(examples.clues.first) + self._uses / len(catalogued) + 1 / shape[1]
            chance = np.minimum(chance * MOST_PAIRS / chance.sum() + examples.accepted, 1)
        drawn = np.random.default_rng(0).random(shape, np.float32) < chance
        features = self._features(examples.clues, advice)
        table = np.column_stack([np.broadcast_to(one, shape)[drawn] for one in features])
        start, firmness = np.array(_PRIOR).T
        return fit_logistic(table, examples.accepted[drawn], 1 / chance[drawn], start, firmness)
