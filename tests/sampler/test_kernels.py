"""Single steps, against their formulas."""

import numpy as np
import pytest
from scipy import sparse, stats
from scipy.special import gammaln

from app.sampler import Guidance, Settings
from app.sampler.hyperparameters import draw_tables, resample
from app.sampler.kernels.draws import Choices, choose_each, new_streams
from app.sampler.kernels.gibbs import sweep_block
from app.sampler.sweeping import _scratches, set_priors
from tests.sampler.support import state_of

TOPICS, WORDS = 30, 6


def crowded(eta, listed, **fields):
    """Word 0 is in the even topics up to 2·`listed`, and the first token is one of its."""
    random = np.random.default_rng(0)
    words = np.repeat(range(WORDS), 100)
    topics = np.append(np.arange(100) % listed * 2 + 2, np.arange(500) % TOPICS + 1)
    documents = np.append(0, random.integers(3, size=len(words) - 1))
    beta = random.dirichlet(np.full(TOPICS, 5))
    state = state_of(
        documents, words, topics, WORDS, Settings(eta=eta), beta=beta, alpha=20.0, **fields
    )
    set_priors(state)
    return state


def dense_counts(state, tokens=slice(None)):
    laid_out = state.corpus.tokens
    n_dk, n_wk = np.zeros((3, state.width)), np.zeros((WORDS, state.width))
    np.add.at(n_dk, (laid_out.documents[tokens], state.topics[tokens]), 1)
    np.add.at(n_wk, (laid_out.words[tokens], state.topics[tokens]), 1)
    return n_dk, n_wk


def redraw_first_token(state, streams):
    (block,), (scratch,) = state.corpus.tokens.diagonals[0], _scratches(state)
    others = np.arange(state.corpus.size) > 0
    for stream in streams:
        sweep_block(block, state.counts, others, scratch, stream)
        yield state.topics[0]


@pytest.mark.parametrize(("eta", "listed"), [(0.5, 3), (2.0, 13)])
def test_a_token_is_drawn_from_its_conditional(eta, listed):
    state = crowded(eta, listed)
    n_dk, n_wk = dense_counts(state, slice(1, None))
    weights = (n_dk[0] + state.alpha * state.beta) * (n_wk[0] + eta)
    weights = (weights / (n_wk.sum(axis=0) + WORDS * eta))[1 : TOPICS + 1]

    drawn = list(redraw_first_token(state, new_streams(np.random.default_rng(1), 20_000)))

    seen = np.bincount(drawn, minlength=TOPICS + 1)[1:]
    assert stats.chisquare(seen, len(drawn) * weights / weights.sum()).pvalue > 0.001


def stream_that_draws(top_bits):
    """Runs SplitMix64 backwards from the 24 bits of a draw."""
    bits = top_bits << 40
    for multiplier, shift in ((0x94D049BB133111EB, 27), (0xBF58476D1CE4E5B9, 30)):
        bits = bits * pow(multiplier, -1, 2**64) % 2**64
        bits ^= (bits >> shift) ^ (bits >> 2 * shift)
    return np.full(16, (bits - 0x9E3779B97F4A7C15) % 2**64, np.uint64)


@pytest.mark.parametrize(("top_bits", "column"), [(0, 2), (2**24 - 1, 4)])
def test_the_extreme_draws_choose_a_column_with_weight(top_bits, column):
    chances = sparse.csr_array(([0, 1e-7, 1 - 2e-7, 1e-7, 0], range(5), [0, 5]))
    chosen = np.zeros(1, np.uint32)

    choose_each(Choices.of(chances), np.zeros(1, np.uint32), chosen, stream_that_draws(top_bits))

    assert chosen[0] == column


@pytest.mark.parametrize("top_bits", [0, 2**24 - 1])
def test_the_extreme_draws_choose_a_topic_with_weight(top_bits):
    state = crowded(0.01, 3, guidance=Guidance(keep_out=((0, 1), (0, TOPICS))))

    (topic,) = redraw_first_token(state, [stream_that_draws(top_bits)])

    assert 1 < topic < TOPICS


def test_a_long_documents_tables_have_the_right_mean_and_variance():
    one = np.zeros(3_000, int)
    state = state_of(one, one, one + 1, 1, Settings(), beta=[0.5], alpha=12.0)
    random, chances = np.random.default_rng(0), 6 / (6 + np.arange(3_000))

    tables = [draw_tables(state, random)[0][1] for _ in range(2_000)]

    assert np.mean(tables) == pytest.approx(chances.sum(), abs=0.4)
    assert np.var(tables) == pytest.approx(chances @ (1 - chances), rel=0.1)


def test_the_likelihood_is_that_of_the_two_dirichlet_multinomials():
    state = crowded(0.5, 1)
    n_dk, n_wk = (counts[:, 1 : TOPICS + 1] for counts in dense_counts(state))

    def polya(counts, prior):
        whole = gammaln(prior.sum()) - gammaln(prior.sum() + counts.sum(axis=1))
        return whole.sum() + (gammaln(counts + prior) - gammaln(prior)).sum()

    expected = polya(n_dk, 20 * state.beta[1 : TOPICS + 1]) + polya(n_wk.T, np.full(WORDS, 0.5))

    assert n_dk.max() > 32
    assert resample(state, np.random.default_rng(0)) == pytest.approx(expected, rel=1e-6)
