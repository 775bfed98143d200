"""Which words keep the same company wherever they occur.

Pages that say "regiment" are alike in any book, and pages that say "Peter" are not. Both words
are bursty, so only this tells a subject from a name that happens to recur.
"""

from itertools import pairwise

import numpy as np
from scipy import sparse

AXES = 32
ROUNDS = 3
DOCUMENTS_AN_AXIS = 20
STRETCHES = 32  # of neighbouring documents, which may well have one source
PRIOR_PAIRS = 5  # of average company, for a word that few stretches have
FAINT = 0.01  # a mean company below this is noise


def relative_company(counts: sparse.csr_array, kept: np.ndarray) -> np.ndarray:
    """For each word, the mean cosine of two documents that have it and are in different
    stretches, over that of the average token kept."""
    present = sparse.csr_array(counts > 0, dtype=float)
    places = _places(present, kept)
    total, sizes = np.zeros((len(kept), places.shape[1])), np.zeros(len(kept))
    cosines, pairs = np.zeros((2, len(kept)))
    for first, last in pairwise(np.linspace(0, len(places), STRETCHES + 1).astype(int)):
        stretch = present[first:last]
        # A stretch counts by the root of its documents, lest one source speak for all.
        size = np.sqrt(stretch.sum(axis=0))
        summed = stretch.T @ places[first:last]
        summed /= np.maximum(size, 1)[:, None]
        cosines += np.einsum("wa,wa->w", summed, total)
        pairs += size * sizes
        total += summed
        sizes += size
    mean = np.average(cosines / np.maximum(pairs, 1), weights=counts.sum(axis=0) * kept)
    if mean < FAINT:
        return np.ones(len(kept))
    # Rounded, because the last bits of a QR decomposition vary with the number of cores.
    return np.round((cosines / mean + PRIOR_PAIRS) / (pairs + PRIOR_PAIRS), 2)


def _places(present: sparse.csr_array, kept: np.ndarray) -> np.ndarray:
    """Documents × axes: centred unit vectors, by latent semantic analysis."""
    documents = present.shape[0]
    idf = np.log((documents + 1) / np.maximum(present.sum(axis=0), 1))
    weights = idf**2 * kept
    lengths = np.sqrt(np.maximum(present @ weights, 1e-9))[:, None]
    axes = min(AXES, documents // DOCUMENTS_AN_AXIS)
    places = np.random.default_rng(0).normal(size=(documents, axes))
    for _ in range(ROUNDS):
        places = present @ (weights[:, None] * (present.T @ (places / lengths))) / lengths
        places = np.linalg.qr(places - places.mean(axis=0)).Q
    places /= np.maximum(np.linalg.norm(places, axis=1, keepdims=True), 1e-9)
    return places - places.mean(axis=0)
