"""Means over sites and then participants, with intervals from resampling both.

A table is participants × sites, with NaN where there is no score. In a task that shows no sites,
topics take their place.
"""

from typing import NamedTuple

import numpy as np

RESAMPLES = 2_000
CONFIDENCE = 0.95


class Estimate(NamedTuple):
    value: float | None
    interval: list[float] | None
    participants: int  # those who count towards it


class Bootstrap:
    """One set of resamples, so that all of a study's figures are paired and can be repeated."""

    def __init__(self, sites: int, seed: int) -> None:
        self._seed = seed
        self._site_weights = self._weights(sites, stream=0)
        self._participant_weights: dict[int, np.ndarray] = {}

    def mean(self, table: np.ndarray) -> Estimate:
        return self._estimate(self._each_participant(table), _sites_scored(table))

    def difference(self, table: np.ndarray, other: np.ndarray) -> Estimate:
        """`table` minus `other`, within each participant who has scores in both."""
        differences = self._each_participant(table) - self._each_participant(other)
        return self._estimate(differences, min(_sites_scored(table), _sites_scored(other)))

    def _weights(self, count: int, stream: int) -> np.ndarray:
        """How often each of `count` things is drawn. Row 0 is the sample itself."""
        random = np.random.default_rng([self._seed, stream])
        drawn = random.multinomial(count, np.full(count, 1 / count), RESAMPLES)
        return np.vstack([np.ones(count), drawn])

    def _each_participant(self, table: np.ndarray) -> np.ndarray:
        """Resamples × participants."""
        weights = self._site_weights
        return _ratio(
            weights @ np.nan_to_num(table).T, weights @ np.isfinite(table).T.astype(float)
        )

    def _estimate(self, means: np.ndarray, sites: int) -> Estimate:
        means = means[:, np.isfinite(means[0])]
        count = means.shape[1]
        if count == 0:
            return Estimate(None, None, 0)
        if count not in self._participant_weights:
            self._participant_weights[count] = self._weights(count, stream=1)
        weights = self._participant_weights[count] * np.isfinite(means)
        overall = _ratio((weights * np.nan_to_num(means)).sum(axis=1), weights.sum(axis=1))
        if count < 2 or sites < 2:
            return Estimate(defined(overall[0]), None, count)
        tail = (1 - CONFIDENCE) / 2
        interval = np.nanquantile(overall[1:], [tail, 1 - tail])
        return Estimate(defined(overall[0]), interval.tolist(), count)


def defined(figure: float) -> float | None:
    return None if np.isnan(figure) else float(figure)


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.full(above.shape, np.nan), where=below > 0)


def _sites_scored(table: np.ndarray) -> int:
    return int(np.isfinite(table).any(axis=0).sum())
