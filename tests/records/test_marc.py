"""The record of a site that came with none."""

from datetime import datetime

import pytest
from sqlalchemy import update

from app.cataloguing import steps
from app.cataloguing.marc.areas import area_code
from app.cataloguing.models import Decision
from app.files.marcmaker import record_from_marcmaker
from app.headings.readers.marc import read_marc_headings, subject_heading
from app.headings.record import HeadingRecord
from app.subjects.fields import subject_field

EVERY = ["--every-site"]


def test_a_seed_sheet_and_captures_make_a_whole_record(described):
    described.site("bees").added_at = datetime(2021, 3, 4)
    described.db.commit()
    assert described.fields()[2:] == [
        "006 m     o  d        ",
        "007 cr |||||||||||",
        "008 210304uuuuuuuuuxx uu w o    ||    2eng d",
        "033 00 $a 20140813",
        "035 ## $a (Aboutness)https://bees.example/",
        "041 ## $a eng $a spa",
        "043 ## $a n-us-mi $a s-pe---",
        "100 1# $a Huber, François, $d 1750-1831, $e creator.",
        "245 10 $a Valley Bees.",
        "264 #1 $a [Place of publication not identified] : "
        "$b [François Huber], $c [not after 2019]",
        "300 ## $a 1 online resource",
        "336 ## $a text $b txt $2 rdacontent",
        "337 ## $a computer $b c $2 rdamedia",
        "338 ## $a online resource $b cr $2 rdacarrier",
        "500 ## $a Captured 2019-",
        "540 ## $a In Copyright. $u http://rightsstatements.org/vocab/InC/1.0/",
        "546 ## $a In English and Spanish.",
        "588 0# $a Description based on the site as captured on August 13, 2014; "
        "title supplied by the collector.",
        "650 #0 $a Bee culture $z Michigan $z Detroit.",
        "650 #0 $a Bee culture $z Peru $x History $y 20th century.",
        "650 #4 $a Apiaries. $0 http://example.org/subjects/1",
        "653 ## $a Honey",
        "655 #0 $a Web sites.",
        "710 2# $a Valley Library, $e collector.",
        "773 0# $t MS 12: Huber Papers",
        "856 40 $u https://bees.example/ $z Live site",
        "856 41 $u https://wayback.archive-it.org/1068/*/https://bees.example/ $z Archived site",
    ]


def test_a_government_a_span_of_years_and_an_accented_address(described):
    assert described.fields("110", "245", "773", "856", at=1)[:4] == [
        "110 1# $a Georgia. $b Department of Agriculture, $e creator.",
        "245 13 $a Le four : $b pain & <levain>.",
        "773 0# $t Farm web archive",
        "856 40 $u http://ovens.example/%C3%BCber-uns $z Live site",
    ]
    fixed = described.records()[1]["008"].data
    assert (fixed[6:15], fixed[35:38]) == ("d20042009", "fre")


def test_a_page_gives_a_clean_title_and_an_uncontrolled_name(described):
    assert described.fields("100", "245", "246", "500", "720", at=2) == [
        "245 04 $a The Hive.",
        "246 1# $i HTML title: $a The Hive | Sweet!",
        "500 ## $a Captured 2014.",
        "720 ## $a Jo $e creator",
    ]


def test_marc_lint_finds_nothing(described, tool):
    done = tool("marclint", "--quiet", "--nostats", described.export("marc", "mrc"))
    assert (done.stdout.strip(), done.stderr) == ("", "")


@pytest.mark.parametrize(
    ("title", "language", "written"),
    [
        ("“The Hive” (Kent)", "en", "05 $a “The Hive” (Kent)."),
        ("L’abeille.", "French", "02 $a L’abeille."),
        ("A chi serve?", "ita", "00 $a A chi serve?."),
    ],
)
def test_a_title_ends_in_a_stop_and_files_after_its_article(library, title, language, written):
    library.page("http://hive.example/", "")
    library.edit("hive", title=title, language=language)
    assert library.fields("245", options=EVERY) == [f"245 {written}"]


@pytest.mark.parametrize(
    ("place", "code"),
    [
        ("Turkey", "a-tu---"),
        ("Georgia--Atlanta", "n-us-ga"),
        ("Georgia (Republic)", "a-gs---"),
        ("China--Hong Kong", "a-cc-hk"),
        ("New York (State)--New York", "n-us-ny"),
        ("Québec (Province)", "n-cn-qu"),
        ("Narnia", None),
    ],
)
def test_geographic_area_codes(place, code):
    assert area_code(place) == code


@pytest.mark.parametrize(
    "line",
    [
        r"=650  \0$aBees.",
        r"=650  \1$aBees.",
        r"=650  \2$aBees.",
        r"=650  \4$aBees.",
        r"=650  \5$aBees.",
        r"=650  \6$aAbeilles.",
        r"=650  \7$aQueer people.$2homoit",
        r"=650  \7$aBees.$0http://example.org/1$2sears",
        r"=647  \7$aWorld War$d(1939-1945)$2fast",
        r"=648  \7$a1900-1999.$2fast",
        r"=655  \7$aBlogs.$2lcgft",
    ],
)
def test_a_fields_tag_and_thesaurus_survive(line):
    [field] = record_from_marcmaker([line]).fields
    ours = subject_field(subject_heading(field))
    assert (ours.tag, ours.indicator2) == (field.tag, field.indicator2)
    assert ours.subfields == [tuple(one) for one in field.subfields]


@pytest.mark.parametrize(
    ("system", "lines", "coded"),
    [
        ("a", [r"=150  \\$aBees"], ("650", "0", "")),
        ("b", [r"=150  \\$aBees"], ("650", "1", "")),
        ("c", [r"=150  \\$aBees"], ("650", "2", "")),
        ("n", [r"=150  \\$aBees"], ("650", "4", "")),
        ("z", [r"=040  \\$flcgft", r"=155  \\$aBlogs"], ("655", "7", "lcgft")),
        ("z", [r"=040  \\$ffast", r"=147  \\$aWorld War"], ("647", "7", "fast")),
    ],
)
def test_an_authority_record_with_only_a_local_number_keeps_its_thesaurus(
    tmp_path, system, lines, coded
):
    opening = ["=LDR  00000nz  a2200000n  4500", "=001  991", f"=008  860211i| an{system}nnbabn"]
    (path := tmp_path / "one.mrk").write_text("\n".join(opening + lines))
    with path.open("rb") as stream:
        [field] = map(subject_field, read_marc_headings(stream, "one.mrk", pytest.fail))
    assert (field.tag, field.indicator2, field.source) == coded


def test_a_deleted_heading_is_written_as_local_with_a_warning(library, client):
    library.sheet()
    gone = {"uri": "http://id.loc.gov/authorities/subjects/sh00000000", "deprecated": True}
    library.decide("bees", "Old term", **gone, replacement="New term")
    assert library.fields("650") == ["650 #4 $a Old term."]
    [warning] = library.told["warnings"]
    assert "deleted from LCSH" in warning
    assert "Use “New term” instead." in warning
    assert "Use “New term” instead." in client.get("/c/default/catalogue/export").text


@pytest.mark.parametrize("change", ["removal", "undo", "edit"])
def test_since_gives_a_site_that_lost_its_last_heading_or_was_edited(library, db, change):
    library.sheet()
    library.decide("ovens", "Bread")
    library.decide("bees", "Bees")
    db.execute(update(Decision).values(decided_at=datetime(2020, 1, 1)))
    if change == "removal":
        library.decide("bees", "Bees", verdict="cleared")
    elif change == "undo":
        steps.undo(
            db, library.collection, steps.last_step(db, library.collection, "ana").key, "ana"
        )
        db.commit()
    else:
        library.edit("bees", rights="Free to all")
    [record] = library.records("--since", "2020-01-02")
    assert (record["245"]["a"], len(record.get_fields("650"))) == ("Valley Bees.", change == "edit")


def test_fast_stands_beside_lcsh_and_does_not_come_back_as_decisions(library, cli):
    library.sheet()
    library.decide("bees", "Torture", "z Turkey")
    library.decide("bees", "Human rights", "z Turkey")
    fields = library.fields("650", "651", options=["--fast"])
    assert [text.partition(" $0")[0] for text in fields] == [
        "650 #0 $a Torture $z Turkey.",
        "650 #0 $a Human rights $z Turkey.",
        "650 #7 $8 1\\p $a Torture.",
        "651 #7 $8 2\\p $a Turkey.",
        "650 #7 $8 3\\p $a Human rights.",
    ]
    assert all("$0 http://id.worldcat.org/fast/" in text for text in fields[2:])
    report = cli("subjects", "import", library.export("marc", "mrc", "--fast"), "--json").json
    assert (report["added"], report["updated"], report["skipped"]) == (0, 0, [])


@pytest.mark.parametrize(
    ("label", "tag"),
    [("World War (1939-1945)", "647"), ("1900-1999", "648"), ("Turkey", "651"), ("Torture", "650")],
)
def test_a_fast_heading_from_a_plain_list_gets_its_tag(label, tag):
    assert subject_field(HeadingRecord(label, vocabulary="fast")).tag == tag


def test_a_subdivision_that_nobody_has_settled_is_warned_of(library):
    library.sheet()
    library.decide("bees", "Torture--Turkey")
    library.decide("bees", "Bees--Zzyzxian matters")
    assert library.fields("650")[0].startswith("650 #0 $a Torture $z Turkey.")
    [warning] = library.told["warnings"]
    assert warning.startswith("“Bees--Zzyzxian matters” (1 site): Nobody has settled")
