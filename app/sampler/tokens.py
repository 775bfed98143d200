"""The corpus as the kernels walk it: block by block, word by word, document by document."""

from typing import NamedTuple

import numpy as np
from scipy import sparse


class Tokens(NamedTuple):
    """Documents and words are each dealt into P shards, which makes P × P blocks.

    Blocks come diagonal by diagonal. The P blocks of a diagonal share no document and no word,
    so they can be swept at the same time.
    """

    words: np.ndarray  # int32, one a token
    documents: np.ndarray  # int32, one a token
    blocks: np.ndarray  # int64, P² + 1: where each block's tokens begin
    lengths: np.ndarray  # int64, tokens in each document
    frequencies: np.ndarray  # int64, tokens of each word

    @property
    def shards(self) -> int:
        return round((len(self.blocks) - 1) ** 0.5)

    def diagonals(self) -> list[range]:
        size = self.shards
        return [range(first, first + size) for first in range(0, size * size, size)]


def lay_out(counts: sparse.csr_array, shards: int = 0) -> Tokens:
    lengths, frequencies = counts.sum(axis=1), counts.sum(axis=0)
    shards = shards or _shards_for(lengths)
    cells = counts.tocsc().tocoo()
    document_shard = _deal(lengths, shards)[cells.row]
    diagonal = (_deal(frequencies, shards)[cells.col] - document_shard) % shards
    block = diagonal * shards + document_shard
    order = np.argsort(block, kind="stable")
    repeats = cells.data[order]
    sizes = np.bincount(block, cells.data, shards * shards).astype(np.int64)
    return Tokens(
        words=np.repeat(cells.col[order].astype(np.int32), repeats),
        documents=np.repeat(cells.row[order].astype(np.int32), repeats),
        blocks=np.concatenate([[0], np.cumsum(sizes)]),
        lengths=lengths.astype(np.int64),
        frequencies=frequencies.astype(np.int64),
    )


def _shards_for(lengths: np.ndarray) -> int:
    """A power of two that leaves each block 15,000 tokens, enough to outweigh handing it over."""
    most = min((lengths.sum() / 15_000) ** 0.5, np.count_nonzero(lengths) / 4, 32)
    return 2 ** int(np.log2(max(most, 1)))


def _deal(sizes: np.ndarray, shards: int) -> np.ndarray:
    """Deal from the largest down, back and forth, so that the shards weigh about the same."""
    turn = np.empty(len(sizes), np.int64)
    turn[np.argsort(-sizes, kind="stable")] = np.arange(len(sizes)) % (2 * shards)
    return np.minimum(turn, 2 * shards - 1 - turn).astype(np.int16)
