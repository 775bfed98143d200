"""The one scale on which a word is judged for a heading, whichever source offers it."""

import numpy as np

# A word's likeness to a heading is the cosine of their vectors. This stands in where the model has
# not compared them. It is low, since the model is shown every word that its own passages favour.
UNKNOWN_LIKENESS = 0.25


def association(together: np.ndarray, about: int, having: np.ndarray, texts: int) -> np.ndarray:
    """From 0 to 1, how closely each word keeps to the `about` texts that are about a heading.

    `having` counts all the texts with the word, and `together` those that are also about it. This
    is Ochiai's coefficient, less what chance would give and one meeting more.
    """
    beyond_chance = together - about * having / max(texts, 1) - 1
    return np.maximum(beyond_chance, 0) / np.sqrt(np.maximum(about * having, 1))


def score(association: float, likeness: float) -> float:
    """From 0 to 1. Association alone favours a place that is often named beside the subject, and
    likeness alone a synonym that the sites use for something else."""
    return float(np.sqrt(association) * max(likeness, 0))
