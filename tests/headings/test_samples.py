"""Real files, against the counts and labels recorded beside them."""

import csv
import json
from collections import Counter

from app.files.sources import Source
from app.headings.identifiers import canonical_uri
from app.headings.labels import as_heading
from app.headings.readers.formats import Reader
from app.headings.record import Kind


def read_sample(samples, name, **options):
    source = Source.at(samples / name)
    if "cassette" in name:
        source = Source.typed(name, json.loads((samples / name).read_text())[0]["response"]["body"])
    reader = Reader(**options)
    records = list(reader.read(source))
    assert reader.report.skipped == []
    return records


def test_every_sample_gives_its_expected_count_label_and_variants(samples):
    with (samples / "expected.tsv").open() as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["headings"] != "0"]
    found, expected = {}, {}
    for row in rows:
        records, label = read_sample(samples, row["file"]), row["its_label"]
        count = int(row["headings"]) - ("1 -781 twins" in row["remark"])
        if row["file"].startswith("bib/"):  # the table counts their 650s, with the final stop
            records = [record for record in records if record.kind == Kind.TOPIC]
            one, label = records[0], label.removesuffix(".")
        else:
            one = next(record for record in records if record.uri == canonical_uri(row["one_id"]))
        found[row["file"]] = (len(records), one.label, len(one.variants))
        expected[row["file"]] = (count, label, int(row["its_variants"]))
    assert len(expected) > 35
    assert found == expected


def test_the_three_forms_of_marc_agree(samples):
    forms = [
        read_sample(samples, f"converted/lcsh-sample.{end}")
        for end in ("utf8.mrc", "marc8.mrc", "mrk")
    ]
    assert forms[0] == forms[1] == forms[2]
    assert forms[0][0].broader == ["Trusts and trustees"]
    assert forms[0][0].notes[0].startswith("Here are entered works on trusts")
    assert "asset-protection trusts" in forms[0][0].source_notes[0]


def test_the_three_syntaxes_of_rdf_agree(samples):
    names = ("single/sh85062487.rdf", "converted/sh85062487.ttl", "converted/sh85062487.nt")
    hotels = [read_sample(samples, name)[0] for name in names]
    links = [(sorted(one.broader), sorted(one.narrower), sorted(one.related)) for one in hotels]
    assert links[0] == links[1] == links[2]
    assert "Hospitality industry" in hotels[0].broader
    assert hotels[0].unnamed == []


def test_a_deprecated_record_keeps_its_replacement(samples):
    replacements = {
        "sh2001009772.madsrdf.json": "Gummidge, Worzel (Fictitious character)",
        "sh87003768.madsrdf.rdf": "http://id.loc.gov/authorities/names/n2017065815",
        "n00000914.skosrdf.json": None,
    }
    for name, replacement in replacements.items():
        (record,) = read_sample(samples, f"deprecated/{name}")
        assert (record.deprecated, record.replacement) == (True, replacement)


def test_kinds_and_subfields_are_those_that_the_record_gives(samples):
    (flying,) = read_sample(samples, "single/sh2008001841.rdf")
    assert [code for code, _ in flying.subfields] == ["a", "x", "z", "v"]
    (from_marc,) = read_sample(samples, "single/sh2009007258.marcxml.xml")
    (from_skos,) = read_sample(samples, "single/sh2009007258.mc2skos.ttl")
    assert (from_marc.kind, from_marc.kind_assumed) == ("place", False)
    assert (from_skos.kind, from_skos.kind_assumed, from_skos.subfields) == ("topic", True, [])
    policies = {one.label: one for one in read_sample(samples, "bulk/government_policy.rdf")}
    tobacco = policies["Tobacco industry--Government policy--United States"]
    assert [code for code, _ in tobacco.subfields] == ["a", "x", "z"]


def test_labels_come_in_the_language_asked_for(samples):
    records = read_sample(samples, "other/yso-archaeology.ttl", language="fi")
    assert "kykladinen kulttuuri" in [record.label for record in records]
    assert {record.vocabulary for record in records} == {"yso"}


def test_columbias_subjects_match_the_headings_of_un_reports(cli, shared, samples):
    cli("headings", "import", shared / "data/un-reports/headings.jsonl")
    rows = cli("headings", "match", samples / "columbia-subjects-2012.tsv", "--json").json
    assert Counter(row["fit"] for row in rows) == {
        "exact": 224,
        "shortened": 37,
        "punctuation": 1,
        None: 7,
    }
    with (samples / "columbia-subjects-2012.tsv").open() as table:
        subjects = {
            as_heading(row["subject"]): row for row in csv.DictReader(table, delimiter="\t")
        }
    for row in rows:
        if row["fit"] in ("exact", "shortened") and "--" not in row["label"]:
            assert row["uri"] == canonical_uri(subjects[row["text"]]["main_heading_id_2026"])
