"""Sample only a share of the tokens of words that say little about a document's subject.

Left in full, ordinary prose ("great", "present", "year") makes topics of its own and tops the
others. A word says much if it is bursty, recurring where it occurs, if it is not everywhere, and
if it keeps the same company throughout.
"""

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from app.sampler.company import relative_company

BURSTY = 1.5  # times the mean burstiness: from here on a word is kept whole
VERY_BURSTY = 0.75  # nats, which are enough whatever the mean
CONFINED = 1.5  # nats: a word that keeps to about a fifth of the text
LONELY = 0.1  # what is left to a word with no steady company
LEAST_KEPT = 0.05
PRIOR_TOKENS = 10  # of average burstiness, so that a rare word is not judged on a few
PLENTY = 300_000  # tokens; a smaller corpus has fewer to spare
LEAST_LENGTH = 5  # tokens that are left to each document


def kept_shares(counts: sparse.csr_array, pairs: sparse.csr_array, thinning: float) -> np.ndarray:
    """The share of each word's tokens to sample. A heading's own words keep their weight."""
    if not thinning:
        return np.ones(counts.shape[1])
    lengths, frequencies = counts.sum(axis=1, dtype=float), counts.sum(axis=0, dtype=float)
    divergence = _divergence(counts, lengths, frequencies)
    excess = divergence - _divergence_by_chance(lengths, frequencies)
    mean = max(excess.sum() / lengths.sum(), 1e-9)
    burstiness = (excess + PRIOR_TOKENS * mean) / (frequencies + PRIOR_TOKENS)
    bursty = np.clip(burstiness / min(BURSTY * mean, VERY_BURSTY), 0, 1)
    confined = np.clip(divergence / np.maximum(frequencies, 1) / CONFINED, 0, 1)
    kept = np.maximum((bursty * confined) ** 2, LEAST_KEPT)
    kept *= np.clip(relative_company(counts, kept), LONELY, 1)
    kept = np.clip(np.maximum(kept, pairs.sum(axis=1)), LEAST_KEPT, 1)
    return kept ** (thinning * min(lengths.sum() / PLENTY, 1) ** 2)


def thinned(counts: sparse.csr_array, kept: np.ndarray) -> sparse.csr_array:
    """Rounds the running total, so that no document's length is left to chance."""
    least = np.minimum(LEAST_LENGTH / np.maximum(counts.sum(axis=1), 1), 1)
    shares = np.maximum(kept[counts.indices], np.repeat(least, np.diff(counts.indptr)))
    result = counts.copy()
    result.data[:] = np.diff(np.floor(np.cumsum(counts.data * shares) + 0.5), prepend=0)
    result.eliminate_zeros()
    return result


def _divergence(
    counts: sparse.csr_array, lengths: np.ndarray, frequencies: np.ndarray
) -> np.ndarray:
    """For each word, Σ n·log(n / μ) over documents, where an even spread would give each μ."""
    even = np.repeat(lengths / lengths.sum(), np.diff(counts.indptr)) * frequencies[counts.indices]
    return np.bincount(counts.indices, counts.data * np.log(counts.data / even), len(frequencies))


def _divergence_by_chance(lengths: np.ndarray, frequencies: np.ndarray) -> np.ndarray:
    """Its expectation if n ~ Poisson(μ), taking documents of about one length together."""
    n, mu = np.arange(1, 120)[:, None], np.geomspace(1e-10, 40, 200)
    expected = (np.exp(n * np.log(mu) - mu - gammaln(n + 1)) * n * np.log(n / mu)).sum(axis=0)
    steps, documents = np.unique(np.round(8 * np.log(lengths[lengths > 0])), return_counts=True)
    log_mu = np.log(np.maximum(frequencies, 1) / lengths.sum())[:, None] + steps / 8
    return np.exp(np.interp(log_mu, np.log(mu), np.log(expected))) @ documents
