"""Topic shares of new text under fixed topics, by expectation–maximisation."""

import numpy as np
from scipy import sparse

ROUNDS = 40


def infer_shares(
    counts: sparse.csr_array, word_weights: sparse.csr_array, eta: float, prior: np.ndarray
) -> np.ndarray:
    """Each topic's expected share of each document's tokens. `prior` is α·β."""
    by_word = word_weights.T.tocsr().astype(np.float64)
    totals = word_weights.sum(axis=1) + eta * word_weights.shape[1]
    shares = np.zeros((counts.shape[0], len(prior)))
    for document in np.flatnonzero(np.diff(counts.indptr)):
        cells = slice(*counts.indptr[document : document + 2])
        n_wk = by_word[counts.indices[cells]]
        shares[document] = _fit(counts.data[cells], n_wk, eta, totals, prior)
    return shares


def _fit(
    counts: np.ndarray, n_wk: sparse.csr_array, eta: float, totals: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """φ = (n_wk + η) / totals is never formed, because n_wk is mostly zeros."""
    tokens, n_kw = np.full(len(prior), counts.sum() / len(prior)), n_wk.T
    for _ in range(ROUNDS):
        weights = (tokens + prior) / totals
        ratios = counts / (n_wk @ weights + eta * weights.sum())
        tokens = weights * (n_kw @ ratios + eta * ratios.sum())
    return tokens / tokens.sum()
