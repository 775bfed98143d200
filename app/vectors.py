"""The one idf, cosine and top-k, for sparse vectors of words and dense vectors of meaning."""

from collections.abc import Collection

import numpy as np
from scipy import sparse


def idf(having: np.ndarray, texts: int) -> np.ndarray:
    """From how many of the texts have each word. A word in all of them still counts a little."""
    return np.log((texts + 1) / np.maximum(having, 1)).astype(np.float32)


def inverse_frequencies(counts: sparse.csr_array) -> np.ndarray:
    """Each word's idf over texts × words."""
    return idf(np.bincount(counts.indices, minlength=counts.shape[1]), counts.shape[0])


def unit(vectors: np.ndarray) -> np.ndarray:
    """Dense vectors at length 1, so that their products are cosines. Zeros stay zeros."""
    vectors = vectors.astype(np.float32, copy=False)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)


def unit_rows(weights: sparse.sparray, idf: np.ndarray | None = None) -> sparse.csr_array:
    """Each row's words times their idf, at length 1. An empty row stays empty."""
    rows = sparse.csr_array(weights, dtype=np.float32, copy=True)
    if idf is not None:
        rows.data *= idf[rows.indices]
    lengths = np.sqrt(rows.power(2).sum(axis=1))
    rows.data /= np.repeat(np.maximum(lengths, 1e-30), np.diff(rows.indptr))
    return rows


def cosines(first: sparse.csr_array, second: sparse.csr_array) -> np.ndarray:
    """Between every row of one matrix of unit rows and every row of another."""
    return np.minimum((first @ second.T).toarray(), 1)


def largest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the greatest positive values, greatest first. Ties go to the earlier place."""
    places = np.flatnonzero(values > 0)
    if len(places) > count:
        places = places[values[places] >= np.partition(values[places], -count)[-count]]
    return places[np.argsort(-values[places], kind="stable")][:count]


def held(matrix: sparse.csr_array, row: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns that a row holds, and its values there."""
    cells = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[cells], matrix.data[cells]


def dense_rows(matrix: sparse.csr_array, rows: Collection[int]) -> np.ndarray:
    """For a few rows, this is several times as quick as scipy's indexing."""
    dense = np.zeros((len(rows), matrix.shape[1]), np.float32)
    for place, row in enumerate(rows):
        np.put(dense[place], *held(matrix, row))
    return dense


def top_columns(matrix: sparse.csr_array, count: int) -> list[np.ndarray]:
    """Each row's heaviest columns: for topics × words, each topic's top words."""
    rows = (held(matrix, row) for row in range(matrix.shape[0]))
    return [columns[largest(values, count)] for columns, values in rows]
