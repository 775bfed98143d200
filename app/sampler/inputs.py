"""The two matrices that callers hand in, checked once so that kernels can trust them."""

import numpy as np
from scipy import sparse

from app.errors import InputError, LimitError

MOST_TOKENS = 2**31 - 1
MOST_LABELS = 2**15 - 1


def checked_counts(counts: sparse.sparray, words: int | None = None) -> sparse.csr_array:
    """Documents × words in canonical form, as a copy."""
    counts = _canonical(counts, "counts")
    if (counts.data != np.floor(counts.data)).any():
        raise InputError("Word counts must be whole numbers.", field="counts")
    if counts.data.sum(dtype=np.float64) > MOST_TOKENS:
        raise LimitError(f"A run takes at most {MOST_TOKENS:,} words.", field="counts")
    if words is not None and counts.shape[1] != words:
        message = f"The counts have {counts.shape[1]:,} words, but the model has {words:,}."
        raise InputError(message, field="counts")
    return counts.astype(np.int32, copy=False)


def checked_pairs(pairs: sparse.sparray | None, words: int) -> sparse.csr_array:
    """Words × labels in canonical form, as a copy."""
    pairs = _canonical(sparse.csr_array((words, 0)) if pairs is None else pairs, "pairs")
    if pairs.shape[0] != words:
        message = f"The pairs have {pairs.shape[0]:,} words, but the counts have {words:,}."
        raise InputError(message, field="pairs")
    if pairs.shape[1] > MOST_LABELS:
        raise LimitError(f"A run takes at most {MOST_LABELS:,} headings.", field="pairs")
    if (pairs.sum(axis=1) > 1.0001).any():
        raise InputError("A word's weights must sum to 1 or less.", field="pairs")
    return pairs.astype(np.float64, copy=False)


def _canonical(matrix: sparse.sparray, field: str) -> sparse.csr_array:
    matrix = sparse.csr_array(matrix, copy=True)
    if matrix.ndim != 2:
        raise InputError(f"The {field} must be a matrix.", field=field)
    if not (np.isfinite(matrix.data) & (matrix.data >= 0)).all():
        raise InputError(f"The {field} must be finite and not negative.", field=field)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix
