"""The counts that the sampler keeps.

With a small η a word sits in few topics, so each word has a short list in place of a row.
Topics are known here by their slot. Slot 0 is never used, and pads the lists to whole lanes.
"""

from typing import NamedTuple

import numpy as np

from app.sampler.blocks import Block
from app.sampler.kernels.compiling import helper, kernel
from app.sampler.kernels.simd import LANES, fill, load, lowest_lane, prefetch


class Word(NamedTuple):
    """One word's list, or every word's end to end."""

    topics: np.ndarray  # uint32
    n_wk: np.ndarray  # int32
    eta: np.ndarray  # float32: η, but more where the word is pulled in and 0 where kept out


class Counts(NamedTuple):
    """The counts and their priors. The number of slots is a multiple of LANES."""

    n_k: np.ndarray  # int32, slots; each block works on a copy of its own
    n_dk: np.ndarray  # int32, documents × slots
    topics: np.ndarray  # uint32: each token's slot
    lists: Word
    starts: np.ndarray  # int64, words: where each list begins
    sizes: np.ndarray  # int64, words
    alpha_beta: np.ndarray  # float32, slots
    v_eta: np.ndarray  # float32, slots: η summed over the words
    eta: np.float32


@helper
def open_word(counts: Counts, block: Block, run: int) -> tuple[Word, int]:
    """The list of a run's word, and its size. Those of the runs to come are fetched meanwhile."""
    topics, n_wk, eta = counts.lists
    last = len(block.words) - 1
    prefetch(counts.starts, block.words[min(run + 6, last)])
    prefetch(counts.sizes, block.words[min(run + 6, last)])
    following = counts.starts[block.words[min(run + 2, last)]]
    for line in (following, following + 16):
        prefetch(topics, line)
        prefetch(n_wk, line)
        prefetch(eta, line)
    start = counts.starts[block.words[run]]
    return Word(topics[start:], n_wk[start:], eta[start:]), counts.sizes[block.words[run]]


@helper
def find(word: Word, size: int, k: int, eta: float) -> tuple[int, int]:
    """Where topic k is in the list, adding it if need be, and the list's size."""
    for j in range(0, size, LANES):
        at = lowest_lane(load(word.topics, j) == k)
        if at < LANES:
            return j + at, size
    word.topics[size], word.eta[size] = k, eta
    return size, size + 1


@helper
def close_word(counts: Counts, w: int, word: Word, size: int) -> None:
    """Drop the topics that the word has left.

    Lists are kept in order, so that the assignments alone fix how every sum is rounded.
    """
    (topics, n_wk, etas), kept, emptied = word, 0, fill(0)
    for j in range(0, size, LANES):
        emptied = emptied + ((load(n_wk, j) == 0) & (load(topics, j) >= 1))
    if lowest_lane(emptied) == LANES and size == counts.sizes[w]:
        return
    for j in range(size):
        entry = topics[j], n_wk[j], etas[j]
        topics[j], n_wk[j], etas[j] = 0, 0, 0
        if entry[1] or entry[2] != counts.eta:
            at = kept
            while at > 0 and topics[at - 1] > entry[0]:
                topics[at], n_wk[at], etas[at] = topics[at - 1], n_wk[at - 1], etas[at - 1]
                at -= 1
            topics[at], n_wk[at], etas[at] = entry
            kept += 1
    counts.sizes[w] = kept


@kernel
def count_block(block: Block, counts: Counts) -> None:
    """Add the block's tokens to the counts."""
    for run, w in enumerate(block.words):
        word, size = open_word(counts, block, run)
        for i in range(block.starts[run], block.starts[run + 1]):
            k = counts.topics[i]
            j, size = find(word, size, k, counts.eta)
            word.n_wk[j] += 1
            counts.n_dk[block.documents[i], k] += 1
            counts.n_k[k] += 1
        close_word(counts, w, word, size)
