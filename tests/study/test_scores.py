"""Scores against examples worked out on paper, and alpha against NLTK's."""

from math import isnan, nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask
from nltk.metrics.distance import masi_distance

from app.study.design.forecast import sharpness
from app.study.results.agreement import agreement, rating_agreement
from app.study.results.bootstrap import Bootstrap
from app.study.tasks.coverage.scores import score
from benchmarks.study_power import WORLDS, simulate

SHARES = {1: 0.5, 2: 0.2, 3: 0.02, 4: 0.0}  # the rest is 0.28


@pytest.mark.parametrize(
    ("picks", "expected"),
    [
        ({1: 50, 2: 20}, (2, 1, 1, 1, 0.02)),
        ({1: 100}, (1, 1, 1 / 2, 2 / 3, 0.5)),
        # Gaps of 0.1, 0.2, 0.28 and 0.1, and 0.08 on the rest.
        ({1: 40, 3: 30, 4: 10}, (3, 1 / 3, 1 / 2, 2 / 5, 0.38)),
        ({4: 100}, (1, 0, 0, 0, 1)),
    ],
)
def test_one_answer(picks, expected):
    assert score(picks, {1, 2}, SHARES) == pytest.approx(expected)


def test_none_fits_has_no_precision_and_misses_everything():
    scores = score({}, {1, 2}, SHARES)
    assert isnan(scores.precision)
    assert (scores.topics_per_site, scores.recall, scores.f) == (0, 0, 0)
    assert scores.coverage_error == pytest.approx(0.72)


def test_a_mean_goes_over_sites_and_then_over_participants():
    table = np.array([[1, 1, 1], [0, nan, nan], [nan, nan, nan]])
    estimate = Bootstrap(3, seed=0).mean(table)
    assert (estimate.value, estimate.participants) == (0.5, 2)


def test_too_little_gives_no_figure_or_no_interval():
    bootstrap = Bootstrap(2, seed=0)
    assert bootstrap.mean(np.full((2, 2), nan)) == (None, None, 0)
    assert bootstrap.mean(np.empty((0, 2))) == (None, None, 0)
    assert bootstrap.mean(np.array([[0.0, 1.0]])) == (0.5, None, 1)
    assert bootstrap.mean(np.array([[0, nan], [1, nan]])) == (0.5, None, 2)


@pytest.mark.parametrize("varying", ["participants", "sites"])
def test_an_interval_has_the_spread_of_both_participants_and_sites(varying):
    table = np.tile(np.linspace(0, 1, 40), (40, 1))
    low, high = Bootstrap(40, seed=1).mean(table if varying == "sites" else table.T).interval
    assert high - low == pytest.approx(2 * 1.96 * table.std() / np.sqrt(40), rel=0.08)


def test_a_difference_is_paired():
    table = np.random.default_rng(0).random((6, 15))
    other = table - 0.05
    other[0] = nan
    estimate = Bootstrap(15, seed=0).difference(table, other)
    assert estimate.interval == pytest.approx([0.05, 0.05])
    assert estimate.participants == 5


def units(*sites):
    return [[frozenset(choice) for choice in site] for site in sites]


def test_agreement_by_hand():
    # d(a, ab) = 2/3, and nothing is at distance 1 from the rest. Observed: 2 × 2/3 over 4 values.
    # Expected: 2 × (2/3 + 2 + 2) over 12 pairs. The lone answer has nothing to agree with.
    found = agreement(units(["a", "ab"], ["", ""], ["c"]))
    assert found.alpha == pytest.approx(1 - (1 / 3) / (7 / 9))
    assert found.f_between_participants == pytest.approx(2 / 3)


def test_agreement_is_undefined_without_pairs_or_without_variety():
    assert agreement([]) == (None, None)
    assert agreement(units(["a"], ["b"])) == (None, None)
    assert agreement(units(["", ""], ["", ""])) == (None, None)
    assert agreement(units(["a", "a"])) == (None, 1)


def nltk_masi(first, second):
    return masi_distance(first, second) if first or second else 0


@given(st.lists(st.lists(st.frozensets(st.integers(1, 5), max_size=3), min_size=1, max_size=5)))
def test_alpha_is_nltks(sites):
    sites = sites + units([[1], [1, 2], [2, 3]])
    answers = [
        (person, site, choice)
        for site, choices in enumerate(sites)
        for person, choice in enumerate(choices)
    ]
    assert agreement(sites).alpha == pytest.approx(AnnotationTask(answers, nltk_masi).alpha())


def test_ordinal_alpha_is_that_of_krippendorffs_own_example():
    """From "Computing Krippendorff's Alpha-Reliability" (2011): 4 observers and 12 units."""
    rated = [
        "111",
        "2232",
        "3333",
        "3333",
        "2222",
        "1234",
        "4444",
        "1121",
        "2222",
        "555",
        "11",
        "3",
    ]
    assert rating_agreement(rated, "12345").alpha == pytest.approx(0.815, abs=5e-4)
    assert rating_agreement(["aab", "bb"], "ab").same_rating == 2 / 4
    assert rating_agreement(["aa", "b"], "ab") == (None, 1)


def test_the_forecast_and_the_intervals_hold_in_simulated_studies():
    margin, *held, power = simulate((6, 15, 2), WORLDS["as assumed"], studies=200)
    assert margin == pytest.approx(sharpness(6, 15, 2).margin, rel=0.05)
    assert held == pytest.approx([0.95] * 3, abs=0.045)
    assert power == pytest.approx(0.8, abs=0.08)
