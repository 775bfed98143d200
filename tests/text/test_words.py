import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.text.analyser import Analyser
from app.text.stop_words import (
    is_standard_stop_word,
    languages_with_stop_lists,
    standard_stop_words,
)
from app.text.words import term_key, tokens


def keys(text, language="en"):
    """The keys with spaces between, and a bar for each break."""
    return " ".join(token.key or "|" for token in tokens(text, language))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The children's prisons.", "the child prison |"),
        ("don't we'll O’Brien’s", "not we o'brien"),
        (
            "child-labor anti-slavery co-operation re-sign",
            "child labor antislavery cooperation re-sign",
        ),
        ("war—peace--law and/or", "war | peace | law and | or"),
        ("U.S. US us U.N. NGOs N.A.A.C.P.", "u.s. u.s. us un ngo naacp"),
        ("J. R. Smith", "j r smith"),
        ("in 1948 the G20 met", "in | the g20 meet"),
        ("COVID-19, Covid‑19-era SARS-CoV-2", "covid-19 | covid-19 era sars-cov-2"),
        ("G-20 H-1B C-130 Carbon-14 H5N1", "g20 h1b c-130 carbon-14 h5n1"),
        ("5G 3D 4-H 1MDB post-9/11", "5g 3d 4-h 1mdb post 9/11"),
        ("5g 3d 19th 10KM 2.5G", "| | | | | | |"),
        ("9/11/2001 1/2", "| | | | | | | |"),
        ("mid-1990s under-18 10-year Smith-2004", "mid | under | | year smith |"),
        ("the WHO and WHO’s IT staff, who", "the w.h.o. and w.h.o. i.t. staff | who"),
        ("UN, WHO, FAO and the US CIA", "un | w.h.o. | fao and the u.s. cia"),
        ("WHO WE ARE\nCONTACT US", "who we are | contact us"),
        ("https://example.org/a?b me@example.org A/HRC/12/3", "| | |"),
        ("re\u00adfugees ﬁre Que\u0301bec", "refugee fire québec"),
        ("war\npeace", "war | peace"),
        ("x" * 41, "|"),
        ("ადამიანის უფლებები", "ადამიანის უფლებები"),
        ("मानव अधिकार", "मानव अधिकार"),
        ("حُقُوق", "حقوق"),
        ("人权理事", "人权 权理 理事"),
    ],
)
def test_text_is_cut_into_words(text, expected):
    assert keys(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tortured torturing women crises fled lives", "torture torture woman crisis flee life"),
        ("rights AIDS media united arms missing", "rights aids media united arms missing"),
        ("dice maria rose ground wound", "dice maria rose ground wound"),
        ("growing mixed travelled preferred", "grow mix travel prefer"),
        (
            "labour organisations centres defence promise",
            "labor organization center defense promise",
        ),
        ("Christians Muslims Kurds Israelis", "christian muslim kurd israeli"),
        ("men policemen amen omen specimen", "man policeman amen omen specimen"),
        ("shaken loaves", "shake loaf"),
    ],
)
def test_english_words_take_their_dictionary_form_unless_that_spoils_them(text, expected):
    assert keys(text) == expected


def test_other_languages_have_their_own_lemmas_or_none():
    assert keys("droits de l'homme violés", "fr") == "droit de l homme violer"
    assert keys("Rights Tortured", "xx") == "rights tortured"


WORDS = [
    "Women's",
    "U.S.",
    "labours",
    "anti-",
    "re-signed",
    "人权",
    "NGOs",
    "İ",
    "é",
    "12",
    "lives",
    *("WHO", "IT", "COVID-19", "C-130", "G-20", "5G", "4-H", "9/11"),
]


@given(st.lists(st.sampled_from([*WORDS, " ", "\n", ".", "-", "’"]) | st.text(max_size=4)))
def test_tokens_lie_in_order_inside_any_text(pieces):
    text = "".join(pieces)
    found = tokens(text, "en")
    assert all(0 <= token.start < token.end <= len(text) for token in found)
    assert [token.start for token in found] == sorted(token.start for token in found)


@given(st.lists(st.sampled_from(WORDS)))
def test_a_key_typed_in_again_is_its_own_key(words):
    key = term_key(" ".join(words), "en")
    assert term_key(key, "en") == key


def test_the_stop_list_spares_words_that_headings_need():
    stopped = ["the", "shall", "thereof", "xiv", "b"]
    needed = ["right", "state", "work", "act", "march", "mix", "dc", "人"]
    assert [word for word in stopped + needed if is_standard_stop_word(word, "en")] == stopped


def test_every_english_stop_word_is_met_as_it_is_listed():
    assert [word for word in standard_stop_words("en") if term_key(word, "en") != word] == []


def test_a_language_has_a_whole_stop_list_or_none():
    assert all(len(standard_stop_words(language)) > 30 for language in languages_with_stop_lists())
    assert not standard_stop_words("../words")


def test_a_vocabulary_made_without_numbered_names_goes_on_reading_without_them():
    stored = {"format": 1, "language": "en", "vocabulary": ["covid", "vaccine"], "phrases": {}}
    analyser = Analyser.from_json(Analyser.from_json(stored).to_json())
    assert analyser.counts("COVID-19 vaccines").tolist() == [1, 1]
    assert analyser.find("COVID-19") == 0
    assert Analyser(["covid", "covid-19"]).counts("COVID-19").tolist() == [0, 1]
