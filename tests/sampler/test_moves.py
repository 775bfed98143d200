"""`recommended` finds the number of topics."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from app.sampler import PRESETS, Chain, Guidance, train
from app.sampler.vagueness import grade_topics, sample_presence
from tests.sampler.planting import plant, recovered, sizeable
from tests.sampler.support import THEME_WORDS, THEMES, theme_pairs, themed

RECOMMENDED = PRESETS["recommended"]


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("start", [2, 40])
def test_planted_topics_are_found_from_too_few_and_from_too_many(start, seed):
    counts, phi = plant(seed, topics=8, documents=80, length=500, words=800)

    model = train(counts, None, replace(RECOMMENDED, start_topics=start, seed=seed), 80)

    assert (recovered(model, phi), sizeable(model)) == (8, 8)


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


@pytest.mark.parametrize(("labels", "topics"), [(THEMES, THEMES), (THEMES + 1, THEMES + 1)])
def test_a_small_subject_keeps_a_topic_only_if_it_has_a_heading(labels, topics):
    counts = sparse.block_diag([themed(), np.full((3, THEME_WORDS), 3)])  # 3.6% of the tokens
    pairs = np.eye(counts.shape[1])[:, ::THEME_WORDS][:, :labels]

    model = train(counts, pairs, replace(RECOMMENDED, least_share=0.05), 30)

    assert len(model.numbers) == topics


def test_words_that_never_meet_are_a_jumble():
    presence = sample_presence(sparse.csr_array(np.repeat(np.eye(10), 3, axis=1)))
    together, apart = np.repeat(np.eye(10), 3, axis=1)[:4], np.arange(30) % 3 == 0

    vague, jumbled = grade_topics(sparse.csr_array(np.vstack([together, apart])), presence)

    assert vague.tolist() == jumbled.tolist() == [False] * 4 + [True]
