from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from scipy import sparse

from app.sampler import PRESETS, Chain, Guidance, train
from app.sampler.subsampling import INCOHERENT, LEAST_KEPT, kept_shares, subsampled

SUBJECTS, PROSE = slice(0, 100), slice(100, 200)
NO_PAIRS = sparse.csr_array((200, 0))


def wordy(pages=3_200):
    """Half of each page is one of ten subjects, and half is prose that all pages share."""
    random = np.random.default_rng(0)
    subjects = np.repeat(np.eye(10)[np.arange(pages) % 10], 10, axis=1) * 5
    return sparse.csr_array(random.poisson(np.hstack([subjects, np.full((pages, 100), 0.5)])))


def test_ordinary_prose_is_thinned_and_a_subjects_words_are_not():
    kept = kept_shares(wordy(), NO_PAIRS, 1.0)

    assert kept[SUBJECTS] == pytest.approx(1)
    assert kept[PROSE] == pytest.approx(LEAST_KEPT)


def test_a_name_that_recurs_in_any_company_is_thinned_unless_one_source_has_it_all():
    pages = np.arange(3_200)
    subjects = np.repeat(np.eye(40)[pages % 40], 10, axis=1) * 10
    everywhere, in_one_source = 10 * (pages % 11 == 0), 10 * (pages < 60)
    counts = sparse.csr_array(np.column_stack([subjects, everywhere, in_one_source]))

    kept = kept_shares(counts, sparse.csr_array((402, 0)), 1.0)

    assert kept[-2:] == pytest.approx([INCOHERENT, 1])


def test_sources_with_nothing_in_common_keep_their_subjects():
    counts = sparse.block_diag([np.full((100, 10), 10)] * 32, format="csr")

    assert kept_shares(sparse.csr_array(counts), sparse.csr_array((320, 0)), 1.0).min() == 1


def test_a_headings_word_keeps_its_weight():
    pairs = sparse.csr_array(0.8 * np.eye(200)[:, [150]])

    assert kept_shares(wordy(), pairs, 1.0)[150] == pytest.approx(0.8)


def test_a_small_corpus_is_all_but_left_alone():
    assert kept_shares(wordy(100), NO_PAIRS, 1.0).min() > 0.99


def test_no_document_is_thinned_away():
    counts = sparse.csr_array([[1, 0, 1], [0, 0, 0], [4, 4, 2], [1000, 1000, 0]])

    assert subsampled(counts, np.full(3, 0.05)).sum(axis=1).tolist() == [2, 0, 5, 100]


def test_a_model_thins_new_text_alike_and_can_undo_the_thinning():
    counts = wordy()

    model = train(counts, None, replace(PRESETS["recommended"], start_topics=1), 1)

    assert model.topic_words[:, PROSE].sum() / model.sizes.sum() < 0.06
    assert model.word_probabilities()[0, PROSE].sum() == pytest.approx(0.5, abs=0.02)
    two = replace(
        model,
        topic_words=sparse.csr_array(np.repeat(np.eye(2), 100, axis=1) * 1000),
        pulled=sparse.csr_array((2, 200)),
        beta=np.full(2, 0.5),
    )
    assert two.infer(np.ones((1, 200)))[0] == pytest.approx([1 / 1.05, 0.05 / 1.05], abs=0.001)


def test_a_word_that_was_thinned_away_can_be_pulled_in():
    rare = sparse.csr_array(([1], ([7], [0])), shape=(3_200, 1))
    counts, settings = sparse.hstack([wordy(), rare]), replace(PRESETS["recommended"], seed=1)
    with patch("app.sampler.corpus.kept_shares", return_value=np.append(np.full(200, 0.2), 1e-9)):
        model = train(counts, None, settings, 1)
        chain = Chain.update(counts, None, settings, model, Guidance(pull_in=((200, 1),)))
    chain.sweep()

    assert chain.model().topic_words[:, [200]].sum() == 0
    assert chain.model().word_weights[0, 200] > 0
