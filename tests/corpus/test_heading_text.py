import pytest

from app.corpus.heading_text import describing_sentences, label_parts


@pytest.mark.parametrize(
    ("label", "own", "parts"),
    [
        ("Douglass, Frederick, 1818-1895", True, ["Frederick Douglass"]),
        ("Refugees, Jewish--Georgia (Republic)", True, ["Jewish Refugees", "Georgia", "Republic"]),
        ("Torture--Law and legislation", True, ["Torture", "Law and legislation"]),
        ("Torture--Law and legislation", False, ["Torture"]),
        ("Wages, hours, and leave", True, ["Wages, hours, and leave"]),
    ],
)
def test_a_label_is_read_as_people_would_say_it(label, own, parts):
    assert list(label_parts(label, own)) == parts


def test_a_note_loses_its_stock_opening_and_its_directions_to_other_headings():
    note = (
        "Here are entered general works on patrols, and works on watchmen. They keep order. "
        "Works on gaols are entered under Prisons. Older ones may be found under Constables. "
        "This heading may be divided by place."
    )
    assert list(describing_sentences(note)) == [" on patrols, and  watchmen.", "They keep order."]
