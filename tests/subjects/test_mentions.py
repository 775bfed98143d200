import pytest

from app.headings.authority.file import authority_file
from app.subjects.mentions import mentions, ranked_places
from app.subjects.named import capitalised_phrases, names_among


@pytest.mark.parametrize(
    ("text", "language", "first"),
    [
        ("Torture in Turkey, and Turkish prisons. A report from Syria.", "en", "Turkey"),
        ("We organise tenants in Detroit.", "en", "Michigan--Detroit"),
        ("Chapters in Detroit, Chicago and Boston.", "en", "United States"),
        ("A museum in Paris.", "en", "France--Paris"),
        ("Michael Jordan visits Myanmar.", "en", "Burma"),
        ("Les droits humains en Allemagne.", "fr", "Germany"),
        ("日本の人権について", "ja", "Japan"),
    ],
)
def test_the_first_place_is_the_narrowest_that_covers_the_text(text, language, first):
    assert ranked_places(mentions(text, language))[0][0] == first


def test_a_word_at_the_start_of_a_sentence_is_no_place():
    assert mentions("Reading is good. Mobile phones are not. Independence matters.") == {}


def test_names_come_in_their_established_forms(installation):
    text = "The American Civil Liberties Union, Noam Chomsky, the Department of Labor, Our Team."
    with authority_file() as authority:
        names = names_among(capitalised_phrases(text).most_common(), ["United States"], authority)
    assert [(name.label, name.kind) for name in names] == [
        ("American Civil Liberties Union", "body"),
        ("Chomsky, Noam", "person"),
        ("United States. Department of Labor", "body"),
    ]
