from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from app.errors import InputError, LimitError
from app.sampler import PRESETS, Chain, Settings, train
from tests.sampler.support import THEME_WORDS, THEMES, same_arrays, theme_pairs, themed

COUNTS, PAIRS = themed(), theme_pairs()
EACH_PRESET = pytest.mark.parametrize("preset", PRESETS)


def swept(chain, sweeps):
    for _ in range(sweeps):
        chain.sweep()
    return chain


@given(
    seed=st.integers(0, 1000),
    shape=st.tuples(st.integers(1, 12), st.integers(1, 20), st.integers(0, 12)),
    preset=st.sampled_from(list(PRESETS)),
    shards=st.integers(1, 4),
    eta=st.sampled_from([0.0001, 0.01, 10.0]),
)
def test_counts_agree_with_the_assignments(seed, shape, preset, shards, eta):
    random, (documents, words, labels) = np.random.default_rng(seed), shape
    counts = random.poisson(random.gamma(0.3, 10, (documents, words)))
    counts[0, 0] += 1
    pairs = random.dirichlet(np.full(labels + 1, 0.1), words)[:, 1:].round(2) * 0.9
    chain = Chain(counts, pairs, replace(PRESETS[preset], seed=seed, shards=shards, eta=eta))

    for sweeps in (0, 1, 15):
        state = swept(chain, sweeps)._state
        tokens, by_topic = state.corpus.tokens, np.eye(state.width, dtype=int)[state.topics]
        assert (state.counts.n_k == by_topic.sum(axis=0)).all()
        assert (state.counts.n_dk == np.eye(documents)[tokens.documents].T @ by_topic).all()
        assert (state.word_topics().toarray() == np.eye(words)[tokens.words].T @ by_topic).all()
        assert ((state.numbers > 0) == (state.counts.n_k > 0)).all()
    model = chain.model()
    assert (model.topic_words.sum(axis=0) == counts.sum(axis=0)).all()
    assert (model.document_topics.sum(axis=1) == counts.sum(axis=1)).all()
    assert np.isfinite(model.trace).all()


def test_lambda_0_with_no_supervised_start_is_the_plain_hdp():
    switched_off = replace(PRESETS["heavy"], initial=0.0, supervision=0.0, start_topics=4)

    supervised = train(COUNTS, PAIRS, switched_off, 10)
    plain = train(COUNTS, None, Settings(start_topics=4), 10)

    assert (supervised.topic_words != plain.topic_words).nnz == 0
    assert np.array_equal(supervised.trace, plain.trace)


def test_with_lambda_1_labelled_tokens_follow_their_labels():
    pairs = np.zeros((COUNTS.shape[1], 2))
    pairs[[0, THEME_WORDS], 0], pairs[1] = 1, (0.25, 0.75)  # across the themes, against the text
    chain = Chain(COUNTS, pairs, replace(PRESETS["heavy"], supervision=1.0))

    model = swept(chain, 10).model()

    homes = model.topic_words.toarray()[np.searchsorted(model.numbers, model.homes)]
    shares = homes[:, [0, THEME_WORDS, 1]] / COUNTS.sum(axis=0)[[0, THEME_WORDS, 1]]
    assert shares[0, :2].tolist() == [1, 1]
    assert shares[:, 2] == pytest.approx([0.25, 0.75], abs=0.15)


def test_the_last_sweep_forces_nothing():
    pairs = np.zeros((COUNTS.shape[1], 1))
    pairs[:THEME_WORDS] = 1
    heavy = replace(PRESETS["heavy"], supervision=1.0)

    last = train(COUNTS, pairs, heavy, 1)

    assert same_arrays(last.to_arrays(), train(COUNTS, pairs, PRESETS["initial"], 1).to_arrays())


def test_supervised_sweeps_come_every_sup_lag():
    assert [i for i in range(1, 50) if PRESETS["light"].supervises(i)] == [1, 21, 41]


def test_hdp_starts_with_as_many_topics_as_the_supervised_presets():
    starts = [len(Chain(COUNTS, PAIRS, PRESETS[name]).model().numbers) for name in ("hdp", "light")]

    assert starts == [THEMES, THEMES]


def test_topics_are_born_and_die_and_no_number_is_used_twice():
    chain, gone, before = Chain(COUNTS, None, Settings(start_topics=1, eta=1.0)), set(), {1}
    for _ in range(100):
        now = set(swept(chain, 1).model().numbers.tolist())
        assert not now & gone
        gone, before = gone | (before - now), now

    assert gone - {1}


@EACH_PRESET
def test_a_seed_gives_one_result_on_any_number_of_threads(preset):
    settings = replace(PRESETS[preset], shards=4, seed=0)

    one, *more = (train(COUNTS, PAIRS, settings, 21, threads).to_arrays() for threads in (1, 2, 5))

    assert all(same_arrays(one, other) for other in more)
    assert not same_arrays(one, train(COUNTS, PAIRS, replace(settings, seed=1), 21).to_arrays())


@EACH_PRESET
def test_a_resumed_chain_equals_an_unbroken_one(preset):
    inputs = COUNTS, PAIRS, replace(PRESETS[preset], shards=2, start_topics=12)
    chain = Chain(*inputs)

    for sweeps in (0, 1, 13, 1, 11):
        chain = Chain.restore(*inputs, swept(chain, sweeps).checkpoint())

    assert same_arrays(chain.checkpoint(), swept(Chain(*inputs), 26).checkpoint())


def test_a_checkpoint_of_other_text_or_a_damaged_one_is_refused():
    checkpoint = Chain(COUNTS, PAIRS, Settings()).checkpoint()

    with pytest.raises(InputError, match="other text"):
        Chain.restore(themed(seed=1), PAIRS, Settings(), checkpoint)
    with pytest.raises(InputError, match="damaged"):
        Chain.restore(COUNTS, PAIRS, Settings(), checkpoint | {"topics": checkpoint["topics"] + 99})
    with pytest.raises(InputError, match="not a checkpoint"):
        Chain.restore(COUNTS, PAIRS, Settings(), {})


def test_2000_sweeps_with_tiny_concentrations_leave_a_finite_trace():
    tiny = Settings(alpha_shape=0.001, alpha_rate=1e6, gamma_shape=0.001, gamma_rate=1e6)

    trace = train(themed(4, 20), None, tiny, 2_000).trace

    assert np.isfinite(trace).all()
    assert 0 < trace.alpha[-1] < 0.001
    assert 0 < trace.gamma[-1] < 0.001


def test_counts_stay_exact_past_2_to_the_24():
    counts = np.array([[2**24 + 4_001, 3]])

    model = train(counts, None, Settings(start_topics=1), 1)

    assert model.topic_words.max() > 2**24
    assert model.topic_words.sum(axis=0).tolist() == counts[0].tolist()
    assert model.document_topics.sum() == counts.sum()


@pytest.mark.parametrize(
    ("counts", "pairs", "message"),
    [
        ([[0, 0]], None, "no words"),
        ([[1.5, 1]], None, "whole numbers"),
        ([[-1, 2]], None, "not negative"),
        ([[np.nan, 2]], None, "finite"),
        ([1, 2], None, "a matrix"),
        ([[1, 2]], [[1.0]], "have 1 words"),
        ([[1, 2]], [[0.7, 0.7], [0, 0]], "sum to 1"),
    ],
)
def test_bad_matrices_are_refused(counts, pairs, message):
    with pytest.raises(InputError, match=message):
        train(np.array(counts), pairs and np.array(pairs))


def test_too_many_words_are_refused_at_once():
    with pytest.raises(LimitError, match="at most"):
        train(sparse.csr_array([[2**30, 2**30]]))


@pytest.mark.parametrize(
    "change",
    [
        {"eta": 0},
        {"supervision": 1.5},
        {"seed": -1},
        {"sup_lag": 2.5},
        {"initial": float("nan")},
        {"shards": True},
        {"moves": 1},
        {"document": "book"},
    ],
)
def test_a_bad_setting_is_named(change):
    with pytest.raises(InputError, match=f"^{next(iter(change))} must be"):
        Settings(**change)
