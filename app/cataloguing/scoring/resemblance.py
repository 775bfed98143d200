"""How alike sites are: in words, titles, manner and topics, and in the company that they keep."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from app.runs.vectors import largest

DENSE_COLUMNS = 2_000
MOST_LANDMARKS = 500
MOST_AXES = 100
LEAST_VARIANCE = 1e-3
LEAST_DISTANCE = 1e-2  # a row nearer to the mean differs from it by rounding alone


class Traits(NamedTuple):
    """One row a site, at length 1 unless it is empty."""

    words: sparse.csr_array
    title: sparse.csr_array
    manner: sparse.csr_array
    topics: sparse.csr_array


class Portraits(NamedTuple):
    traits: Traits
    company: np.ndarray  # about the collection's mean, with variance 1

    def of(self, sites: np.ndarray | slice) -> "Portraits":
        return Portraits(Traits(*(rows[sites] for rows in self.traits)), self.company[sites])


class Resemblance:
    """Fitted to one collection, whose `portraits` it holds.

    Two sites of short pages may share few words, and yet resemble the same other sites. So a
    site's *company* is its likeness to a sample of the others, along that likeness's main axes.
    """

    def __init__(self, traits: Traits) -> None:
        self._spreads = [_Spread(rows) for rows in traits]
        self._in_words = self._spreads[0].products
        sites = traits.words.shape[0]
        rows = np.linspace(0, sites - 1, min(sites, MOST_LANDMARKS)).astype(int)
        self._landmarks = traits.words[rows]
        likeness = self._in_words(traits.words, self._landmarks)
        likeness[rows, np.arange(len(rows))] = 0  # likeness to oneself says nothing
        sizes, axes = np.linalg.eigh(likeness[rows])
        axes = axes[:, sizes > LEAST_VARIANCE][:, -MOST_AXES:]
        self._axes = axes / np.sqrt(max((likeness @ axes).var(axis=0).sum(), LEAST_VARIANCE))
        self.portraits = Portraits(traits, likeness @ self._axes)

    def portray(self, traits: Traits) -> Portraits:
        """For texts that are not in the collection."""
        return Portraits(traits, self._in_words(traits.words, self._landmarks) @ self._axes)

    def __call__(self, these: Portraits, those: Portraits) -> np.ndarray:
        """The mean of five cosines: about 0 for unrelated sites, and 1 for twins."""
        alike = _unit(these.company) @ _unit(those.company).T
        for spread, mine, theirs in zip(self._spreads, these.traits, those.traits, strict=True):
            alike += spread.cosines(mine, theirs)
        return alike / (len(self._spreads) + 1)


class _Spread:
    """Compares sparse rows about the collection's mean, without making them dense."""

    def __init__(self, rows: sparse.csr_array) -> None:
        self._mean = rows.mean(axis=0)
        self._variance = max((rows.power(2).mean(axis=0) - self._mean**2).sum(), LEAST_VARIANCE)
        # A sparse product is slow over columns that many sites have, and BLAS over the others.
        having = np.bincount(rows.indices, minlength=rows.shape[1])
        common = np.zeros(len(having), bool)
        common[largest(having * (having > rows.shape[0] / 50), DENSE_COLUMNS)] = True
        self._common, self._rare = np.flatnonzero(common), np.flatnonzero(~common)

    def products(self, these: sparse.csr_array, those: sparse.csr_array) -> np.ndarray:
        """In units of the collection's variance."""
        products = these[:, self._common].toarray() @ those[:, self._common].toarray().T
        products += (these[:, self._rare] @ those[:, self._rare].T).toarray()
        products -= (these @ self._mean)[:, None] + those @ self._mean - self._mean @ self._mean
        return products / np.float32(self._variance)

    def cosines(self, these: sparse.csr_array, those: sparse.csr_array) -> np.ndarray:
        return self.products(these, those) * np.outer(self._scales(these), self._scales(those))

    def _scales(self, rows: sparse.csr_array) -> np.ndarray:
        """What brings each row to length 1 about the mean. Two sites are not alike for both
        lacking a title, so an empty row gets 0."""
        squares = rows.power(2).sum(axis=1)
        distances = (squares - 2 * (rows @ self._mean) + self._mean @ self._mean) / self._variance
        telling = (squares > 0) & (distances > LEAST_DISTANCE)
        return telling / np.sqrt(np.maximum(distances, LEAST_DISTANCE))


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.sqrt(np.maximum((rows**2).sum(axis=1, keepdims=True), LEAST_VARIANCE))
