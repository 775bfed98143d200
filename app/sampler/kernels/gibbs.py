"""The ordinary step: p(z = k) ∝ θ_k · φ_k = (n_dk + α·β_k) · (n_wk + η) / (n_k + V·η).

The topics in the word's list are weighed exactly, eight at a time. All the others together take
about one draw in a hundred, so a bound stands in for them until a draw lands on it.

So that a token need not wait for the draw before it, that draw is left out of the list. What it
adds to its topic's weight is a bucket of its own, and the mixture is the exact conditional.
"""

from typing import NamedTuple

import numpy as np

from app.sampler.blocks import Block
from app.sampler.kernels.compiling import helper, kernel
from app.sampler.kernels.counts import Counts, Word, close_word, find, open_word
from app.sampler.kernels.draws import ZERO, aim, descend, uniform, uniforms
from app.sampler.kernels.simd import LANES, Lanes, fill, gather, lane, load, prefetch, store, total

Topic = np.uint32
NONE = np.uint32(2**32 - 1)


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
        d, bound = NONE, ZERO
        # The topics of the last two draws, not yet listed; and the same, if in this document.
        due = due_here = last = last_here = NONE
        at = np.uint64(0)  # the last one's place in the list
        for i in tokens:
            if forced[i]:
                continue
            if block.documents[i] != d:
                d, due_here, last_here = block.documents[i], NONE, NONE
                bound = scratch.bounds[d]
                _prefetch_document(counts.n_dk, block.documents, i)
                _align_document(word, size, counts.n_dk[d], scratch)
            own = counts.topics[i]
            counts.n_dk[d, own] -= 1
            counts.n_k[own] -= 1
            totals = _weigh(own, due, due_here, word, size, scratch)
            u, v = uniforms(stream)
            hit, depth = aim(totals, u, bound)
            extra = _extra(at, last, last_here, word, scratch)
            follows = v * (lane(total(totals), 0) + bound + extra) < extra
            if hit >= 0 or follows:
                hit_at = np.uint64(descend(scratch.sums, size, hit & (LANES - 1), depth))
                at = hit_at + (at - hit_at) * np.uint64(follows)  # a branch would often miss
                due, due_here = last, last_here
                counts.topics[i] = last = last_here = word.topics[at]
            else:
                overshoot = u * bound - (1 - u) * lane(total(totals), 0)
                totals = _weigh(NONE, last, last_here, word, size, scratch)
                k = _look_further(overshoot, totals, word, size, d, counts, scratch, stream)
                counts.topics[i] = k or own
                size = _enter(counts.topics[i], word, size, d, counts, scratch)
                due = due_here = last = last_here = NONE
        for j in range(0, size, LANES):
            listed = load(word.topics, j)
            store(word.n_wk, j, load(word.n_wk, j) + (listed == due) + (listed == last))
        # These tallies can wait: an open word's listed topics are read from `scratch`.
        for i in tokens:
            if not forced[i]:
                d, k = block.documents[i], counts.topics[i]
                counts.n_dk[d, k] += 1
                counts.n_k[k] += 1
                scratch.bounds[d] += scratch.ceilings[k]
        close_word(counts, w, word, size)


@helper
def _weigh(
    own: Topic, due: Topic, due_here: Topic, word: Word, size: int, scratch: Scratch
) -> Lanes:
    """Take a token out of topic `own`, put one in `due`, and return each lane's total weight."""
    sums = fill(ZERO)
    for j in range(0, size, LANES):
        listed = load(word.topics, j)
        n_wk = load(word.n_wk, j) + ((listed == due) - (listed == own))
        theta = load(scratch.theta, j) + ((listed == due_here) - (listed == own))
        sums = sums + theta * (n_wk + load(word.eta, j)) / (n_wk + load(scratch.others, j))
        store(word.n_wk, j, n_wk)
        store(scratch.theta, j, theta)
        store(scratch.sums, j, sums)
    return sums


@helper
def _extra(
    at: np.uint64, last: Topic, last_here: Topic, word: Word, scratch: Scratch
) -> np.float32:
    """What the last token, which is not yet counted, adds to the weight of its topic."""
    n_wk, theta = np.float32(word.n_wk[at]), scratch.theta[at]
    above, below = n_wk + word.eta[at], n_wk + scratch.others[at]
    more, here = np.float32(last != NONE), np.float32(last_here != NONE)
    gain = here * (above + more) * below + more * theta * (below - above)
    return gain / (below * (below + more))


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
