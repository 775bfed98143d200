"""Give the weight of unspecific words to "none"."""

import numpy as np
from scipy import sparse

from app.sampler.settings import Settings


def specific_pairs(
    pairs: sparse.csr_array, counts: sparse.csr_array, settings: Settings
) -> sparse.csr_array:
    """A word is unspecific as far as it is spread over many headings, or over the documents."""
    if not (settings.specificity and pairs.nnz):
        return pairs
    focus = (pairs * pairs).sum(axis=1) / np.maximum(pairs.sum(axis=1) ** 2, 1e-30)
    absence = 1 - np.bincount(counts.indices, minlength=counts.shape[1]) / (counts.shape[0] + 1)
    kept = 1 - settings.specificity * (1 - np.sqrt(focus) * absence**2)
    return sparse.diags_array(kept) @ pairs
