"""Logistic regression with a Gaussian prior, by Newton's method."""

import numpy as np
from scipy.special import expit

MOST_STEPS = 30
CLOSE_ENOUGH = 1e-3


def fit_logistic(
    table: np.ndarray,
    truth: np.ndarray,
    counts: np.ndarray,
    start: np.ndarray,
    firmness: np.ndarray,
) -> np.ndarray:
    """Row i of `table` stands for `counts[i]` cases. The prior has mean `start`."""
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
