"""The unsupervised chain on one shard samples the HDP's posterior, and a broken one does not."""

from collections import Counter

import numpy as np
import pytest
from scipy import sparse

from app.sampler import Chain, Settings, hyperparameters, sweeping
from app.sampler.hyperparameters import draw_tables, resample
from app.sampler.sweeping import sweep_tokens
from tests.sampler.support import state_of
from tests.sampler.theory import draw_from_prior, draw_words, grouping, posterior

SETTINGS = Settings(
    eta=0.4, start_topics=2, alpha_shape=3.0, alpha_rate=1.5, gamma_shape=4.0, gamma_rate=2.0
)
SURPRISING = 4  # standard errors
BATCHES = 25


def standard_errors(differences):
    """How far from 0 the mean of each column of independent rows is."""
    differences = np.array(differences)
    error = differences.std(axis=0, ddof=1) / len(differences) ** 0.5
    return abs(differences.mean(axis=0)) / np.maximum(error, 1e-9)


def departure_from_posterior(sweeps):
    """Of the 15 groupings of four tokens, the frequency that is furthest from its exact chance."""
    documents, words = (0, 0, 1, 1), (0, 0, 0, 1)  # in the sampler's order
    exact = posterior(documents, words, 2, SETTINGS)
    chain, batches = Chain(sparse.csr_array([[2, 0], [1, 1]]), None, SETTINGS), []
    for _ in range(BATCHES):
        seen = Counter()
        for _ in range(sweeps // BATCHES):
            chain.sweep()
            seen[grouping(chain._state.topics.tolist())] += 1
        batches.append([seen[topics] / seen.total() - exact[topics] for topics in exact])
    return standard_errors(batches).max()


def departure_from_prior(chains, rounds=3):
    """Geweke's test: sweeps and fresh words, in turn, must leave the joint distribution alone.

    Each short chain starts from a draw of its own, so the chains are independent.
    """
    random, lengths, changes = np.random.default_rng(0), (70, 12, 3), []  # 70 is past SMALL
    documents = np.repeat(range(len(lengths)), lengths)

    def summary(topics, tables, beta, alpha, gamma):
        sizes, beta = np.bincount(topics)[1:], beta[: topics.max()]
        shape = np.count_nonzero(sizes), sizes.max(), beta.sum(), beta @ sizes
        return np.array([*shape, tables, np.log(alpha), np.log(gamma), np.log(alpha) * tables])

    for _ in range(chains):
        drawn = draw_from_prior(lengths, SETTINGS, random)
        topics, _, beta, alpha, gamma = drawn
        for _ in range(rounds):
            words = draw_words(topics, 3, SETTINGS.eta, random)
            state = state_of(
                documents, words, topics, 3, SETTINGS, beta=beta, alpha=alpha, gamma=gamma
            )
            sweep_tokens(state, random, supervised=False)
            resample(state, random)
            by_document = np.argsort(state.corpus.tokens.documents, kind="stable")
            slots, places = np.unique(state.topics[by_document], return_inverse=True)
            topics, beta, alpha, gamma = places + 1, state.beta[slots], state.alpha, state.gamma
        tables = draw_tables(state, random)[0].sum()
        changes.append(summary(topics, tables, beta, alpha, gamma) - summary(*drawn))
    return standard_errors(changes).max()


def test_frequencies_match_the_enumerated_posterior():
    assert departure_from_posterior(5_000) < SURPRISING


def test_sweeps_keep_the_joint_distribution():
    assert departure_from_prior(400) < SURPRISING


def one_table_a_topic_and_document(_, state, random):
    return np.count_nonzero(state.counts.n_dk, axis=0).astype(float), 0.0


def beta_forgets_gamma(draw_beta, tables, gamma, random):
    return draw_beta(tables, 1.0, random)


def rate_is_taken_for_scale(draw, current, customers, tables, shape, rate, random):
    return draw(current, customers, tables, shape, 1 / rate, random)


def alpha_is_doubled(set_priors, state):
    set_priors(state)
    state.counts.alpha_beta[:] *= 2


def denominator_has_eta_once(set_priors, state):
    set_priors(state)
    state.counts.v_eta[:] = state.counts.eta


@pytest.mark.parametrize(
    ("module", "name", "fault", "check", "size"),
    [
        (hyperparameters, "draw_tables", one_table_a_topic_and_document, departure_from_prior, 50),
        (hyperparameters, "draw_beta", beta_forgets_gamma, departure_from_posterior, 1_500),
        (hyperparameters, "draw_concentration", rate_is_taken_for_scale, departure_from_prior, 80),
        (sweeping, "set_priors", alpha_is_doubled, departure_from_prior, 180),
        (sweeping, "set_priors", denominator_has_eta_once, departure_from_posterior, 500),
    ],
)
def test_a_broken_sampler_is_caught(monkeypatch, module, name, fault, check, size):
    right = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *arguments: fault(right, *arguments))

    assert check(size) > SURPRISING
