"""What is usual in a collection, against which each site is read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from app.suggest.documents import Document
from app.suggest.terms import TERMS
from app.vectors import idf, unit, unit_rows

SAMPLED_SITES = 1_000
# A mean counts as if this many empty sites were in it, or it would cancel a lone site's own vector.
SHRINKAGE = 5


@dataclass(frozen=True, eq=False)
class Background:
    idf: np.ndarray  # of each term, over passages
    mean_words: np.ndarray  # the mean site's tf-idf, by term
    mean_vector: np.ndarray  # of the passages in English
    site_vectors: np.ndarray  # of the sample
    multilingual_mean: np.ndarray  # of the others, since each model has a bent of its own

    @classmethod
    def of(cls, sample: Sequence[Document], dimensions: int) -> Self:
        having = np.zeros(TERMS, np.int64)
        for one in sample:
            having[one.terms] += np.bincount(one.counts.indices, minlength=len(one.terms))
        weights = idf(having, sum(one.counts.shape[0] for one in sample))
        words, means = np.zeros(TERMS, np.float32), np.zeros((2, dimensions), np.float32)
        counts = Counter(one.is_multilingual for one in sample)
        for one in sample:
            alike = counts[one.is_multilingual]
            words[one.terms] += one.passage_weights @ passage_words(one, weights) / alike
            means[int(one.is_multilingual)] += one.body_vector / (alike + SHRINKAGE)
        sites = np.array([one.vector for one in sample], np.float32)
        return cls(weights, words, means[0], sites.reshape(len(sample), dimensions), means[1])

    def around(self, document: Document) -> Self:
        """What is usual among the sites that the same model has read."""
        if document.is_multilingual:
            return replace(self, mean_vector=self.multilingual_mean)
        return self

    def centred(self, vectors: np.ndarray) -> np.ndarray:
        """Less what all of the collection's passages have in common."""
        return unit(vectors - self.mean_vector)


def passage_words(document: Document, idf: np.ndarray) -> sparse.csr_array:
    """Every passage × the document's own terms, as tf-idf at length 1."""
    return unit_rows(document.counts.log1p(), idf[document.terms])


def centred_headings(vectors: np.ndarray) -> np.ndarray:
    """Less what they have in common, which is much where all are questions or all are laws."""
    return unit(vectors - vectors.sum(axis=0) / (len(vectors) + SHRINKAGE))


def sampled(ids: Sequence[int]) -> list[int]:
    """An even spread of the sites."""
    return list(ids[:: len(ids) // SAMPLED_SITES + 1])
