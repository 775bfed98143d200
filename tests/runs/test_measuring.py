import numpy as np
import pytest

from app.runs.comparing.statistics import coherence
from app.runs.finished import open_run
from app.runs.views.inspecting import ranked_words
from tests.support.themes import topic_about, train


def test_coherence_is_of_the_top_ten_words_over_pages(run):
    finished = open_run(run)
    present = finished.counts().toarray() > 0

    expected = [coherence(present[:, words[:10]]) for words in finished.top_columns]

    assert finished.measures.coherence == pytest.approx(expected)


def test_typical_pages_are_about_the_topic(run):
    finished = open_run(run)
    pages = finished.measures.typical_pages[finished.row(topic_about(finished, "bee"))]

    assert np.all(finished.counts().toarray()[pages, finished.analyser.find("bee")] > 0)


def test_the_slider_goes_from_the_likeliest_words_to_the_topics_own(db, themed):
    finished = open_run(train(db, themed, "hdp", iterations=2))  # words still lie in many topics

    probable, own = (ranked_words(finished, finished.numbers[0], None, end, 20) for end in (0, 1))

    assert probable == sorted(probable, key=lambda word: -word.probability)
    assert np.diff([word.exclusive for word in own]).max() < 0.01
    assert probable != own
