"""Each statistic against an example small enough to check with pencil and paper."""

from math import log, sqrt

import numpy as np
import pytest
from scipy import sparse

from app import vectors
from app.errors import InputError
from app.runs.comparing import statistics
from app.runs.comparing.table_one import statistics_of, table_one
from app.runs.models import Run


def lists(*words):
    return [np.array(one) for one in words]


def test_top_words_are_only_those_that_a_topic_holds_and_ties_keep_their_order():
    weights = sparse.csr_array([[0, 5, 9, 5], [1, 0, 0, 0]])

    assert [top.tolist() for top in vectors.top_columns(weights, 2)] == [[2, 1], [0]]


def test_vocabulary_counts_each_word_once_and_stops_at_a_thousand():
    assert statistics.vocabulary_size(lists([0, 1, 2], [2, 3])) == 4
    assert statistics.vocabulary_size(lists(range(1500), [999, 2000])) == 1001


def test_jaccard_is_the_mean_over_pairs():
    # {0,1,2} and {1,2,3} share 2 of 4; {0,1,2} and {3,4} none; {1,2,3} and {3,4} 1 of 4.
    assert statistics.mean_jaccard(lists([0, 1, 2], [1, 2, 3], [3, 4])) == (0.5 + 0 + 0.25) / 3


def test_jaccard_looks_at_twenty_words_and_needs_two_topics():
    assert statistics.mean_jaccard(lists(range(30), range(19, 60))) == pytest.approx(1 / 39)
    assert statistics.mean_jaccard(lists([1, 2])) == 0


def test_a_topic_is_assigned_from_the_threshold_itself():
    shares = np.array([[0.9, 0.05, 0.049, 0.001], [0.5, 0.5, 0, 0]])

    assert statistics.assigned(shares).sum(axis=1).tolist() == [2, 2]
    by_percent = statistics.assignments_by_percent(shares)
    assert [by_percent[at - 1] for at in (1, 4, 5, 6, 50, 51, 100)] == [5, 5, 4, 3, 3, 1, 0]
    with pytest.raises(InputError):
        statistics.assigned(shares, 0)


def test_the_papers_linked_share_counts_homes_and_favourites():
    # Topic 2 is a home, topic 5 holds most of the second heading, and the third has no tokens.
    label_topics = sparse.csr_array([[0, 9, 1, 0], [0, 1, 3, 0], [0, 0, 0, 0]])

    share = statistics.linked_as_in_paper(np.array([1, 2, 5, 8]), np.array([2, 0, 0]), label_topics)

    assert share == 2 / 4


def test_coherence_is_the_mean_npmi():
    # Of four pages, a is on two, b on those and one more, and c on the last alone.
    present = np.array([[1, 1, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1]])
    a_with_b = log((2 / 4) / (2 / 4 * 3 / 4)) / -log(2 / 4)

    assert statistics.coherence(present) == pytest.approx((a_with_b - 1 - 1) / 3)
    assert statistics.coherence(np.array([[1, 1], [0, 0]])) == 1
    assert statistics.coherence(np.ones((3, 2))) == 0
    assert statistics.coherence(np.ones((3, 1))) == 0


def test_relevance_runs_from_probability_to_lift():
    in_topic, overall = np.array([0.4, 0.1]), np.array([0.25, 0.01])

    assert statistics.relevance(in_topic, overall, 0).tolist() == [0.4, 0.1]
    assert statistics.relevance(in_topic, overall, 0.5) == pytest.approx([0.8, 1])
    assert statistics.relevance(in_topic, overall, 1) == pytest.approx([1.6, 10])


def test_idf_goes_by_pages():
    counts = sparse.csr_array([[7, 1], [2, 0], [1, 0]])

    assert vectors.inverse_frequencies(counts) == pytest.approx([log(4 / 3), log(4)])


def test_cosines_are_of_idf_weighted_words():
    idf = np.array([1.0, 2.0, 1.0])
    topics = vectors.unit_rows(sparse.csr_array([[3, 2, 0], [1, 0, 20]]), idf)  # (3,4,0), (1,0,20)
    headings = vectors.unit_rows(sparse.csr_array([[1, 0, 0], [0, 0.5, 0], [0, 0, 0]]), idf)

    links = vectors.cosines(topics, headings)

    assert links == pytest.approx(np.array([[3 / 5, 4 / 5, 0], [1 / sqrt(401), 0, 0]]))


def finished(preset, topics):
    figures = {"topics": topics, "top_words": 200, "jaccard": 0.0125, "sites": 3}
    figures |= {"linked": 0.5, "linked_as_in_paper": 0.75, "coherence": 0.1}
    return Run(preset=preset, figures=figures | {"assignments": [9] * 4 + [6] * 96})


def test_a_row_of_table_one():
    row = statistics_of(finished("light", topics=4))

    assert (row["ratio"], row["jaccard"]) == (4 / 200, 12.5)
    assert (row["sites_per_topic"], row["topics_per_site"]) == (6 / 4, 6 / 3)
    assert statistics_of(finished("light", topics=4), percent=4)["topics_per_site"] == 9 / 3


def test_several_seeds_give_a_spread():
    runs = [finished("light", 4), finished("hdp", 5), finished("light", 10), Run(preset="heavy")]

    table = table_one(runs)

    assert list(table) == ["hdp", "light"]
    assert table["light"]["topics"] == (7, 4, 10)
