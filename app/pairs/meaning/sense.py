"""Whether the sites use a word of a heading's record in the heading's sense."""

import numpy as np

from app.pairs.meaning.sample import Sample
from app.vectors import unit

FEWEST_PASSAGES = 3
SAME_NAME = 0.8  # a word this like the heading is its name, and leaves no rest to judge it by
FAR = 0.3  # the mean cosine from which its passages may well be about the heading
LEAST_LEAN = 0.15  # in standard deviations of all the passages


def is_in_another_sense(
    sample: Sample, word: int, word_vector: np.ndarray, heading_vector: np.ndarray
) -> bool:
    """Its passages are far from the heading, and no nearer than any others to the rest of it.

    Every passage with "san" is a little like "San (African people)", through that word alone. So
    the word's own direction is taken out of the heading, which leaves "African people".
    """
    passages, likeness = sample.passages_with(word), float(word_vector @ heading_vector)
    if len(passages) < FEWEST_PASSAGES or likeness >= SAME_NAME:
        return False
    if (sample.vectors[passages] @ heading_vector).mean() >= FAR:
        return False
    to_the_rest = sample.vectors @ unit(heading_vector - likeness * word_vector)
    return bool(to_the_rest[passages].mean() - to_the_rest.mean() < LEAST_LEAN * to_the_rest.std())
