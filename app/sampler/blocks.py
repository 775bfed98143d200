"""The corpus as the kernels walk it: block by block, word by word, document by document."""

from typing import NamedTuple

import numpy as np
from scipy import sparse


class Block(NamedTuple):
    """A run is the tokens of one word in one block."""

    words: np.ndarray  # uint32, one a run
    starts: np.ndarray  # uint32, runs + 1: each run's first token
    shard: np.ndarray  # uint32: the documents of this block's shard
    documents: np.ndarray  # uint32, one for every token of the corpus


class Tokens(NamedTuple):
    """Documents and words are each dealt into P shards, which makes P × P blocks.

    The P blocks of a diagonal share no document and no word, so they can be swept at once.
    """

    diagonals: list[list[Block]]
    words: np.ndarray  # uint32, one a token
    documents: np.ndarray  # uint32, one a token
    lengths: np.ndarray  # int64, tokens in each document
    frequencies: np.ndarray  # int64, tokens of each word
    shard_of_word: np.ndarray


def lay_out(counts: sparse.csr_array, shards: int = 0) -> Tokens:
    lengths, frequencies = counts.sum(axis=1, dtype=np.int64), counts.sum(axis=0, dtype=np.int64)
    shards = shards or _shards_for(lengths)
    shard_of_document, shard_of_word = _deal(lengths, shards), _deal(frequencies, shards)
    cells = counts.tocsc().tocoo()
    blocks = shard_of_word[cells.col] * shards + shard_of_document[cells.row]
    order = np.argsort(blocks, kind="stable")
    words = np.repeat(cells.col[order].astype(np.uint32), cells.data[order])
    documents = np.repeat(cells.row[order].astype(np.uint32), cells.data[order])
    edges = np.append(0, np.bincount(blocks, cells.data, shards**2).cumsum()).astype(np.int64)
    members = [np.flatnonzero(shard_of_document == s).astype(np.uint32) for s in range(shards)]

    def block(word_shard: int, document_shard: int) -> Block:
        first, end = edges[word_shard * shards + document_shard :][:2]
        starts = first + np.flatnonzero(np.diff(words[first:end], prepend=-1))
        runs = np.append(starts, end).astype(np.uint32)
        return Block(words[starts], runs, members[document_shard], documents)

    diagonals = [[block((s + turn) % shards, s) for s in range(shards)] for turn in range(shards)]
    return Tokens(diagonals, words, documents, lengths, frequencies, shard_of_word)


def _shards_for(lengths: np.ndarray) -> int:
    """A power of two that leaves each block 30,000 tokens, enough to outweigh handing it over."""
    most = min((lengths.sum() / 30_000) ** 0.5, np.count_nonzero(lengths) / 4, 32)
    return 2 ** int(np.log2(max(most, 1)))


def _deal(sizes: np.ndarray, shards: int) -> np.ndarray:
    """Deal from the largest down, back and forth, so that the shards weigh about the same."""
    turn = np.empty(len(sizes), np.int64)
    turn[np.argsort(-sizes, kind="stable")] = np.arange(len(sizes)) % (2 * shards)
    return np.minimum(turn, 2 * shards - 1 - turn).astype(np.int16)
