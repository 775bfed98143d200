"""The LCSH that is there with nothing loaded."""

import json

from app.files.report import ImportReport
from app.headings.adding import picked_heading
from app.headings.authority.lcsh import built_in_lcsh
from app.headings.authority.loading import load_records
from app.headings.labels import search_key
from app.headings.record import HeadingRecord
from app.headings.search import search_authority
from app.headings.store import all_headings
from app.jobs.progress import Progress
from app.vocabulary.builtin import main_headings, subdivided_headings

RIGHTS = "http://id.loc.gov/authorities/subjects/sh85026379"


def test_keys_made_in_bulk_are_the_search_keys():
    for label in (main_headings().labels + subdivided_headings().labels)[::97]:
        assert label in [one.label for one in built_in_lcsh().with_key(search_key(label))]


def test_every_picker_finds_it(cli, client, db, collection):
    assert cli("authority", "search", "human rig", "--json").json[0]["uri"] == RIGHTS
    found = client.get("/c/default/headings/search.json?q=rights wom").json()
    assert found[0]["label"] == "Women's rights"
    assert "Human rights workers" in client.get("/c/default/headings/add?q=human rights").text
    assert picked_heading(db, collection, label="sh 85026379").label == "Human rights"


def test_strings_and_rows_get_its_ids(db, collection, bring):
    report = bring("t.csv", "label,UF\nhuman rights.,Our rights\nMinorites,\nOur own thing,")
    assert "1 matched to a record; 1 doubtful" in report.notes[0]
    rights, misspelt, own = all_headings(db, collection)
    assert (rights.label, rights.uri, rights.variants) == ("Human rights", RIGHTS, ["Our rights"])
    assert (misspelt.candidates[0]["label"], own.uri, own.candidates) == ("Minorities", None, None)


def test_imported_subjects_get_its_ids(cli, write):
    page = {"site": "one", "text": "They have the right to speak and to be heard. " * 9}
    cli("sites", "import", write("p.jsonl", json.dumps(page)))
    cli("subjects", "import", write("s.csv", "site,subject\none,Human rights"), "--add-headings")
    assert [one["uri"] for one in cli("headings", "list", "--json").json] == [RIGHTS]


def test_a_loaded_record_wins(db, collection, bring):
    record = HeadingRecord("Rights, Human", RIGHTS, variants=["Rights of man"], complete=True)
    load_records([record], ImportReport(), Progress())
    assert search_authority("Human rights")[0].label == "Rights, Human"
    bring("l.txt", "sh85026379")
    assert [one.as_record() for one in all_headings(db, collection)] == [record]


def test_a_label_does_not_rename_a_whole_record(db, collection, bring):
    marc = "=LDR  00000nz  a2200000n  4500\n=010  \\\\$ash85026379\n=150  \\\\$aRights, Human\n"
    bring("a.mrk", marc)
    bring("l.txt", "Human rights")
    bring("t.csv", "label,uri,UF\nRights,sh85026379,Ours")
    assert [(one.label, one.variants) for one in all_headings(db, collection)] == [
        ("Rights, Human", ["Ours"])
    ]


def test_a_programs_own_spelling_of_a_label_is_kept(db, collection, bring):
    bring("h.jsonl", json.dumps({"label": "Human Rights"}))
    assert [(one.label, one.uri) for one in all_headings(db, collection)] == [
        ("Human Rights", RIGHTS)
    ]


def test_matching_shows_the_fit_of_a_string_that_is_here_already(cli, write):
    strings = write("l.txt", f"Minorites\n{RIGHTS}")
    cli("headings", "import", write("first.txt", "Minorites"))
    rows = cli("headings", "match", strings, "--json").json
    assert [(row["verdict"], row["label"]) for row in rows] == [
        ("doubtful", "Minorities"),
        ("matched", "Human rights"),
    ]
