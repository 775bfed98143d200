"""Give the weight of unspecific words to "none"."""

from scipy import sparse

from app.sampler.settings import Settings


def specific_pairs(
    pairs: sparse.csr_array, counts: sparse.csr_array, settings: Settings
) -> sparse.csr_array:
    return pairs
