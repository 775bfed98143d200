"""`recommended` finds the number of topics."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from scipy.special import gammaln

from app.sampler import PRESETS, Chain, Guidance, train
from app.sampler.coherence import jumbles, sample_presence
from app.sampler.kernels.split_merge import Pair, count_sides, log_bayes_factor
from tests.sampler.planting import plant, recovered, sizeable
from tests.sampler.support import THEME_WORDS, THEMES, theme_pairs, themed

RECOMMENDED = PRESETS["recommended"]


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("start", [2, 40])
def test_planted_topics_are_found_from_too_few_and_from_too_many(start, seed):
    counts, phi = plant(seed, topics=8, documents=80, length=500, words=800)

    model = train(counts, None, replace(RECOMMENDED, start_topics=start, seed=seed), None)

    assert (recovered(model, phi), sizeable(model)) == (8, 8)
    assert len(model.trace.topics) < 100


@pytest.mark.parametrize("seed", range(6))
def test_a_small_collections_themes_are_not_cut_in_two(seed):
    model = train(themed(), theme_pairs(), replace(RECOMMENDED, seed=seed), 70)

    assert sorted(model.homes) == model.numbers.tolist()


def test_a_heading_that_is_only_mentioned_in_passing_gets_no_topic():
    counts = np.column_stack([themed(200).toarray(), np.arange(200) % 21 == 0])
    pairs = np.eye(counts.shape[1])[:, ::THEME_WORDS]

    model = train(counts, pairs, RECOMMENDED, 70)

    assert len(model.numbers) == THEMES
    assert model.homes[:THEMES].all()
    assert model.homes[THEMES] == 0


def test_two_headings_for_one_theme_share_its_topic():
    pairs = np.eye(THEMES * THEME_WORDS)[:, [0, 1]]

    model = train(themed(), pairs, RECOMMENDED, 70)

    assert len(model.numbers) == THEMES
    assert model.homes[0] == model.homes[1] > 0


@pytest.mark.parametrize(("protect", "topics"), [((), THEMES), ((1,), 1)])
def test_a_protected_topic_is_not_split(protect, topics):
    lump = Chain(themed(), None, replace(PRESETS["hdp"], start_topics=1)).model()
    chain = Chain.update(themed(), None, RECOMMENDED, lump, Guidance(protect=protect))

    for _ in range(70):
        chain.sweep()

    assert len(chain.model().numbers) == topics


@pytest.mark.parametrize(("least_share", "topics"), [(0.02, THEMES + 1), (0.05, THEMES)])
def test_a_subject_under_the_least_share_is_dissolved(least_share, topics):
    counts = sparse.block_diag([themed(), np.full((3, THEME_WORDS), 3)])  # 3.6% of the tokens
    pairs = np.eye(counts.shape[1])[:, ::THEME_WORDS]

    model = train(counts, pairs, replace(RECOMMENDED, least_share=least_share), 30)

    assert len(model.numbers) == topics


def test_a_long_list_starts_no_more_topics_than_the_text_could_support():
    passing = np.random.default_rng(0).permuted(np.eye(40)[:, [0] * 500], axis=0)
    counts = np.column_stack([passing, themed().toarray()])
    pairs = np.eye(540)[:, [*range(500), *range(500, 540, THEME_WORDS)]]

    model = Chain(counts, pairs, RECOMMENDED).model()

    assert len(model.numbers) < 60
    assert model.homes[500:].all()


@pytest.mark.parametrize("second_words", [(2, 3), (0, 1)])
def test_the_bayes_factor_is_the_joint_over_the_conditionals(second_words):
    documents = np.repeat(np.arange(4, dtype=np.uint32), 4)
    words = np.array([0, 1] * 4 + [*second_words] * 4, np.uint32)
    sides, present = (documents > 1).astype(np.uint8), len(set(words))

    def polya(counts, prior=0.5):
        whole = gammaln(len(counts) * prior) - gammaln(len(counts) * prior + counts.sum())
        return whole + (gammaln(counts + prior) - gammaln(prior)).sum()

    def joint(z):
        rows = [np.bincount(words[z == side], minlength=present) for side in (0, 1)]
        return sum(map(polya, rows + [np.bincount(z[documents == d], None, 2) for d in range(4)]))

    flipped = [joint(sides ^ (np.arange(16) == i)) for i in range(16)]
    expected = joint(sides) - polya(np.bincount(words))
    expected += np.logaddexp(0, flipped - joint(sides)).sum()
    counts = (np.zeros(shape, np.int32) for shape in ((4, 2), (4, 2), 2))

    count_sides(pair := Pair(documents, words, sides, *counts, np.empty(3)))
    found = log_bayes_factor(pair)

    assert found == pytest.approx(expected)
    assert (found > 0) == (second_words == (2, 3))


def test_words_that_never_meet_are_a_jumble():
    presence = sample_presence(sparse.csr_array(np.repeat(np.eye(10), 3, axis=1)))
    together, apart = np.repeat(np.eye(10), 3, axis=1)[:4], np.arange(30) % 3 == 0

    found = jumbles(sparse.csr_array(np.vstack([together, apart])), presence)

    assert found.tolist() == [False] * 4 + [True]
