"""Evens out the accidents of one site's wording, by the rankings of the sites that are like it."""

import numpy as np

RIDGE = 2.0
WEIGHT = 1.5  # of the other sites, against 1 for the site itself


class Consensus:
    """A ridge regression from each site's company to the square roots of its headings' shares."""

    def __init__(self, company: np.ndarray, shares: np.ndarray) -> None:
        unusual = np.sqrt(shares) - np.sqrt(shares).mean(axis=0)
        ridge = RIDGE * np.eye(company.shape[1], dtype=np.float32)
        self._slopes = np.linalg.solve(company.T @ company + ridge, company.T @ unusual)

    def __call__(self, company: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """Sites × headings. Each row sums to 1, as those of `shares` do."""
        expected = np.maximum(company @ self._slopes, 0)
        blended = (np.sqrt(shares) + WEIGHT * expected) ** 2
        return blended / blended.sum(axis=1, keepdims=True)
