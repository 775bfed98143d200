import pytest

from app.cataloguing.subject_tables import read_subjects
from app.files.report import ImportReport
from app.files.sources import Source
from app.files.tables import read_table
from app.headings.readers.lists import read_list

SH = "http://id.loc.gov/authorities/subjects/sh"


def headings(text, column=None):
    report = ImportReport()
    found = list(read_list(Source.typed("a.csv", text), "en", column, report))
    assert not report.skipped
    return found


def subjects(text):
    report = ImportReport()
    found = [said.heading for said in read_subjects(Source.typed("a.csv", text), report)]
    assert not report.skipped
    return found


@pytest.mark.parametrize(
    "header", ["label,UF,UF,BT", "label,UF 1,UF 2,BT", "label,UF,UF.1,BT", "label,UF,synonyms,BT"]
)
def test_a_heading_takes_its_variants_from_every_column(header):
    [found] = headings(f"{header}\nCats,Felines; Kittens,House cats,Pets\n")
    assert (found.variants, found.broader) == (["Felines", "Kittens", "House cats"], ["Pets"])


@pytest.mark.parametrize(
    "names",
    [
        "subject,subject,subject",
        "Subject,Subject 2,Subject (3)",
        "subject_1,subject_2,subject_3",
        "Subject1,Subject2,Subject3",
    ],
)
def test_a_row_may_name_several_headings(names):
    table = f"site,{names}\na,Cats,Dogs,Mice\nb,,Tariff,\n"
    for found in (subjects(table), headings(table), headings(table, "subject")):
        assert [heading.label for heading in found] == ["Cats", "Dogs", "Mice", "Tariff"]


def test_each_heading_keeps_the_uri_beside_it():
    table = f"site,subject,uri,subject,uri\na,Cats,,Dogs,{SH}85038796\n"
    for found in (subjects(table), headings(table)):
        assert [(h.label, h.uri) for h in found] == [("Cats", None), ("Dogs", f"{SH}85038796")]


def test_a_column_with_another_name_is_no_second_heading():
    assert [found.label for found in headings("Name,Heading\nAnn,Cats\n")] == ["Cats"]


def test_a_second_value_where_one_is_wanted_is_reported():
    report = ImportReport()
    source = Source.typed("a.csv", "word,weight,Weight 2\ncat,1,1\ndog,,2\nrat,3,4\n")
    rows = list(read_table(source, {"word": (), "weight": ()}, ["word"], report))
    assert [row["weight"] for row in rows] == ["1", "2", "3"]
    assert rows[1].written == [["word", "dog"], ["weight", ""], ["Weight 2", "2"]]
    assert [skip["item"] for skip in report.skipped] == ["a.csv, line 4, “4”"]
