"""Between sweeps: the tables, then γ, α and β; and the likelihood, which reads the same counts."""

from functools import lru_cache

import numpy as np
from scipy.special import gammaln

from app.sampler.kernels.draws import new_streams
from app.sampler.kernels.table_counts import SMALL, count_tables, word_likelihood
from app.sampler.state import State
from app.sampler.sweeping import set_priors

LEAST = 1e-12  # a gamma draw with a tiny shape can round to 0


def resample(state: State, random: np.random.Generator) -> float:
    """Returns log p(words, topics | α, β) as it was before the draws."""
    settings, lengths = state.corpus.settings, state.corpus.tokens.lengths
    lengths = lengths[lengths > 0]
    tables, log_likelihood = draw_tables(state, random)
    log_likelihood -= _log_rising(state.alpha, lengths)
    m, living = tables.sum(keepdims=True), int(np.count_nonzero(tables))
    state.gamma = draw_concentration(
        state.gamma, m, living, settings.gamma_shape, settings.gamma_rate, random
    )
    state.alpha = draw_concentration(
        state.alpha, lengths, m[0], settings.alpha_shape, settings.alpha_rate, random
    )
    state.beta = draw_beta(tables, state.gamma, random)
    return log_likelihood + _word_likelihood(state)


def draw_tables(state: State, random: np.random.Generator) -> tuple[np.ndarray, float]:
    """Each topic's tables, m_·k; and Σ log Γ(n_dk + α·β_k) / Γ(α·β_k).

    A document's token j in topic k, counted from 0, opens a table with chance αβ_k / (αβ_k + j).
    """
    set_priors(state)
    blocks = state.corpus.tokens.diagonals[0]
    histograms = np.zeros((len(blocks), SMALL + 1, state.width), np.int32)
    tables, streams = (
        np.zeros((len(blocks), state.width), np.int64),
        new_streams(random, len(blocks)),
    )
    late = state.corpus.pool.map(
        lambda s: count_tables(blocks[s].shard, state.counts, histograms[s], tables[s], streams[s]),
        len(blocks),
    )
    having_token = histograms.sum(axis=0)[:0:-1].cumsum(axis=0)[::-1]
    j, k = np.nonzero(having_token)
    documents, prior = having_token[j, k], state.counts.alpha_beta[k].astype(np.float64)
    early = np.bincount(k, random.binomial(documents, prior / (prior + j)), state.width)
    return early + tables.sum(axis=0), sum(late) + (documents * np.log(prior + j)).sum()


def draw_concentration(
    current: float,
    customers: np.ndarray,
    tables: float,
    shape: float,
    rate: float,
    random: np.random.Generator,
) -> float:
    """Given restaurants with so many customers each, and so many tables in all.

    Teh et al. (2006), appendix A; with one restaurant it is Escobar and West's (1995) scheme.
    """
    shape += tables - (random.random(len(customers)) * (customers + current) < customers).sum()
    rate -= np.log(random.beta(current + 1, customers)).sum()
    return max(float(random.gamma(shape) / rate), LEAST)


def draw_beta(tables: np.ndarray, gamma: float, random: np.random.Generator) -> np.ndarray:
    """Dirichlet(m_·1 … m_·K, γ), less its last part."""
    weights = random.gamma(tables)
    return weights / (weights.sum() + random.gamma(gamma))


def _word_likelihood(state: State) -> float:
    counts, shards = state.counts, state.corpus.shards
    edges = [len(counts.sizes) * s // shards for s in range(shards + 1)]
    rising = _rising_table(float(counts.eta))
    parts = state.corpus.pool.map(
        lambda s: word_likelihood(edges[s], edges[s + 1], counts, rising), shards
    )
    return sum(parts) - _log_rising(counts.v_eta.astype(np.float64), counts.n_k)


@lru_cache(maxsize=4)
def _rising_table(eta: float) -> np.ndarray:
    return np.append(0, np.log(eta + np.arange(2048)).cumsum())


def _log_rising(start: float | np.ndarray, lengths: np.ndarray) -> float:
    return (gammaln(start + lengths) - gammaln(start)).sum()
