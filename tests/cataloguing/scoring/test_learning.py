"""Learning from decisions, and judging what was learnt."""

import numpy as np
import pytest

from app.cataloguing.scoring import learning
from app.cataloguing.scoring.learning import Lesson
from app.cataloguing.scoring.quality import LARGEST_GAP, Band, Marks, Quality, cross_validate, marks
from app.cataloguing.scoring.usefulness import usefulness
from tests.cataloguing.scoring.planted import examples, read

OTHERS = slice(60, None)


@pytest.fixture(scope="module")
def half_named():
    """No page names four of the eight headings."""
    return read(sites=160, named=4)


def scores_of_others(reader, accepted):
    taught, others = examples(reader, accepted), reader.clues[OTHERS]
    alike = reader.resemblance(others.portraits, taught.clues.portraits)
    return Lesson(taught).scores(others, alike)


def test_more_decisions_give_better_suggestions(half_named):
    reader, truth = half_named
    curve = [marks(scores_of_others(reader, truth[:n]), truth[OTHERS]).ndcg for n in (0, 15, 60)]
    assert curve == sorted(curve)
    assert curve[0] < 0.75 < 0.93 < curve[-1]


def test_scores_are_probabilities_on_sites_that_taught_nothing(half_named):
    reader, truth = half_named
    scores, right = scores_of_others(reader, truth[:60]), truth[OTHERS]
    assert cross_validate(examples(reader, truth[:60])).is_calibrated
    for band in (scores > 0.8, scores < 0.2):
        assert scores[band].mean() == pytest.approx(right[band].mean(), abs=LARGEST_GAP)


def test_a_sample_of_the_pairs_teaches_much_the_same(half_named, monkeypatch):
    reader, truth = half_named
    from_all = scores_of_others(reader, truth[:60])
    monkeypatch.setattr(learning, "MOST_PAIRS", 250)
    sampled = scores_of_others(reader, truth[:60])
    assert 0 < abs(sampled - from_all).mean() < 0.03


def test_neither_the_marks_nor_a_sites_own_scores_see_its_decisions(half_named):
    reader, truth = half_named
    at_random = examples(reader, np.random.default_rng(0).permutation(truth))
    quality = cross_validate(at_random)
    assert quality.learnt.first_is_right < 0.35
    assert marks(Lesson(at_random).own_scores, at_random.accepted).first_is_right < 0.4


def test_a_headings_only_use_does_not_vouch_for_itself(half_named):
    reader, truth = half_named
    accepted = truth[:60].copy()
    accepted[:, 7] = np.arange(60) == 0
    scores = Lesson(examples(reader, accepted)).own_scores[accepted.any(axis=1), 7]
    assert scores[0] < 0.8 * np.median(scores[1:])


def test_four_sites_are_too_few_to_judge_by(half_named):
    reader, truth = half_named
    assert cross_validate(examples(reader, truth[:4])) is None
    assert cross_validate(examples(reader, truth[:5])).sites == 5


def test_marks_by_hand():
    truth = np.array([[0, 1, 0, 0, 0, 1], [1, 0, 0, 0, 0, 0]], bool)
    second = 1 / np.log2(3)
    expected = Marks(1 / 2, 2 / 3, (second / (1 + second) + 1) / 2)
    assert marks(np.tile([6, 5, 4, 3, 2, 1], (2, 1)), truth) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("sites", "right", "calibrated"), [(20, 0.75, True), (19, 0.8, False), (200, 0.65, False)]
)
def test_calibration_needs_enough_sites_and_kept_promises(sites, right, calibrated):
    some = Marks(0.5, 0.5, 0.5)
    quality = Quality(sites, some, some, some, [Band(0.7, 0.9, 50, 0.8, right)])
    assert quality.is_calibrated == calibrated


def test_a_doubtful_site_unlike_any_catalogued_one_teaches_most():
    scores, alike = np.array([[0.5], [0.5], [0.99]]), np.array([[0.9], [0.0], [0.0]])
    assert usefulness(scores, alike).argmax() == 1
