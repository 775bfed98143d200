"""One linear ranker over every source's features, fitted by `benchmarks.suggestions.fit`.

Decisions refit it, with the shipped weights as the prior. A score is the log odds of being right.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from app.suggest.sources.neighbours import LEARNT

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
CALIBRATION = 0.5  # the weight of the pointwise loss, against 1 for the listwise
FIRMNESS = 12.0  # of the prior, as the loss for moving a weight by one over its feature's spread
LOOSENESS = 4.0  # of the scale of all that is read, and of all that is learnt


class Example(NamedTuple):
    """One site's candidates."""

    table: np.ndarray  # candidates × features
    right: np.ndarray
    known: np.ndarray  # whether `right` can be told for each
    weight: float = 1.0


@dataclass(frozen=True, eq=False)
class Ranker:
    names: list[str]
    weights: np.ndarray
    spreads: np.ndarray  # each feature's standard deviation, by which its prior is scaled

    def scores(self, table: np.ndarray) -> np.ndarray:
        return table @ self.weights

    def fitted(
        self, examples: Sequence[Example], firmness: float = FIRMNESS, bounds: Any = None
    ) -> Self:
        """By regression-compatible ranking (Bai and others, 2023).

        Each right heading is to beat its site's wrong ones, and each score is to be calibrated.
        """
        from scipy.optimize import minimize

        examples = [one for one in examples if one.known.any()]
        if not examples:
            return self
        table = np.vstack([one.table[one.known] for one in examples]) / self.spreads.astype("f")
        right = np.concatenate([one.right[one.known] for one in examples])
        sites = np.repeat(np.arange(len(examples)), [one.known.sum() for one in examples])
        weight = np.array([one.weight for one in examples])[sites]
        start = self.weights * self.spreads
        # Reading and decisions may each count for more or less as a whole, at little cost.
        is_learnt = np.array([name.partition(",")[0] in LEARNT for name in self.names])
        moves = np.vstack(
            [np.eye(len(start)), *(LOOSENESS * start * (is_learnt == one) for one in (0, 1))]
        )

        def loss(steps: np.ndarray) -> tuple[float, np.ndarray]:
            scores = (table @ (start + steps @ moves).astype("f")).astype(np.float64).clip(-50, 50)
            odds = np.exp(scores)
            total = odds + np.bincount(sites, odds * ~right)[sites]
            listwise = right * (np.log(total) - scores)
            pointwise = np.log1p(odds) - right * scores
            pressure = np.bincount(sites, weight * right / total)[sites]
            slope = np.where(right, weight * (odds / total - 1), odds * pressure)
            slope += CALIBRATION * weight * (odds / (1 + odds) - right)
            return (
                weight @ (listwise + CALIBRATION * pointwise) + firmness * steps @ steps,
                moves @ (slope.astype(np.float32) @ table) + 2 * firmness * steps,
            )

        still, limits = np.zeros(len(moves)), bounds and [*bounds, (0, 0), (0, 0)]
        found = minimize(loss, still, jac=True, method="L-BFGS-B", bounds=limits, tol=1e-6)
        return type(self)(self.names, (start + found.x @ moves) / self.spreads, self.spreads)

    def as_json(self) -> dict[str, list[float]]:
        rows = zip(self.names, self.weights.tolist(), self.spreads.tolist(), strict=True)
        return {name: [round(weight, 5), round(spread, 5)] for name, weight, spread in rows}

    @classmethod
    def from_json(cls, stored: dict[str, list[float]]) -> Self:
        weights, spreads = np.array(list(stored.values())).T
        return cls(list(stored), weights, spreads)


def shipped(has_model: bool) -> Ranker:
    return Ranker.from_json(fitted_constants(has_model)["weights"])


@cache
def fitted_constants(has_model: bool) -> dict[str, Any]:
    return json.loads(WEIGHTS_FILE.read_text())["meaning" if has_model else "words"]
