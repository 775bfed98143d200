"""The columns of the paper's Table 1, and coherence."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from app.errors import InputError
from app.runs import defaults

VOCABULARY_WORDS = 1_000
JACCARD_WORDS = 20
COHERENCE_WORDS = 10


def assigned(shares: np.ndarray, threshold: float = defaults.THRESHOLD) -> np.ndarray:
    """Whether each topic counts as one of a site's: it holds at least `threshold` of its words."""
    if not 0 < threshold <= 1:
        raise InputError("The threshold must be above 0% and at most 100%.", field="threshold")
    return shares >= threshold - 1e-9  # 5 words of 100 are 5%, however the division rounded


def assignments_by_percent(shares: np.ndarray) -> list[int]:
    """How many site–topic assignments there are at a threshold of 1%, 2% and so on to 100%."""
    candidates = shares[assigned(shares, 0.01)]
    return [int(assigned(candidates, percent / 100).sum()) for percent in range(1, 101)]


def vocabulary_size(top_words: Sequence[np.ndarray]) -> int:
    """Distinct words among every topic's top thousand."""
    return len(np.unique(np.concatenate([words[:VOCABULARY_WORDS] for words in top_words])))


def mean_jaccard(top_words: Sequence[np.ndarray]) -> float:
    """Of the top twenty words, over all pairs of topics. One topic alone overlaps with nothing."""
    if len(top_words) < 2:
        return 0.0
    lists = [words[:JACCARD_WORDS] for words in top_words]
    sizes = np.array([len(words) for words in lists])
    member = sparse.csr_array(
        (np.ones(sizes.sum()), np.concatenate(lists), np.append(0, sizes.cumsum()))
    )
    shared = (member @ member.T).toarray()
    jaccard = shared / (sizes[:, None] + sizes - shared)
    return float(jaccard[np.triu_indices(len(lists), 1)].mean())


def linked_as_in_paper(
    numbers: np.ndarray, homes: np.ndarray, label_topics: sparse.csr_array
) -> float:
    """The share of topics that are a heading's home, or hold the most of its tokens."""
    used = label_topics[np.flatnonzero(label_topics.sum(axis=1))]
    favourites = numbers[used.toarray().argmax(axis=1)]
    return float(np.isin(numbers, np.append(homes, favourites)).mean())


def coherence(present: np.ndarray) -> float:
    """Mean NPMI over pairs of words, given pages × words that say which page has which.

    It runs from -1, for words that never meet, to 1, for words that only occur together.
    """
    pages, words = present.shape
    if words < 2:
        return 0.0
    present = present.astype(np.float32)
    together = (present.T @ present).astype(np.float64) / pages
    first, second = np.triu_indices(words, 1)
    joint, alone = together[first, second], together.diagonal()
    with np.errstate(divide="ignore", invalid="ignore"):
        npmi = np.log(joint / (alone[first] * alone[second])) / -np.log(joint)
    # Two words on every page tell nothing about each other.
    return float(np.select([joint == 0, joint == 1], [-1, 0], npmi).mean())


def relevance(probabilities: np.ndarray, overall: np.ndarray, distinctiveness: float) -> np.ndarray:
    """Ranks words by probability in the topic (at 0), by lift over the corpus (at 1), or between.

    This is Sievert and Shirley's measure, without the logarithm.
    """
    return probabilities / overall**distinctiveness
