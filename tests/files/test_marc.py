import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pymarc import Field, Indicators, Record, Subfield, record_to_xml

from app.errors import AboutnessError, InputError, LimitError
from app.files.marc import looks_like_marc, read_marc


def record(label):
    made = Record(leader="00000nz  a2200000n  4500")
    made.add_field(
        Field("001", data="x1"), Field("150", Indicators(" ", " "), [Subfield("a", label)])
    )
    return made


def read(data):
    skipped = []
    records = list(read_marc(io.BytesIO(data), "f", lambda *fault: skipped.append(fault)))
    return [found["150"]["a"] for _, found in records], skipped


ONE, TWO, THREE = (record(label).as_marc() for label in ("One", "Two", "Three"))
XML = record_to_xml(record("One"))
MRK = "=LDR  00000nz\\\\a2200000n\\\\4500\n=150  \\\\$a{}\n"


@pytest.mark.parametrize(
    "second",
    [
        b"99999" + TWO[5:],
        b"abcde" + TWO[5:],
        TWO[:30] + TWO[33:],
        TWO[:40],
        TWO[:39] + b"9" + TWO[40:],
        TWO.replace(b"Two", b"T\xffo"),
    ],
    ids=["long", "no length", "bytes lost", "cut", "directory", "bad text"],
)
def test_of_three_records_the_damaged_second_is_reported_and_the_others_load(second):
    labels, skipped = read(ONE + second + THREE)
    assert labels == ["One", "Three"]
    assert [(place, "damaged" in reason) for place, reason in skipped] == [("f, record 2", True)]


def test_a_file_cut_short_keeps_its_whole_records():
    labels, skipped = read(ONE + b"\r\n" + TWO + THREE[:-9])
    assert labels == ["One", "Two"]
    assert skipped == [("f, record 3", "The record is damaged: it is cut short.")]


@pytest.mark.parametrize("text", [b"Caf\xe2e", "Café".encode()])
def test_a_leader_that_says_marc8_is_read_as_marc8_or_as_the_utf8_that_it_is(text):
    data = record("12345").as_marc().replace(b"12345", text)
    assert read(data[:9] + b" " + data[10:]) == (["Café"], [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_marcmaker_text_as_editors_save_it(encoding, newline):
    text = MRK.format("Caf{acute}e {dollar}5 {lcub}x{rcub}") + "\n\n" + MRK.format("Åland")
    data = text.replace("\n", newline).encode(encoding)
    assert looks_like_marc(data)
    assert read(data) == (["Café $5 {x}", "Åland"], [])


def test_a_damaged_marcmaker_record_is_reported():
    labels, skipped = read(
        (MRK.format("One") + MRK.format("Two") + "stray\n" + MRK.format("Three")).encode()
    )
    assert labels == ["One", "Three"]
    assert skipped[0][0] == "f, record 2"
    assert "stray" in skipped[0][1]


@pytest.mark.parametrize(
    "data",
    [
        b"<collection xmlns='http://www.loc.gov/MARC21/slim'>" + XML + XML + b"</collection>",
        b"<?xml version='1.0'?>\n" + XML + b"\n" + XML,
        b"<OAI-PMH>" + 2 * (b"<record><metadata>" + XML + b"</metadata></record>") + b"</OAI-PMH>",
    ],
    ids=["collection", "no root", "harvested"],
)
def test_marcxml_in_its_wrappers(data):
    assert looks_like_marc(data)
    assert read(data) == (["One", "One"], [])


def test_a_marcxml_record_with_a_broken_field_is_reported():
    labels, skipped = read(XML + XML.replace(b' code="a"', b"") + XML)
    assert (len(labels), [place for place, _ in skipped]) == (2, ["f, record 2"])


@pytest.mark.parametrize(
    ("data", "error", "words"),
    [
        (b"<collection>\n" + XML + b"\n<record></collection>", InputError, "f, line 3.*malformed"),
        (b'<!DOCTYPE c [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><c>&b;</c>', InputError, "entities"),
        (b"<a>" * 10_000, LimitError, "nested"),
        (b"<a>" + b"x" * 3_000_000, LimitError, "more than 2 MB"),
        (b"<a>" + b"<b/>" * 200_000, LimitError, "elements"),
        (b"<?xml version='1.0' encoding='nonsense'?><a/>", InputError, "encoding"),
        (ONE + b"x" * 2_000_000, LimitError, "99,999"),
        (b"label\nTorture", InputError, "not MARC"),
    ],
    ids=["malformed", "entities", "deep", "long", "wide", "encoding", "endless", "other"],
)
def test_refusals(data, error, words):
    with pytest.raises(error, match=words):
        read(data)


@given(
    st.sampled_from([ONE + TWO, XML, MRK.encode(), record("One").as_json().encode()]),
    st.integers(0, 200),
    st.binary(max_size=4),
)
def test_any_damage_gives_records_a_report_or_a_clear_error(data, at, noise):
    try:
        labels = list(
            read_marc(io.BytesIO(data[:at] + noise + data[at + 2 :]), "f", lambda *_: None)
        )
    except AboutnessError as error:
        labels = [str(error)]
    assert len(labels) <= 2


def test_a_leader_with_no_status_or_type_is_still_marc():
    blank = ONE[:5] + b"  " + ONE[7:]
    assert looks_like_marc(blank)
    assert read(blank + TWO) == (["One", "Two"], [])


@pytest.mark.parametrize(
    ("spelt", "meant"),
    [
        ("Il{softsign}{llig}i{rlig}a, s{hardsign}ezd", "Ilʹi\ufe20a\ufe21, sʺezd"),
        (
            "Tha{mllhring}{macr}alib{macr}i, Mu{dotb}hammad, Qur{mlrhring}{macr}an",
            "Thaʻālibī, Muḥammad, Qurʼān",
        ),
        ("Tr{uhorn}{grave}{ohorn}ng Vi{dotb}{circ}et {Dstrok}{hooka}ao", "Trường Việt Đảo"),
        ("{Lstrok}{acute}od{acute}z, K{ostrok}ge, {Scommab}tefan, {E2}e", "Łódź, Køge, Ștefan, é"),
        ("{esc}(NmOSKWA{esc}(B, {esc}b2{esc}s", "Москва, ₂"),
        ("{LJEcy}{acy} {U+05D0} {unknown} {lcub}acute{rcub}e", "Ља א {unknown} {acute}e"),
    ],
)
def test_marcmaker_mnemonics(spelt, meant):
    assert read(MRK.format(spelt).encode()) == ([meant], [])


JSON = [record(label).as_json() for label in ("One", "Två")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("layout", ["[{},\n {}]", "{}\r\n\r\n{}\r\n"], ids=["array", "lines"])
def test_marc_in_json(layout, encoding):
    data = layout.format(*JSON).encode(encoding)
    assert looks_like_marc(data)
    assert read(data) == (["One", "Två"], [])


def test_marc_in_json_is_streamed_past_a_record_of_the_wrong_shape():
    labels, skipped = read("\n".join([JSON[0], '{"fields": [{"150": 7}]}', *JSON * 2000]).encode())
    assert (len(labels), [place for place, _ in skipped]) == (4001, ["f, record 2"])
    with pytest.raises(InputError, match="record 2: not valid JSON"):
        read((JSON[0] + JSON[1][:-9]).encode())
