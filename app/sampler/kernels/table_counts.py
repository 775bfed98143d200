"""Passes over the counts between sweeps, for the tables and the likelihood.

Most counts are small, so those are only put in a histogram, and dealt with all at once later.
"""

import math

import numpy as np

from app.sampler.kernels.compiling import helper, kernel
from app.sampler.kernels.counts import Counts
from app.sampler.kernels.draws import uniform

SMALL = 32


@kernel
def count_tables(
    shard: np.ndarray, counts: Counts, histogram: np.ndarray, tables: np.ndarray, stream: np.ndarray
) -> float:
    """Count documents by min(n_dk, SMALL) and k. For the tokens past SMALL, draw their tables
    and return their log-likelihood."""
    log_likelihood = 0.0
    for d in shard:
        for k in range(np.uint64(len(tables))):
            n = np.uint32(counts.n_dk[d, k])
            histogram[min(n, np.uint32(SMALL)), k] += 1
            if n > SMALL:
                prior = np.float64(counts.alpha_beta[k])
                tables[k] += _late_tables(n, prior, stream)
                log_likelihood += math.lgamma(prior + n) - math.lgamma(prior + SMALL)
    return log_likelihood


@helper
def _late_tables(tokens: int, prior: float, stream: np.ndarray) -> int:
    """Token j opens a table with chance prior / (prior + j). That only falls, so leap ahead
    as if it stayed put, and keep each table so found with the ratio of the two chances."""
    tables, j = 0, float(SMALL)
    while True:
        ahead = j + np.floor(math.log(1.0 - uniform(stream)) / math.log1p(-prior / (prior + j)))
        if not ahead < tokens:
            return tables
        tables += uniform(stream) * (prior + ahead) < prior + j
        j = ahead + 1


@kernel
def word_likelihood(first: int, end: int, counts: Counts, rising: np.ndarray) -> float:
    """Σ log Γ(n_wk + η) / Γ(η) over some words. `rising` has the terms for small counts."""
    log_likelihood = 0.0
    for w in range(first, end):
        for j in range(np.uint64(counts.starts[w]), np.uint64(counts.starts[w] + counts.sizes[w])):
            n, eta = np.uint32(counts.lists.n_wk[j]), np.float64(counts.lists.eta[j])
            if n < len(rising) and eta == counts.eta:
                log_likelihood += rising[n]
            elif n:
                log_likelihood += math.lgamma(n + eta) - math.lgamma(eta)
    return log_likelihood
