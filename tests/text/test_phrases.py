import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.errors import UnavailableError
from app.text.analyser import Analyser
from app.text.passages import best_excerpt
from app.text.phrases import Phrasebook, phrase_in

ANALYSER = Analyser(
    ["capital", "capital punishment", "child soldiers", "prison", "punishment"],
    {"capital punishment": "capital punishment", "child soldier": "child soldiers"},
)


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Freedom of the press", ("freedom of the press", "freedom of the press")),
        ("The United  Nations", ("united nation", "united nations")),
        ("World War II", ("world war ii", "world war ii")),
        ("The police", None),
        ("Cruel, inhuman", None),
        ("war " * 9, None),
    ],
)
def test_a_phrase_is_two_to_eight_unbroken_words(label, expected):
    assert phrase_in(label, "en") == expected


LETTERS = st.sampled_from("abc")


@given(
    st.lists(st.lists(LETTERS, min_size=2, max_size=4).map(tuple), unique=True, max_size=6),
    st.lists(st.sampled_from(["a", "b", "c", "d", ""]), max_size=40),
)
def test_the_longest_phrase_is_joined_from_left_to_right(phrases, words):
    expected, at = [], 0
    while at < len(words):
        fits = [phrase for phrase in phrases if tuple(words[at : at + len(phrase)]) == phrase]
        longest = max(fits, key=len, default=None)
        if longest:
            expected.append([phrases.index(longest), at, at + len(longest)])
        at += len(longest) if longest else 1
    book = Phrasebook(map(" ".join, phrases))
    assert np.transpose(book.joined(book.encode(words))).tolist() == expected


def test_new_text_is_counted_with_phrases_joined_but_never_across_punctuation():
    text = "Capital punishments for a child soldier. In the capital, punishment means prisons."
    assert ANALYSER.counts(text).tolist() == [1, 1, 1, 1, 1]
    assert text[slice(*ANALYSER.spans(text)[1][:2])] == "child soldier"


def test_a_term_is_found_in_any_spelling():
    typed = ["Child-Soldier", "PRISONS", "gaol", ""]
    assert [ANALYSER.find(text) for text in typed] == [2, 3, None, None]


def test_a_stored_analyser_reads_alike_unless_a_newer_release_stored_it():
    stored = ANALYSER.to_json()
    assert Analyser.from_json(stored).keys == ANALYSER.keys
    with pytest.raises(UnavailableError, match="newer release"):
        Analyser.from_json(stored | {"format": 99})


@pytest.mark.parametrize("filler", [20, 2000], ids=["a page", "a book"])
def test_an_excerpt_is_where_most_of_the_words_meet(filler):
    dull = "Nothing happened here. " * filler
    text = f"A prison stood. {dull}Child soldiers were sent to prisons. {dull}"
    excerpt = best_excerpt(text, ANALYSER, {2: 1, 3: 1})
    assert [piece for piece, marked in excerpt.pieces if marked] == ["Child soldiers", "prisons"]
    assert "".join(piece for piece, _ in excerpt.pieces) == excerpt.text
    assert len(excerpt.text) < 350
    assert best_excerpt(text, ANALYSER, {0: 1}) is None
