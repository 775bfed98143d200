import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.headings.identifiers import canonical_uri, vocabulary_of
from app.headings.labels import as_heading, label_key, search_key, shortenings

HUMAN_RIGHTS = "http://id.loc.gov/authorities/subjects/sh85026379"


@pytest.mark.parametrize(
    "written",
    [
        "https://id.loc.gov/authorities/subjects/sh85026379.html",
        "id.loc.gov/authorities/subjects/sh85026379.madsrdf.rdf",
        "http://id.loc.gov/authorities/sh85026379#concept",
        "info:lc/authorities/sh85026379",
        f"<{HUMAN_RIGHTS}>",
        "sh 85026379 ",
        "(DLC)SH85026379",
    ],
)
def test_every_spelling_of_an_lc_id_is_one_uri(written):
    assert canonical_uri(written) == HUMAN_RIGHTS


@pytest.mark.parametrize("text", ["Torture", "no 12", "Star Trek: Voyager", "javascript:alert(1)"])
def test_other_text_is_no_uri(text):
    assert canonical_uri(text) is None


def test_a_uri_tells_its_vocabulary():
    uris = [HUMAN_RIGHTS, "http://zbw.eu/stw/descriptor/10001-6", "http://example.org/1", None]
    assert list(map(vocabulary_of, uris)) == ["lcsh", "stw", "example.org", "local"]


@pytest.mark.parametrize(
    "written",
    [
        "Émigrés -- Legal status, laws, etc",
        "ÉMIGRÉS—legal  status,laws, etc..",
        unicodedata.normalize("NFD", "Émigrés – Legal status, laws, etc."),
        "\u00a0Émigrés-- Legal status , laws, etc.\t",
    ],
)
def test_spacing_stops_case_and_composition_make_no_difference(written):
    assert label_key(written) == label_key("Émigrés--Legal status, laws, etc.")


@pytest.mark.parametrize(
    ("one", "other"), [("Black birds", "Blackbirds"), ("C", "C++"), ("1.1", "11"), ("Sake", "Saké")]
)
def test_different_headings_keep_different_keys(one, other):
    assert label_key(one) != label_key(other)


@pytest.mark.parametrize(
    ("typed", "heading"),
    [
        ("Women -- Crimes against.", "Women--Crimes against"),
        ("Women -- Legal status, laws, etc.", "Women--Legal status, laws, etc."),
        ("Washington, D.C.", "Washington, D.C."),
        ("World War, 1939–1945.", "World War, 1939–1945"),
    ],
)
def test_only_a_catalogues_own_full_stop_is_dropped(typed, heading):
    assert as_heading(typed) == heading


def test_subdivisions_are_dropped_from_the_end():
    assert shortenings("A -- B--C") == ["A--B", "A"]


@given(st.text())
def test_a_search_key_is_safe_to_quote_in_a_full_text_query(text):
    assert not set(search_key(text)) & set('"*\0')
