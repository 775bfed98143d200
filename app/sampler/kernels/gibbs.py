"""The ordinary step: p(z = k) ∝ θ_k · φ_k = (n_dk + α·β_k) · (n_wk + η) / (n_k + V·η).

The topics in the word's list are weighed exactly, eight at a time. All the others together take
about one draw in a hundred, so a bound stands in for them until a draw lands on it.
"""

from typing import NamedTuple

import numpy as np

from app.sampler.blocks import Block
from app.sampler.kernels.compiling import helper, kernel
from app.sampler.kernels.counts import Counts, Word, close_word, find, open_word
from app.sampler.kernels.draws import ZERO, aim, descend, uniform
from app.sampler.kernels.simd import LANES, Lanes, fill, gather, lane, load, prefetch, store, total

NO_DOCUMENT = np.uint32(2**32 - 1)


class Scratch(NamedTuple):
    """A thread's working arrays: float32, but for the last."""

    # Alongside the open word's list:
    theta: np.ndarray  # n_dk + α·β_k
    alpha_beta: np.ndarray
    others: np.ndarray  # n_k + V·η, less this word's tokens
    sums: np.ndarray  # θ·φ, summed down each lane
    # By topic:
    unlisted: np.ndarray  # θ·φ of the topics outside the list, summed down each lane
    ceilings: np.ndarray  # the most that η / (n_k + V·η) can be during this block
    # By document:
    bounds: np.ndarray  # the most that the unlisted topics can weigh
    leavers: np.ndarray  # int32, by topic: tokens of this block


@kernel
def sweep_block(
    block: Block, counts: Counts, forced: np.ndarray, scratch: Scratch, stream: np.ndarray
) -> None:
    _bound_unlisted(block, counts, scratch)
    for run, w in enumerate(block.words):
        word, size = open_word(counts, block, run)
        tokens = range(np.uint64(block.starts[run]), np.uint64(block.starts[run + 1]))
        _align_topics(word, size, counts, scratch)
        d, bound = NO_DOCUMENT, ZERO
        for i in tokens:
            if forced[i]:
                continue
            if block.documents[i] != d:
                d = block.documents[i]
                bound = scratch.bounds[d]
                _prefetch_document(counts.n_dk, block.documents, i)
                _align_document(word, size, counts.n_dk[d], scratch)
            _tally(counts, scratch, d, counts.topics[i], -1)
            totals = _weigh_without(counts.topics[i], word, size, scratch)
            u = uniform(stream)
            hit, depth = aim(totals, u, bound)
            if hit >= 0:
                counts.topics[i] = lane(_enter_at(depth, word, size, scratch), hit)
            else:
                overshoot = u * bound - (1 - u) * lane(total(totals), 0)
                k = _look_further(overshoot, totals, word, size, d, counts, scratch, stream)
                counts.topics[i] = k or counts.topics[i]
                size = _enter(counts.topics[i], word, size, d, counts, scratch)
        # These tallies can wait: an open word's listed topics are read from `scratch`.
        for i in tokens:
            if not forced[i]:
                _tally(counts, scratch, block.documents[i], counts.topics[i], 1)
        counts.sizes[w] = close_word(word, size, counts.eta)


@helper
def _weigh_without(k: int, word: Word, size: int, scratch: Scratch) -> Lanes:
    """Take a token out of topic k, weigh the list, and return each lane's total."""
    sums = fill(ZERO)
    for j in range(0, size, LANES):
        own = load(word.topics, j) == k
        n_wk, theta = load(word.n_wk, j) - own, load(scratch.theta, j) - own
        phi = (n_wk + load(word.eta, j)) / (n_wk + load(scratch.others, j))
        sums = sums + theta * phi
        store(word.n_wk, j, n_wk)
        store(scratch.theta, j, theta)
        store(scratch.sums, j, sums)
    return sums


@helper
def _enter_at(depth: Lanes, word: Word, size: int, scratch: Scratch) -> Lanes:
    """Put the token where the sums first pass its depth. Its topic is in the lane that was hit."""
    topics, reached = fill(0), depth >= ZERO
    for j in range(0, size, LANES):
        passed = depth >= load(scratch.sums, j)
        chosen = reached - passed
        store(word.n_wk, j, load(word.n_wk, j) + chosen)
        store(scratch.theta, j, load(scratch.theta, j) + chosen)
        topics, reached = topics + (load(word.topics, j) & (passed - reached)), passed
    return topics


@helper
def _enter(k: int, word: Word, size: int, d: int, counts: Counts, scratch: Scratch) -> int:
    """Put the token in topic k, which need not be listed, and return the list's size."""
    j, grown = find(word, size, k, counts.eta)
    if grown > size:
        scratch.alpha_beta[j] = counts.alpha_beta[k]
        scratch.theta[j] = counts.n_dk[d, k] + counts.alpha_beta[k]
        scratch.others[j] = counts.n_k[k] + counts.v_eta[k]
    word.n_wk[j] += 1
    scratch.theta[j] += 1
    return grown


@helper
def _look_further(
    overshoot: float,
    listed: Lanes,
    word: Word,
    size: int,
    d: int,
    counts: Counts,
    scratch: Scratch,
    stream: np.ndarray,
) -> int:
    """The topic of a draw that went past the list, or 0 if the token has to stay.

    A draw that is past the unlisted topics' true weight too is rejected, and made again with
    that weight for the bound. So the bound costs time, never accuracy.
    """
    unlisted = _weigh_unlisted(word, size, counts.n_dk[d], counts, scratch)
    weight = lane(total(unlisted), 0)
    if not 0 <= overshoot < weight:
        hit, depth = aim(listed, uniform(stream), weight)
        if hit >= 0:
            return word.topics[descend(scratch.sums, size, hit, depth)]
    hit, depth = aim(unlisted, uniform(stream), ZERO)
    return descend(scratch.unlisted, len(counts.n_k), hit, depth) if hit >= 0 else 0


@helper
def _weigh_unlisted(
    word: Word, size: int, n_dk: np.ndarray, counts: Counts, scratch: Scratch
) -> Lanes:
    for k in range(0, len(n_dk), LANES):
        store(scratch.unlisted, k, fill(counts.eta))
    for j in range(size):
        scratch.unlisted[word.topics[j]] = 0
    sums = fill(ZERO)
    for k in range(0, len(n_dk), LANES):
        theta = load(n_dk, k) + load(counts.alpha_beta, k)
        sums = sums + theta * load(scratch.unlisted, k) / (
            load(counts.n_k, k) + load(counts.v_eta, k)
        )
        store(scratch.unlisted, k, sums)
    return sums


@helper
def _tally(counts: Counts, scratch: Scratch, d: int, k: int, tokens: int) -> None:
    counts.n_dk[d, k] += tokens
    counts.n_k[k] += tokens
    scratch.bounds[d] += scratch.ceilings[k] * np.float32(tokens)


@helper
def _align_topics(word: Word, size: int, counts: Counts, scratch: Scratch) -> None:
    for j in range(0, size, LANES):
        others = gather(counts.n_k, word.topics, j) - load(word.n_wk, j)
        store(scratch.others, j, others + gather(counts.v_eta, word.topics, j))
        store(scratch.alpha_beta, j, gather(counts.alpha_beta, word.topics, j))


@helper
def _align_document(word: Word, size: int, n_dk: np.ndarray, scratch: Scratch) -> None:
    for j in range(0, size, LANES):
        store(scratch.theta, j, gather(n_dk, word.topics, j) + load(scratch.alpha_beta, j))


@helper
def _prefetch_document(n_dk: np.ndarray, documents: np.ndarray, i: int) -> None:
    """The counts that a token soon to come will read. With many pages they outgrow the cache."""
    row = n_dk[documents[min(i + np.uint64(4), np.uint64(len(documents) - 1))]]
    for k in range(0, min(len(row), 96), 16):
        prefetch(row, k)


@helper
def _bound_unlisted(block: Block, counts: Counts, scratch: Scratch) -> None:
    """A topic can lose no more than the tokens that this block has in it."""
    topics = range(0, len(counts.n_k), LANES)
    for k in topics:
        store(scratch.leavers, k, fill(0))
    for i in range(np.uint64(block.starts[0]), np.uint64(block.starts[-1])):
        scratch.leavers[counts.topics[i]] += 1
    for k in topics:
        least = load(counts.n_k, k) - load(scratch.leavers, k) + load(counts.v_eta, k)
        store(scratch.ceilings, k, fill(counts.eta) / least)
    for d in block.shard:
        sums = fill(ZERO)
        for k in topics:
            theta = load(counts.n_dk[d], k) + load(counts.alpha_beta, k)
            sums = sums + theta * load(scratch.ceilings, k)
        scratch.bounds[d] = lane(total(sums), 0)
