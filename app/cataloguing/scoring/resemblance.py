"""How alike sites are: in their words, in their topics, and in the company that they keep."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

DENSE_COLUMNS = 2_000
MOST_LANDMARKS = 500
MOST_AXES = 100
LEAST_VARIANCE = 1e-3


class Portraits(NamedTuple):
    """One row a site."""

    words: sparse.csr_array  # at length 1
    topics: np.ndarray  # the roots of its shares, less the collection's mean, at length 1
    company: np.ndarray  # about the collection's mean, with variance 1

    def of(self, sites: np.ndarray | slice) -> "Portraits":
        return Portraits(self.words[sites], self.topics[sites], self.company[sites])


class Resemblance:
    """Fitted to one collection, whose `portraits` it holds.

    Two sites of short pages may share few words, and yet resemble the same other sites. So a
    site's *company* is its likeness to a sample of the others, along that likeness's main axes.
    """

    def __init__(self, words: sparse.csr_array, topic_shares: np.ndarray) -> None:
        self._mean = words.mean(axis=0)
        self._variance = max((words.power(2).mean(axis=0) - self._mean**2).sum(), LEAST_VARIANCE)
        # A sparse product is slow over columns that most sites have, and BLAS over the others.
        order = np.argsort(-np.bincount(words.indices, minlength=words.shape[1]), kind="stable")
        self._common, self._rare = np.sort(order[:DENSE_COLUMNS]), np.sort(order[DENSE_COLUMNS:])

        self._usual_topics = np.sqrt(topic_shares, dtype=np.float32).mean(axis=0)

        sites = len(topic_shares)
        rows = np.linspace(0, sites - 1, min(sites, MOST_LANDMARKS)).astype(int)
        self._landmarks = words[rows]
        likeness = self._in_words(words, self._landmarks)
        likeness[rows, np.arange(len(rows))] = 0  # likeness to oneself says nothing
        sizes, axes = np.linalg.eigh(likeness[rows])
        axes = axes[:, sizes > LEAST_VARIANCE][:, -MOST_AXES:]
        self._axes = axes / np.sqrt(max((likeness @ axes).var(axis=0).sum(), LEAST_VARIANCE))
        self.portraits = Portraits(words, self._topics(topic_shares), likeness @ self._axes)

    def portray(self, words: sparse.csr_array, topic_shares: np.ndarray) -> Portraits:
        """For texts that are not in the collection."""
        company = self._in_words(words, self._landmarks) @ self._axes
        return Portraits(words, self._topics(topic_shares), company)

    def __call__(self, these: Portraits, those: Portraits) -> np.ndarray:
        """The mean of three cosines: about 0 for unrelated sites, and 1 for twins."""
        alike = self._in_words(these.words, those.words)
        alike /= np.outer(self._oddness(these.words), self._oddness(those.words))
        alike += _unit(these.company) @ _unit(those.company).T
        return (alike + these.topics @ those.topics.T) / 3

    def _oddness(self, words: sparse.csr_array) -> np.ndarray:
        """Each row's distance from the mean, on the scale of `_in_words`."""
        squares = words.power(2).sum(axis=1) - 2 * (words @ self._mean) + self._mean @ self._mean
        return np.sqrt(np.maximum(squares / self._variance, LEAST_VARIANCE))

    def _in_words(self, these: sparse.csr_array, those: sparse.csr_array) -> np.ndarray:
        products = these[:, self._common].toarray() @ those[:, self._common].toarray().T
        products += (these[:, self._rare] @ those[:, self._rare].T).toarray()
        products -= (these @ self._mean)[:, None] + those @ self._mean - self._mean @ self._mean
        return products / np.float32(self._variance)

    def _topics(self, shares: np.ndarray) -> np.ndarray:
        return _unit(np.sqrt(shares, dtype=np.float32) - self._usual_topics)


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.sqrt(np.maximum((rows**2).sum(axis=1, keepdims=True), LEAST_VARIANCE))
