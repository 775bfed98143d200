import numpy as np

from app.runs.naming.offers import Named
from app.runs.review.notes import Note
from app.runs.review.reviews import Review
from app.runs.topics import Topic
from app.runs.views import diagnostics
from app.sampler.model import Trace


def trace(likelihood, topics):
    likelihood, topics = np.broadcast_arrays(likelihood, topics)
    return Trace(likelihood, topics, topics, topics)


def test_a_run_is_unsettled_while_it_is_short_improving_or_drifting():
    level = np.full(100, -8.0)

    assert diagnostics.unsettled(trace(level, 50)) is None
    assert "too few" in diagnostics.unsettled(trace(level[:10], 50)).message
    assert "better" in diagnostics.unsettled(trace(np.linspace(-9, -8, 100), 50)).message
    assert "number of topics" in diagnostics.unsettled(trace(level, np.arange(100))).message


def test_a_topic_swamps_when_it_is_large_and_far_larger_than_the_rest():
    assert diagnostics.swamping(np.array([0.1, 0.7, 0.1, 0.1]), [1, 4, 5, 6]).topics == [(4,)]
    assert diagnostics.swamping(np.array([0.4, 0.3, 0.3]), [1, 2, 3]) is None


def test_twins_come_closest_first():
    similarity = np.array([[1, 0.85, 0.1], [0.85, 1, 0.95], [0.1, 0.95, 1]])

    assert diagnostics.twins(similarity, [3, 5, 8]).topics == [(5, 8), (3, 5)]
    assert diagnostics.twins(np.eye(3), [3, 5, 8]) is None


def test_boilerplate_is_told_by_its_words_and_not_by_being_in_every_site():
    cases = [
        ("cookie privacy login subscribe", Named(), Note()),
        ("session agenda", Named(kind="boilerplate"), Note()),
        ("due process trial court", Named(), Note()),
        ("session agenda", Named(kind="boilerplate"), Note(verdict="good")),
    ]
    topics = [
        Topic(number, 0.1, words.split(), None, None, named, Review(note), 0, 1, None)
        for number, (words, named, note) in enumerate(cases)
    ]

    assert diagnostics.boilerplate(topics).topics == [(0,), (1,)]
