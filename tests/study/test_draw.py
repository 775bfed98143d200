from collections import Counter
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.errors import InputError
from app.study.taking.participants import balanced_orders, next_order
from app.study.tasks.coverage.draw import draw, offer


def made_up_run(random):
    return {site: frozenset(random.sample(range(60), random.randint(0, 4))) for site in range(80)}


@given(st.integers(0, 1000))
def test_a_draw_obeys_the_rule_in_every_run_and_repeats(seed):
    runs = [made_up_run(Random(seed + each)) for each in range(2)]
    drawn = draw(runs, 15, 16, Random(seed))
    assert drawn == draw(runs, 15, 16, Random(seed))
    assert len(set(drawn.sites)) == 15
    for run, topics in zip(runs, drawn.topics, strict=True):
        assert len(set(topics)) == 16
        assert all(run[site] & set(topics) for site in drawn.sites)
        assert all(any(topic in run[site] for site in drawn.sites) for topic in topics)


@pytest.mark.parametrize(
    ("sites", "topics", "message"),
    [
        (4, 3, "needs 4 sites, but only 3 have"),
        (2, 4, "at most 3 assigned topics between them, not 4"),
        (3, 2, "needed more than 2 topics"),
    ],
)
def test_an_impossible_draw_is_refused_with_the_counts(sites, topics, message):
    run = {1: frozenset({1, 2}), 2: frozenset({3}), 3: frozenset({4}), 4: frozenset()}
    with pytest.raises(InputError, match=message):
        draw([run], sites, topics, Random(0))


@given(st.integers(0, 100))
def test_an_offer_keeps_what_it_can(seed):
    run = {1: frozenset({1, 2, 3}), 2: frozenset({4, 5}), 3: frozenset({6})}
    assert offer([1, 2, 3], run, 4, Random(seed), keep=[1, 2, 4, 9]) == [1, 2, 4, 6]


@pytest.mark.parametrize("conditions", range(1, 7))
def test_each_condition_takes_each_place_and_follows_each_other_equally(conditions):
    orders = balanced_orders(conditions)
    places = Counter(place for order in orders for place in enumerate(order))
    steps = Counter(step for order in orders for step in pairwise(order))
    assert len(places) == conditions**2
    assert len(steps) == conditions * (conditions - 1)
    assert len(set(places.values())) == 1
    assert len(set(steps.values())) <= 1


def test_two_groups_of_three_are_balanced_within_and_together():
    taken = []
    for group in "aaabbb":
        taken.append((group, next_order(2, group, taken)))
    assert [order[0] for _, order in taken] == [0, 1, 0, 1, 0, 1]
