import gzip
import sqlite3
from contextlib import closing

import pytest

from app.errors import ConflictError, UnavailableError
from app.files.report import ImportReport
from app.headings.adding import add_from_authority
from app.headings.authority import loaded
from app.headings.authority.file import authority_file
from app.headings.authority.loaded import authority_path
from app.headings.authority.loading import empty_authority_file, load_records, remove_vocabulary
from app.headings.record import HeadingRecord
from app.headings.search import search_authority, search_headings
from app.headings.store import add_heading, all_headings
from app.jobs.progress import CancelledError, Progress

NEW = HeadingRecord("Torture", "http://example.net/torture", complete=True)


def found(text):
    return [hit.label for hit in search_authority(text) if hit.vocabulary != "LCSH"]


def sizes():
    with authority_file() as authority:
        return {one.code: one.records for one in authority.loaded.vocabularies()}


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("human rights", ["Human rights", "Human rights workers"]),
        ("HUM", ["Human rights", "Human rights workers"]),
        ("work hum", ["Human rights workers"]),
        ("right", ["Right to food", "Right to water", "Human rights", "Human rights workers"]),
        ("quebec", ["Québec (Province)"]),
        ("Prisons -- law", ["Prisons--Law and legislation"]),
        ("http://example.org/death", ["Capital punishment"]),
        ('" OR * NEAR(', []),
        ("%", []),
    ],
)
def test_search_as_it_is_typed(vocabulary, text, labels):
    assert found(text) == labels


def test_a_hit_by_variant_says_so(vocabulary):
    hit = search_authority("death pen")[0]
    assert (hit.label, hit.variant) == ("Capital punishment", "Death penalty")


def test_the_collections_own_headings_come_first_and_once(db, collection, vocabulary):
    workers = add_from_authority(db, collection, vocabulary["Human rights workers"])
    own = add_heading(db, collection, HeadingRecord("Defenders", variants=["Humane people"]))
    hits = [(hit.label, hit.id) for hit in search_headings(db, collection, "hum")]
    assert hits[:3] == [(workers.label, workers.id), ("Defenders", own.id), ("Human rights", None)]


def test_a_heading_is_added_with_its_narrower_terms(db, collection, vocabulary):
    add_from_authority(db, collection, vocabulary["Human rights"], narrower=True)
    rights, food, water = all_headings(db, collection)
    assert rights.narrower == [food.label, water.label] == ["Right to food", "Right to water"]
    assert water.broader == ["Human rights"]
    assert add_from_authority(db, collection, vocabulary["Gaols"]).replacement == "Prisons"


def test_loading_by_command_adds_to_what_is_there_and_twice_adds_nothing(cli, samples, vocabulary):
    paths = [
        samples / "bulk/subjects.skosrdf.civil_war.jsonl.gz",
        samples / "other/yso-archaeology.ttl",
    ]
    assert cli("authority", "load", *paths, "--json").json["added"] == 142
    again = cli(
        "authority", "load", *paths, samples / "other/annif-subjects-bom.tsv", "--json"
    ).json
    assert (again["added"], again["updated"]) == (0, 0)
    assert cli("authority", "search", "cykladisk", "--json").json[0]["label"] == "Cycladic culture"
    assert cli("headings", "add", "sh 2001007505", "--json").json["added"] == 1
    remove_vocabulary("yso", Progress())
    assert sizes() == {"example.org": 12, "lcsh": 12}
    assert found("cykladisk") == []


def test_a_failed_load_leaves_the_earlier_file(cli, vocabulary, write):
    before = authority_path().read_bytes()
    lines = "".join(f'{{"uri": "urn:x:{n}", "label": "Word {n}"}}\n' for n in range(500))
    for path in (
        write("cut.jsonl.gz", gzip.compress(lines.encode())[:-50]),
        write("l.txt", "No id"),
    ):
        assert cli("authority", "load", path).status == 1
    assert authority_path().read_bytes() == before
    assert not list(authority_path().parent.glob("*.part"))


def test_during_a_load_searches_go_on_and_a_second_load_is_refused(vocabulary):
    progress = Progress()

    def records():
        yield NEW
        assert (found("prisons law"), found("torture")) == (["Prisons--Law and legislation"], [])
        with pytest.raises(ConflictError, match="being loaded"):
            load_records([NEW], ImportReport(), Progress())
        progress.cancelled = True
        yield NEW

    with pytest.raises(CancelledError):
        load_records(records(), ImportReport(), progress)
    assert sizes() == {"example.org": 12}


def test_a_damaged_file_says_what_to_do_and_can_be_emptied(vocabulary):
    authority_path().write_bytes(b"nonsense" * 1000)
    with pytest.raises(UnavailableError, match="load it again"):
        found("prisons")
    empty_authority_file()
    load_records([NEW], ImportReport(), Progress())
    assert found("tor") == ["Torture"]


def test_narrower_terms_are_found_without_reading_the_whole_hierarchy(vocabulary):
    with closing(sqlite3.connect(authority_path())) as database:
        plan = database.execute(f"EXPLAIN QUERY PLAN {loaded._BELOW}", ("",)).fetchall()
    assert [step[-1].split()[0] for step in plan] == ["SEARCH", "SEARCH"]
