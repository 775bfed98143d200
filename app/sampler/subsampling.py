"""Words that say little about a subject are subsampled, and lose their pull towards headings.

Left in full, ordinary prose ("great", "present", "year") makes topics of its own and tops the
others. A word says much if it is bursty, recurring where it occurs, if it is not everywhere, and
if its contexts are alike. A checkpoint of release 1 can be restored only while this rule stands.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from app.sampler.settings import Settings

BURSTY = 1.5  # times the mean burstiness: from here on a word is kept whole
VERY_BURSTY = 0.75  # nats, which are enough whatever the mean
CONFINED = 1.5  # nats: a word that keeps to about a fifth of the text
INCOHERENT = 0.1  # what is left to a word whose contexts have nothing in common
LEAST_KEPT = 0.05
PRIOR_TOKENS = 10  # of average burstiness, so that a rare word is not judged on a few
PLENTY = 300_000  # tokens; a smaller corpus has fewer to spare
LEAST_LENGTH = 5  # tokens that are left to each document
AXES, ROUNDS, DOCUMENTS_AN_AXIS = 32, 3, 20  # of the latent semantic analysis
STRETCHES = 32  # of neighbouring documents, which may well have one source
PRIOR_PAIRS = 5  # of average coherence, for a word that few stretches have
FAINT = 0.01  # a mean coherence below this is noise
DOCUMENTS_AT_ONCE = 4_096  # so that the floats for each count are never all held together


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
    kept *= np.clip(_context_coherence(counts, kept), INCOHERENT, 1)
    kept = np.clip(np.maximum(kept, pairs.sum(axis=1)), LEAST_KEPT, 1)
    return kept ** (thinning * min(lengths.sum() / PLENTY, 1) ** 2)


def subsampled(counts: sparse.csr_array, kept: np.ndarray) -> sparse.csr_array:
    """Rounds the running total, so that no document's length is left to chance."""
    least = np.minimum(LEAST_LENGTH / np.maximum(counts.sum(axis=1), 1), 1)
    sampled, total = np.empty_like(counts.data), 0.0
    for cells, own_least in _in_parts(counts, least):
        expected = counts.data[cells] * np.maximum(kept[counts.indices[cells]], own_least)
        running = np.cumsum(np.append(total, expected))
        sampled[cells], total = np.diff(np.floor(running + 0.5)), running[-1]
    result = sparse.csr_array((sampled, counts.indices.copy(), counts.indptr.copy()), counts.shape)
    result.eliminate_zeros()
    return result


def _in_parts(
    counts: sparse.csr_array, of_documents: np.ndarray
) -> Iterator[tuple[slice, np.ndarray]]:
    """Stretches of the stored counts, in order, with the value of each count's document."""
    for first in range(0, counts.shape[0], DOCUMENTS_AT_ONCE):
        starts = counts.indptr[first : first + DOCUMENTS_AT_ONCE + 1]
        values = of_documents[first : first + DOCUMENTS_AT_ONCE]
        yield slice(starts[0], starts[-1]), np.repeat(values, np.diff(starts))


def _divergence(
    counts: sparse.csr_array, lengths: np.ndarray, frequencies: np.ndarray
) -> np.ndarray:
    """For each word, Σ n·log(n / μ) over documents, where an even spread would give each μ."""
    divergence = np.zeros(len(frequencies))
    for cells, shares in _in_parts(counts, lengths / lengths.sum()):
        words, n = counts.indices[cells], counts.data[cells]
        np.add.at(divergence, words, n * np.log(n / (shares * frequencies[words])))
    return divergence


def _divergence_by_chance(lengths: np.ndarray, frequencies: np.ndarray) -> np.ndarray:
    """Its expectation if n ~ Poisson(μ), taking documents of about one length together."""
    n, mu = np.arange(1, 120)[:, None], np.geomspace(1e-10, 40, 200)
    expected = (np.exp(n * np.log(mu) - mu - gammaln(n + 1)) * n * np.log(n / mu)).sum(axis=0)
    steps, documents = np.unique(np.round(8 * np.log(lengths[lengths > 0])), return_counts=True)
    log_mu = np.log(np.maximum(frequencies, 1) / lengths.sum())[:, None] + steps / 8
    return np.exp(np.interp(log_mu, np.log(mu), np.log(expected))) @ documents


def _context_coherence(counts: sparse.csr_array, kept: np.ndarray) -> np.ndarray:
    """For each word, the mean cosine of two documents that have it and are in different
    stretches, over that of the average token kept.

    Pages that say "regiment" are alike in any book, and pages that say "Peter" are not. Both words
    are bursty, so only this tells a subject from a name that happens to recur.
    """
    present = sparse.csr_array((np.ones(counts.nnz), counts.indices, counts.indptr), counts.shape)
    places = _latent_axes(present, kept)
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


def _latent_axes(present: sparse.csr_array, kept: np.ndarray) -> np.ndarray:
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


def specific_pairs(
    pairs: sparse.csr_array, counts: sparse.csr_array, settings: Settings
) -> sparse.csr_array:
    """A word's weight goes to "none" as far as it is spread over headings, or over documents."""
    if not (settings.specificity and pairs.nnz):
        return pairs
    focus = (pairs * pairs).sum(axis=1) / np.maximum(pairs.sum(axis=1) ** 2, 1e-30)
    absence = 1 - np.bincount(counts.indices, minlength=counts.shape[1]) / (counts.shape[0] + 1)
    kept = 1 - settings.specificity * (1 - np.sqrt(focus) * absence**2)
    return sparse.diags_array(kept) @ pairs
