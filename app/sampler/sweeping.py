"""One pass over every token, ordinary or supervised."""

import numpy as np
from scipy import sparse

from app.sampler.kernels.counts import Counts
from app.sampler.kernels.draws import Choices, new_streams
from app.sampler.kernels.gibbs import Bench, sweep_block
from app.sampler.kernels.lanes import LANES
from app.sampler.kernels.placing import Supervision, force_block
from app.sampler.state import State, aligned_zeros
from app.sampler.tokens import Block

SPARES = 16


def sweep_tokens(state: State, random: np.random.Generator, *, supervised: bool) -> None:
    corpus = state.corpus
    if not corpus.settings.moves:  # with them, topics are born of splits and headings rehoused
        _open_spares(state, corpus.usable & (state.homes == 0) & supervised, random)
    set_priors(state)
    forced = np.zeros(corpus.size, np.bool_)
    supervision = _supervision(state, forced) if supervised else None
    benches = _benches(state)
    streams = new_streams(random, corpus.shards**2)

    def step(index: int, block: Block, counts: Counts) -> None:
        if supervision:
            force_block(block, counts, supervision, streams[index])
        sweep_block(block, counts, forced, benches[index % corpus.shards], streams[index])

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
    """A label's topic is its home half the time, and otherwise where its tokens are now."""
    tokens = state.label_topics()
    tokens[0] = 0
    shares = tokens / np.maximum(2 * tokens.sum(axis=1, keepdims=True), 1)
    shares[np.arange(1, len(shares)), state.homes] += 1 - shares[1:].sum(axis=1)
    shares[1:][state.homes == 0] = 0
    topics_of_label = Choices.of(sparse.csr_array(shares[:, 1:]))
    chance = float(state.corpus.settings.supervision)
    return Supervision(chance, state.corpus.labels_of_word, topics_of_label, state.labels, forced)


def _benches(state: State) -> list[Bench]:
    """One for each shard of documents."""
    rows = aligned_zeros((state.corpus.shards, 7, state.width + 2 * LANES), np.float32)
    rows.fill(1)  # padding divides by `others`
    documents = len(state.corpus.tokens.lengths)
    return [
        Bench._make([*row[:6], np.empty(documents, np.float32), row[6].view(np.int32)])
        for row in rows
    ]
