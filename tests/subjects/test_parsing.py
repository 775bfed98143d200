import pytest

from app.subjects.checking import described
from app.subjects.faceting import fast_fields
from app.subjects.fast import Facet, about, fast, sort_key
from app.subjects.fields import subject_field
from app.subjects.parsing import parse
from app.subjects.subdivisions import coded, with_added


def written(text):
    return described(text)["field"].partition(" $0")[0]


@pytest.mark.parametrize(
    "text",
    [
        "Torture--Turkey",
        "torture -- turkey.",
        "Torture—Turkey",
        "Torture |z Turkey",
        "Torture|zTurkey",
        "650 _0 $a Torture $z Turkey. $0 http://example.org/1",
        "=650  \\0$aTorture$zTurkey.",
    ],
)
def test_a_string_is_read_however_it_is_typed(text):
    assert written(text) == "650 #0 $a Torture $z Turkey."


@pytest.mark.parametrize(
    ("text", "field"),
    [
        (
            "Police--Detroit (Mich.)--History--20th century--Congresses",
            "650 #0 $a Police $z Michigan $z Detroit $x History $y 20th century $v Congresses.",
        ),
        ("Democracy--Eastern Europe", "650 #0 $a Democracy $z Europe, Eastern."),
        ("Water--West (U.S.)", "650 #0 $a Water $z West (U.S.)"),
        ("Art--Jerusalem", "650 #0 $a Art $z Jerusalem."),
        ("Geology--Maps--History", "650 #0 $a Geology $x Maps $x History."),
        (
            "Moscow (Russia)--Description and travel",
            "651 #0 $a Moscow (Russia) $x Description and travel.",
        ),
        ("United Nations. General Assembly", "610 20 $a United Nations. $b General Assembly."),
        ("United States. Clean Air Act", "610 14 $a United States. $t Clean Air Act."),
        (
            "King, Martin Luther, Jr., 1929-1968--Assassination",
            "600 10 $a King, Martin Luther, $c Jr., $d 1929-1968 $x Assassination.",
        ),
        ("Obama, Barack", "600 10 $a Obama, Barack."),
        ("Kennedy family", "600 30 $a Kennedy family."),
        (
            "Zorblat Conference (4th : 1995 : Beijing, China)",
            "611 24 $a Zorblat Conference $n (4th : $d 1995 : $c Beijing, China)",
        ),
        ("Bible--Commentaries", "630 00 $a Bible $v Commentaries."),
        ("Law commentaries", "655 #7 $a Law commentaries."),
        ("A$AP studies", "650 #4 $a A$AP studies."),
    ],
)
def test_each_kind_of_string_gets_its_tag_and_codes(text, field):
    assert written(text) == field


def test_a_part_that_cannot_be_told_is_marked_and_the_field_claims_no_lcsh():
    found = described("Torture--Turkey--My own notion")
    assert [(part["established"], part["settled"]) for part in found["parts"]] == [
        (True, True),
        (True, True),
        (False, False),
    ]
    assert (found["indicator2"], found["established"]) == ("4", False)


def test_only_a_whole_string_has_a_uri():
    assert described("Torture")["uri"] not in (None, described("Torture--Turkey")["uri"])
    assert described("Torture--Michigan--Detroit")["uri"] is None


@pytest.mark.parametrize(
    ("given", "ordered"),
    [
        (
            "Statistics; 20th century; History; Turkey; Law and legislation",
            "Law and legislation; Turkey; History; 20th century; Statistics",
        ),
        ("Employees; Labor unions; Chile", "Employees; Labor unions; Chile"),
    ],
)
def test_parts_fall_into_the_order_that_lc_uses(given, ordered):
    chain = ()
    for text in given.split("; "):
        chain = with_added(chain, coded([("", text)]))
    assert "; ".join(part.text for part in chain) == ordered


def test_a_string_comes_apart_into_fast_headings():
    field = subject_field(*parse("Police--Michigan--Detroit--History--20th century--Congresses"))
    assert [(one.tag, one.text) for one in fast_fields(field)] == [
        ("650", "Police"),
        ("651", "Michigan--Detroit"),
        ("648", "1900-1999"),
        ("655", "History"),
        ("655", "Conference papers and proceedings"),
    ]
    assert subject_field(*parse("Detroit (Mich.)")).places == ["Michigan--Detroit"]


@pytest.mark.parametrize("facet", Facet)
def test_fast_is_in_the_order_that_its_search_assumes(facet):
    """It must be built again if `search_key` changes."""
    listed = fast(facet)
    keys = [sort_key(facet, listed[row].label) for row in range(0, len(listed), 97)]
    assert keys == sorted(keys)
    assert "OCLC" in about()["credit"]


def test_the_command_answers_each_line_in_order(cli, tmp_path):
    (path := tmp_path / "strings.txt").write_text("Torture--Turkey\r\n\r\nZorblat studies\r\n")
    first, second = cli("headings", "parse", path, "--json").json
    assert first["subfields"] == [["a", "Torture"], ["z", "Turkey"]]
    assert (first["tag"], first["indicator2"], first["established"]) == ("650", "0", True)
    assert (second["text"], second["established"]) == ("Zorblat studies", False)
    path.write_text("Torture\n--Turkey\n")
    assert "strings.txt, line 2" in cli("headings", "parse", path).err
