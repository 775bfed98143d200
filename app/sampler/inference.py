"""Topic shares of new text under fixed topics, by expectation–maximisation."""

import numpy as np
from scipy import sparse

ROUNDS = 40


def infer_shares(
    counts: sparse.csr_array, word_weights: sparse.csr_array, eta: float, prior: np.ndarray
) -> np.ndarray:
    """Each topic's expected share of each document's tokens. `prior` is α·β."""
    by_word = word_weights.T.tocsr()
    totals = word_weights.sum(axis=1) + eta * word_weights.shape[1]
    shares = np.zeros((counts.shape[0], len(prior)))
    for document in np.flatnonzero(np.diff(counts.indptr)):
        cells = slice(*counts.indptr[document : document + 2])
        phi = (by_word[counts.indices[cells]].toarray() + eta) / totals
        shares[document] = _fit(counts.data[cells], phi, prior)
    return shares


def _fit(counts: np.ndarray, phi: np.ndarray, prior: np.ndarray) -> np.ndarray:
    tokens = np.full(len(prior), counts.sum() / len(prior))
    for _ in range(ROUNDS):
        theta = tokens + prior
        tokens = theta * ((counts / (phi @ theta)) @ phi)
    return tokens / tokens.sum()
