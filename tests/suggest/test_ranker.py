import numpy as np
import pytest
from scipy.special import expit

from app.suggest.evaluation import marks
from app.suggest.queries import Concept
from app.suggest.ranker import Example, Ranker
from app.suggest.shortlist import Shortlist
from app.suggest.sources.neighbours import Feedback, usage_of
from app.suggest.terms import phrase_of, phrases_in, terms_of
from app.vectors import unit


def test_the_fit_finds_planted_weights_and_keeps_to_its_prior_without_evidence():
    draw, planted = np.random.default_rng(0), np.array([2.0, 0.0, -4.0])
    tables = np.dstack([draw.normal(size=(400, 30, 2)), np.ones((400, 30))]).astype("f")
    examples = [
        Example(one, draw.random(30) < expit(one @ planted), np.ones(30, bool)) for one in tables
    ]
    prior = Ranker(["a", "b", "intercept"], np.array([0.5, 0.5, -1.0]), np.ones(3))
    assert prior.fitted(examples, 0.1).weights == pytest.approx(planted, abs=0.3)
    assert prior.fitted([one._replace(known=np.zeros(30, bool)) for one in examples]) is prior


def test_synonyms_and_broader_terms_give_way_unless_she_uses_them():
    labels = ["Women immigrants", "Immigrant women", "Immigrants", "Housing", "Taxation"]
    words = [frozenset(terms_of(label, "en")[::2].tolist()) for label in labels]
    vectors = unit(np.eye(5)[[0, 0, 2, 3, 4]])
    chances, nothing = np.array([0.5, 0.4, 0.3, 0.2, 0.001]), np.zeros(5)

    def order(used):
        concepts = [Concept(None, label, label) for label in labels]
        shortlist = Shortlist(concepts, nothing, nothing, nothing, nothing, used, vectors, words)
        return [row for row, _ in shortlist.ranked(chances, 5)]

    assert order(nothing) == [0, 3, 1, 2]
    assert order(np.eye(5)[2]) == [0, 2, 3, 1]


def test_counts_of_use_are_trusted_only_where_they_differ_by_more_than_chance():
    even = Feedback({site: frozenset([site % 10]) for site in range(100)})
    skewed = Feedback({site: frozenset([site % 2]) for site in range(100)})
    assert usage_of(skewed, range(10)).firmness < 5 < 500 < usage_of(even, range(10)).firmness


def test_a_name_is_found_as_a_phrase_in_any_inflection():
    said = phrases_in(terms_of("The refugee's children were housed.", "en"))
    assert phrase_of(terms_of("Refugee children", "en")) in said
    assert phrase_of(terms_of("Children of refugees", "en")) not in said


def test_marks_agree_with_a_count_by_hand():
    found = marks([[True, False, True], [False, True], []], [2, 3, 0])
    ndcg = (1.5 / (1 + 1 / np.log2(3)) + 1 / np.log2(3) / (1.5 + 1 / np.log2(3))) / 3
    assert found == pytest.approx((1 / 3, 3 / 5, ndcg))
