from math import sqrt
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from app.runs.naming.resemblance import label_words, linked_headings, phrase_parts, resemblance
from app.runs.snapshot import FrozenHeading
from app.text.analyser import Analyser

ANALYSER = Analyser(["murder", "victim", "war", "war victims"], {"war victim": "war victims"})
IDF = np.array([4.0, 1.0, 1.0, 1.0])


def links_to(label, strengths, topics, idf=IDF):
    snapshot = SimpleNamespace(
        analyser=ANALYSER,
        idf=idf,
        strengths=sparse.csr_array([strengths]),
        headings=[FrozenHeading(1, label, None)],
    )
    return resemblance(snapshot, sparse.csr_array(topics))[:, 0]


def test_a_phrase_is_shared_out_between_itself_and_its_words():
    spread = np.array([[1, 0, 0, 6]]) @ phrase_parts(ANALYSER)

    assert spread[0] == pytest.approx([1, 2, 2, 2])


@pytest.mark.parametrize(
    ("label", "shares"),
    [
        ("Murder victims", [0.8, 0.2, 0, 0]),
        ("Victims of war", [0, 0.5, 0.5, 0]),
        ("Victims (Murder)", [0, 1, 0, 0]),
        ("Sahrawi victims", [0, 0.2, 0, 0]),
        ("A1", [0, 0, 0, 0]),
    ],
)
def test_a_labels_rarer_words_have_more_of_it(label, shares):
    assert label_words([label], ANALYSER, IDF).toarray()[0] == pytest.approx(shares)


def test_resemblance_is_the_cosine_lessened_for_missing_words_of_the_label():
    # Once weighted, the heading is (2, 1) and the topics are (0, 9) and (4, 2).
    links = links_to("Murder victims", [0.5, 0.5, 0, 0], [[0, 9, 0, 0], [1, 2, 0, 0]])

    held = 9 / 11 / 17  # of "victim", which weighs 1 to the 16 of "murder"
    assert links == pytest.approx([1 / sqrt(5) * (0.3 + 0.7 * 0.2**3) * (0.6 + held), 1])


def test_three_words_of_a_record_stand_in_for_its_label_but_one_does_not():
    strengths = [0.001, 0.001, 0.001, 0]  # the sites use little of this record

    links = links_to("Sahrawis", strengths, [[5, 5, 5, 0], [5, 0, 0, 0]], idf=np.ones(4))

    assert links == pytest.approx([1, 0.3 / sqrt(3) * (0.6 + 1 / 6)])


def test_a_label_that_is_a_code_leaves_it_to_the_record():
    links = links_to("A1", [1.0, 0, 0, 0], [[5, 0, 0, 0]])

    assert links == pytest.approx([1])


def test_a_topic_takes_its_closest_heading_only_above_the_threshold():
    links = np.array([[0.6, 0.8], [0.1, 0.05]])

    assert linked_headings(links).tolist() == [1, -1]
    assert linked_headings(links[:, :0]).tolist() == [-1, -1]
