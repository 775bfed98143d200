"""Inference under a finished model, and carrying on from one."""

import numpy as np
import pytest
from scipy import sparse

from app.errors import InputError
from app.sampler import PRESETS, Chain, Guidance, Model, Renumbering, train
from tests.sampler.support import THEME_WORDS, same_arrays, theme_pairs, themed

COUNTS, PAIRS, SETTINGS = themed(), theme_pairs(), PRESETS["recommended"]


@pytest.fixture(scope="module")
def model():
    return train(COUNTS, PAIRS, SETTINGS, 60)


def updated(model, counts=COUNTS, pairs=PAIRS, **edits):
    chain = Chain.update(counts, pairs, SETTINGS, model, **edits)
    for iteration in range(10):
        chain.sweep(last=iteration == 9)
    return chain.model()


def weights(model, number):
    return model.word_weights.toarray()[model.numbers.tolist().index(number)]


def test_text_that_is_half_one_topic_and_half_another_shows_both(model):
    before, text = model.to_arrays(), np.zeros((2, COUNTS.shape[1]))
    text[0, : 2 * THEME_WORDS] = 5

    mixed, empty = model.infer(text)

    assert mixed[np.searchsorted(model.numbers, model.homes)] == pytest.approx(
        [0.5, 0.5, 0, 0], abs=0.03
    )
    assert mixed.min() >= 0
    assert mixed.sum() == pytest.approx(1)
    assert not empty.any()
    assert same_arrays(before, train(COUNTS, PAIRS, SETTINGS, 60).to_arrays())


def test_text_over_another_vocabulary_is_refused(model):
    with pytest.raises(InputError, match="the model has 40"):
        model.infer(np.ones((1, 3)))


def test_a_model_survives_as_plain_arrays(model, tmp_path):
    np.savez(tmp_path / "model.npz", **model.to_arrays())

    with np.load(tmp_path / "model.npz", allow_pickle=False) as arrays:
        assert same_arrays(Model.from_arrays(arrays).to_arrays(), model.to_arrays())


def test_an_update_keeps_topics_and_numbers_over_reordered_words_and_new_documents(model):
    counts = sparse.vstack([COUNTS, themed(8, seed=1)]).toarray()[:, ::-1]
    renumbering = Renumbering(words=np.arange(COUNTS.shape[1])[::-1])

    later = updated(model, counts, PAIRS.toarray()[::-1], renumbering=renumbering)

    assert later.homes.tolist() == model.homes.tolist()
    assert later.word_probabilities()[:, ::-1] == pytest.approx(
        model.word_probabilities(), abs=0.03
    )


def test_edits_hold_in_an_update_and_in_the_next(model):
    first, second, third, fourth = model.homes.tolist()
    edits = Guidance(keep_out=((0, first),), pull_in=((5, second),), merge=((third, fourth),))

    later = updated(updated(model, guidance=edits))

    assert weights(later, first)[0] == 0
    assert weights(later, second)[5] > np.sort(weights(later, second))[-THEME_WORDS - 1]
    assert fourth not in later.numbers
    assert weights(later, third)[2 * THEME_WORDS :].all()


def test_an_edit_to_a_word_that_is_not_there_is_refused(model):
    with pytest.raises(InputError, match="not there"):
        updated(model, guidance=Guidance(keep_out=((40, 1),)))
