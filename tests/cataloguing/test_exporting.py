import csv
import os
import shutil
import subprocess
from datetime import date, datetime

import pytest
from pymarc import MARCReader
from sqlalchemy import delete, update

from app.cataloguing import decisions
from app.cataloguing.decisions import Provenance
from app.cataloguing.models import Decision
from app.files.marc import read_marc
from app.headings.record import Kind

SUGGESTED = Provenance("suggested", "aboutness 1.0, run 1", date(2026, 12, 25), 0.875)
AWKWARD = "Føroya {deild} costs $5 \\ <b>&\x1f\x1e\n ქართული"


@pytest.fixture
def export(cli, tmp_path):
    def write(suffix, *options):
        path = tmp_path / f"records.{suffix}"
        assert cli("export", "marc", "--out", path, "--json", *options).json["records"]
        return path

    return write


@pytest.fixture
def decided(db, catalogue):
    subfields = [["a", "Bee culture"], ["z", "Québec"]]
    catalogue.add_heading("Bee culture--Québec", vocabulary="lcsh", subfields=subfields)
    catalogue.add_heading("Peru", vocabulary="fast", kind=Kind.PLACE)
    catalogue.add_heading("Huber, François", kind=Kind.PERSON)
    catalogue.site("bees-1").title = AWKWARD
    catalogue.decide("bees-1", "Peru")
    catalogue.decide("bees-1", "Bee culture--Québec", provenance=SUGGESTED)
    catalogue.decide("bees-1", "Huber, François")
    catalogue.decide("bees-1", "Bread", "rejected")
    catalogue.decide("baking-1", "Bread", provenance=SUGGESTED)
    catalogue.decide("baking-2", "Bees", "rejected")
    return catalogue


def lines(record, *tags):
    return [str(field) for field in record.get_fields(*tags)]


def records(path):
    return list(MARCReader(path.read_bytes()))


def test_subjects_get_their_tags_sources_and_provenance(decided, export, configure):
    configure(organisation_code="XxU")
    bees, _baking = records(export("mrc"))
    assert lines(bees, "600", "650", "651", "883") == [
        r"=651  \7$aPeru.$2fast",
        r"=650  \0$81\p$aBee culture$zQuébec.",
        r"=600  14$aHuber, François.",
        r"=883  1\$81\p$aaboutness 1.0, run 1$c0.88$d20261225$qXxU",
    ]
    assert [len(bees[tag].data) for tag in ("006", "007", "008")] == [18, 14, 40]


def test_yaz_reads_the_same_records_from_binary_and_xml(decided, export):
    if not shutil.which("yaz-marcdump"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("yaz is not installed")

    def dumped(form, path):
        done = subprocess.run(["yaz-marcdump", "-i", form, path], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return [line for line in done.stdout.splitlines() if not line.startswith("005")]

    binary = dumped("marc", export("mrc"))
    assert binary == dumped("marcxml", export("xml"))
    assert "650  0 $8 1\\p $a Bee culture $z Québec." in binary
    assert [line for line in binary if line.startswith(("(", "<!--"))] == []  # its complaints


def test_marcmaker_text_holds_the_same_records(decided, export):
    with export("mrk").open("rb") as stream:
        from_text = [record for _, record in read_marc(stream, "records.mrk", pytest.fail)]
    for pair in zip(from_text, records(export("mrc")), strict=True):
        one, other = ([str(field) for field in each if field.tag != "005"] for each in pair)
        assert one == other


@pytest.mark.parametrize("suffix", ["mrc", "xml", "mrk", "csv"])
def test_an_export_imported_again_gives_the_same_decisions(db, decided, export, cli, suffix):
    def held():
        sites = map(decided.site, ("bees-1", "baking-1", "baking-2"))
        found = (pair for s in sites for pair in decisions.decisions_of(db, decided.collection, s))
        return [
            (one.site_id, heading.label, suffix == "csv" or (one.process, one.suggested_on))
            for one, heading in found
            if one.verdict == "accepted"
        ]

    before, path = held(), export(suffix)
    db.execute(delete(Decision))
    db.commit()
    assert cli("subjects", "import", path, "--json").json["skipped"] == []
    assert held() == before


def test_the_table_of_decisions_keeps_rejections(db, decided, cli, tmp_path):
    cli("export", "decisions", "--out", tmp_path / "all.csv")
    db.execute(delete(Decision))
    db.commit()
    assert cli("subjects", "import", tmp_path / "all.csv", "--json").json["added"] == 6
    assert decided.decided("baking-2", "rejected") == ["Bees"]


def test_real_records_give_their_subjects_and_come_back_unchanged(
    shared, collection, cli, client, work, export
):
    paths = sorted((shared / "samples/authorities/bib").glob("hrwa-*.xml"))
    cli("sites", "import", *paths)
    client.post("/c/default/catalogue/import/own-records", data={"add_headings": "true"})
    work()
    originals = [next(read_marc(path.open("rb"), "", pytest.fail))[1] for path in paths]
    assert [lines(one) for one in records(export("mrc"))] == [lines(one) for one in originals]


def test_unchecked_suggestions_are_marked_and_never_come_back_as_decisions(decided, export, cli):
    path = export("mrc", "--unchecked", "1")
    by_key = {one["035"]["a"].removeprefix("(Aboutness)"): one for one in records(path)}
    assert [field.indicator1 for field in by_key["railways-2"].get_fields("883")] == ["0"]
    assert by_key["railways-2"]["650"]["a"] == "Railways."
    assert "baking-2" not in by_key
    assert cli("subjects", "import", path, "--json").json["added"] == 0


def test_dublin_core_for_the_sites_decided_on_lately(db, decided, export):
    db.execute(update(Decision).values(decided_at=datetime(2020, 1, 1)))
    decided.site("baking-1").title = "=1+1"
    decided.decide("baking-1", "Bees")
    with export("csv", "--since", "2020-01-02").open(encoding="utf-8-sig") as stream:
        [row] = csv.DictReader(stream)
    assert (row["dc.title"], row["dc.subject"]) == ("'=1+1", "Bread||Bees")


def test_what_cannot_be_written_is_refused_with_the_cause(db, catalogue, cli, tmp_path):
    def refusal(name):
        outcome = cli("export", "marc", "--out", tmp_path / name)
        assert outcome.status != 0
        assert not (tmp_path / name).exists()
        return " ".join(outcome.err.split())

    assert "nothing to export" in refusal("a.mrc")
    assert ".mrc, .xml, .mrk, .csv" in refusal("a.pdf")
    catalogue.site("bees-1").url = "http://bees.example/" + "z" * 10_000
    catalogue.decide("bees-1", "Bees")
    assert "Export it as MARCXML" in refusal("a.mrc")
