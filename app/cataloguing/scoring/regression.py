"""The two regressions that learn from decisions."""

import numpy as np
from scipy.special import expit

MOST_STEPS = 30
CLOSE_ENOUGH = 1e-3
RIDGE = 0.4


class KernelRidge:
    """From sites' likeness to the examples, to how much more than usual each heading suits them."""

    def __init__(self, alike: np.ndarray, accepted: np.ndarray) -> None:
        """`alike` is examples × examples. `left_out` has each one's answer from the others."""
        inverse = np.linalg.inv(alike + 1 + RIDGE * np.eye(len(alike), dtype=np.float32))
        self._coefficients = inverse @ accepted
        uses, sites = accepted.sum(axis=0), len(alike) + RIDGE
        self._usual = uses / sites
        fitted = accepted - self._coefficients / inverse.diagonal()[:, None]
        self.left_out = fitted - (uses - accepted) / (sites - 1)

    def __call__(self, alike: np.ndarray) -> np.ndarray:
        return (alike + 1) @ self._coefficients - self._usual


def fit_logistic(
    table: np.ndarray,
    truth: np.ndarray,
    counts: np.ndarray,
    start: np.ndarray,
    firmness: np.ndarray,
) -> np.ndarray:
    """By Newton's method. Row i stands for `counts[i]` cases. The prior has mean `start`."""
    table = table.astype(np.float64)

    def loss(weights: np.ndarray) -> float:
        odds = table @ weights
        return (
            counts @ (np.logaddexp(0, odds) - truth * odds) + firmness @ (weights - start) ** 2 / 2
        )

    weights, lowest = start, loss(start)
    for _ in range(MOST_STEPS):
        chances = expit(table @ weights)
        slope = (counts * (chances - truth)) @ table + firmness * (weights - start)
        curvature = (table.T * (counts * chances * (1 - chances))) @ table + np.diag(firmness)
        step = np.linalg.solve(curvature, slope)
        while (reached := loss(weights - step)) > lowest and abs(step).max() > CLOSE_ENOUGH:
            step /= 2
        if abs(step).max() <= CLOSE_ENOUGH:
            break
        weights, lowest = weights - step, reached
    return weights
