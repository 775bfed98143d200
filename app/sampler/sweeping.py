"""Passes over the tokens: a sweep, ordinary or supervised, and the reassignment of strays."""

import numpy as np
from scipy import sparse

from app.sampler.blocks import Block
from app.sampler.kernels.counts import Counts
from app.sampler.kernels.draws import new_streams
from app.sampler.kernels.gibbs import Scratch, sweep_block
from app.sampler.kernels.placing import Phi, Supervision, force_block, group, place_block
from app.sampler.kernels.simd import LANES
from app.sampler.state import State, aligned_zeros

SPARES = 16


def sweep_tokens(state: State, random: np.random.Generator, *, supervised: bool) -> None:
    corpus = state.corpus
    if not corpus.settings.moves:  # with them, topics are born of splits and headings rehoused
        _open_spares(state, corpus.usable & (state.homes == 0) & supervised, random)
    set_priors(state)
    forced = np.zeros(corpus.size, np.bool_)
    supervision = _supervision(state, forced) if supervised else None
    scratches = _scratches(state)
    streams = new_streams(random, corpus.shards**2)

    def step(index: int, block: Block, counts: Counts) -> None:
        if supervision:
            force_block(block, counts, supervision, streams[index])
        sweep_block(block, counts, forced, scratches[index % corpus.shards], streams[index])

    state.each_block(step)
    state.register()


def _open_spares(state: State, homeless: np.ndarray, random: np.random.Generator) -> None:
    """Break the mass that no topic holds, stick by stick, over the free slots. Topics are born
    there, and headings whose home has died take the first."""
    free = state.free_slots(SPARES + int(homeless.sum()))
    state.homes[homeless] = free[: homeless.sum()]
    sticks = np.append(random.beta(1, state.gamma, len(free) - 1), 1)
    state.beta[free] = sticks * np.cumprod(np.append(max(1 - state.beta.sum(), 0), 1 - sticks[:-1]))


def set_priors(state: State) -> None:
    # Arithmetic on subnormal floats is slow, and a topic with tokens needs a prior above 0.
    state.counts.alpha_beta[1:] = np.maximum(state.alpha * state.beta[1:], 1e-20)


def _supervision(state: State, forced: np.ndarray) -> Supervision:
    labelled = np.flatnonzero(state.labels != 0)
    ends, topics = np.zeros(len(state.homes) + 1, np.int64), np.empty(len(labelled), np.uint32)
    group(state.labels[labelled], state.topics[labelled], ends, topics)
    chance, psi = float(state.corpus.settings.supervision), state.corpus.labels_of_word
    return Supervision(chance, psi, state.homes, ends, topics, state.labels, forced)


def _scratches(state: State) -> list[Scratch]:
    """One for each shard of documents."""
    rows = aligned_zeros((state.corpus.shards, 7, state.width + 2 * LANES), np.float32)
    rows.fill(1)  # padding divides by `others`
    documents = len(state.corpus.tokens.lengths)
    return [
        Scratch._make([*row[:6], np.empty(documents, np.float32), row[6].view(np.int32)])
        for row in rows
    ]


def reassign(
    state: State, n_dk: np.ndarray, n_wk: sparse.csr_array, random: np.random.Generator
) -> None:
    """Each token in slot 0 draws a topic ∝ (n_dk + α·β_k) · n_wk / n_k."""
    theta = np.add(n_dk, state.alpha * state.beta + 1e-12, dtype=np.float32, order="C")
    phi = _phi(state, n_wk)
    state.corpus.each_block(
        lambda block, stream: place_block(block, state.topics, theta, phi, stream), random
    )


def _phi(state: State, n_wk: sparse.csr_array) -> Phi:
    """A word with no topic that is open to it may take any, or failing that the last slot."""
    slots, n_k = state.slots(), n_wk.sum(axis=0)
    bars = np.array([(w, slots[t]) for w, t in state.guidance.keep_out if t in slots], np.int64)
    barred = sparse.csr_array((np.ones(len(bars)), tuple(bars.reshape(-1, 2).T)), shape=n_wk.shape)
    phi = n_wk @ sparse.diags_array(1 / np.maximum(n_k, 1))
    for refuge in (n_k > 0, np.arange(state.width) == state.width - 1):
        phi -= phi * barred
        phi += sparse.csr_array(np.diff(phi.indptr)[:, None] == 0) @ sparse.csr_array(refuge[None])
    weights = phi.data.astype(np.float32)
    return Phi(phi.indptr.astype(np.int64), phi.indices.astype(np.uint32), weights)
