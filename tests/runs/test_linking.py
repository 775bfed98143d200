from math import sqrt
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from app.runs.linking import label_coverage, linked_headings, phrase_parts, resemblance
from app.runs.snapshot import FrozenHeading
from app.text.analyser import Analyser

ANALYSER = Analyser(["murder", "victim", "war", "war victims"], {"war victim": "war victims"})


def test_a_phrase_is_shared_out_between_itself_and_its_words():
    spread = np.array([[1, 0, 0, 6]]) @ phrase_parts(ANALYSER)

    assert spread[0] == pytest.approx([1, 2, 2, 2])


def test_coverage_is_the_share_of_a_labels_words_that_a_topic_has():
    topics = sparse.csr_array([[0.0, 999, 1, 0]])  # "war" is a fifth of the way to being present
    labels = ["Victims", "Murder victims", "Victims of war", "Sahrawi victims", "A1"]

    assert label_coverage(topics, labels, ANALYSER)[0] == pytest.approx([1, 0.5, 0.6, 0.5, 1])


def test_resemblance_is_the_cosine_lessened_for_missing_words_of_the_label():
    snapshot = SimpleNamespace(
        analyser=ANALYSER,
        idf=np.array([4.0, 1.0, 1.0, 1.0]),
        strengths=sparse.csr_array([[0.5, 0.5, 0, 0]]),  # (2, 1) once weighted by the root of idf
        headings=[FrozenHeading(1, "Murder victims", None)],
    )
    topics = sparse.csr_array([[0, 9, 0, 0], [1, 2, 0, 0]])  # (0, 9) and (4, 2) once weighted

    links = resemblance(snapshot, topics)

    assert links[:, 0] == pytest.approx([1 / sqrt(5) * (0.4 + 0.6 * 0.5**2), 1])


def test_a_topic_takes_its_closest_heading_only_above_the_threshold():
    links = np.array([[0.6, 0.8], [0.1, 0.05]])

    assert linked_headings(links).tolist() == [1, -1]
    assert linked_headings(links[:, :0]).tolist() == [-1, -1]
