"""Which topics are only ordinary prose: those whose top words do not keep company."""

import numpy as np
from scipy import sparse

TOP_WORDS = 10
VAGUE = 0.15  # NPMI
JUMBLED = 0.4  # of a good topic's NPMI
SAMPLE = 5_000  # documents


def sample_presence(counts: sparse.csr_array) -> sparse.csr_array:
    """Words × some evenly spaced documents: whether the one is in the other."""
    return (counts[:: counts.shape[0] // SAMPLE + 1] > 0).T.tocsr()


def grade_topics(topic_words: sparse.csr_array, presence: sparse.csr_array) -> np.ndarray:
    """Two rows: whether each topic is vague, and whether it is a jumble, which is worse.

    Long documents lower every topic's NPMI, so the bars come down with the better topics.
    """
    rows = np.split(np.arange(topic_words.nnz), topic_words.indptr[1:-1])
    tops = (row[np.argsort(-topic_words.data[row], kind="stable")[:TOP_WORDS]] for row in rows)
    npmi = np.array([_coherence(presence[topic_words.indices[top]]) for top in tops])
    good = np.percentile(npmi, 75)
    vague = npmi < min(VAGUE, good / 2)
    return np.array([vague, vague & (npmi < JUMBLED * good) & (good > VAGUE)])


def _coherence(presence: sparse.csr_array) -> float:
    """Mean normalised pointwise mutual information over the pairs of words."""
    dense = presence.toarray().astype(np.float32)
    chances = (dense @ dense.T + 0.01) / (dense.shape[1] + 1)
    npmi = np.log(chances / np.outer(chances.diagonal(), chances.diagonal())) / -np.log(chances)
    return float(np.triu(npmi, 1).sum() / max(len(npmi) * (len(npmi) - 1) / 2, 1))
