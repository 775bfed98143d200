"""How alike sites are, in their words and in their topics."""

import numpy as np
from scipy import sparse

from app.runs.vectors import unit_rows

TITLE = 0.3
DENSE_COLUMNS = 2_000


def portraits(
    sites: sparse.csr_array, titles: sparse.csr_array, topic_shares: np.ndarray
) -> sparse.csr_array:
    """One row a site: its terms at length 1, followed by the square roots of its topic shares."""
    evenly = np.ones(sites.shape[1], np.float32)
    words = unit_rows(unit_rows(sites, evenly) + TITLE * titles, evenly)
    topics = sparse.csr_array(np.sqrt(topic_shares, dtype=np.float32))
    return sparse.hstack([words, topics], format="csr")


class Resemblance:
    """Products of portraits, about the collection's mean: 0 for unrelated sites, near 1 for twins.

    Words and topics count equally, however much the sites differ in each.
    """

    def __init__(self, collection: sparse.csr_array, topics: int) -> None:
        mean = collection.mean(axis=0)
        variance = collection.power(2).mean(axis=0) - mean**2
        self._weights = np.ones(len(mean), np.float32)
        for part in (slice(-topics), slice(-topics, None)):
            self._weights[part] = 0.5 / max(variance[part].sum(), 1e-3)
        self._mean = mean * self._weights
        self._mean_square = mean @ self._mean
        # A sparse product is slow over columns that most sites have, and BLAS over the others.
        order = np.argsort(-np.bincount(collection.indices, minlength=len(mean)), kind="stable")
        self._common, self._rare = np.sort(order[:DENSE_COLUMNS]), np.sort(order[DENSE_COLUMNS:])

    def __call__(self, these: sparse.csr_array, those: sparse.csr_array) -> np.ndarray:
        weighted = those @ sparse.diags_array(self._weights)
        products = these[:, self._common].toarray() @ weighted[:, self._common].toarray().T
        products += (these[:, self._rare] @ weighted[:, self._rare].T).toarray()
        return products - (these @ self._mean)[:, None] - those @ self._mean + self._mean_square
