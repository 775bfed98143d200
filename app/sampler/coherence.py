"""Topic coherence, to find jumbles: topics such as a list of unrelated names.

A jumble fits the text well, so no test of likelihood removes it.
"""

import numpy as np
from scipy import sparse

TOP_WORDS = 10
SAMPLE = 5_000  # documents
JUMBLED = 0.4  # of a good topic's NPMI
TELLING = 0.15  # a good topic's NPMI, below which the documents are too long or few to tell


def sample_presence(counts: sparse.csr_array) -> np.ndarray:
    """For each word, a bit for each of some evenly spaced documents: whether it has the word."""
    documents, words = counts[:: counts.shape[0] // SAMPLE + 1].tocoo().coords
    bits = np.zeros((counts.shape[1], documents.max(initial=0) // 64 + 1), np.uint64)
    np.add.at(bits, (words, documents // 64), np.uint64(1) << (documents % 64).astype(np.uint64))
    return bits


def jumbles(topic_words: sparse.csr_array, presence: np.ndarray) -> np.ndarray:
    """Whether each topic is far less coherent than a good one, which is the upper quartile."""
    rows = np.split(np.arange(topic_words.nnz), topic_words.indptr[1:-1])
    tops = (row[np.argsort(-topic_words.data[row], kind="stable")[:TOP_WORDS]] for row in rows)
    npmi = np.array([_mean_npmi(presence[topic_words.indices[top]]) for top in tops])
    good = np.percentile(npmi, 75)
    return (npmi < JUMBLED * good) & (good > TELLING)


def _mean_npmi(bits: np.ndarray) -> float:
    """Normalised pointwise mutual information, over the pairs of these words."""
    chances = (np.bitwise_count(bits[:, None] & bits).sum(axis=2) + 0.01) / (64 * bits.shape[1] + 1)
    npmi = np.log(chances / np.outer(chances.diagonal(), chances.diagonal())) / -np.log(chances)
    return float((npmi.sum() - npmi.trace()) / max(len(npmi) * (len(npmi) - 1), 1))
