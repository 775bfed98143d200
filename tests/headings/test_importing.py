import json

import pytest

from app.errors import InputError, LimitError
from app.headings import importing
from app.headings.store import all_headings, heading_labelled

TURTLE = "@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .\n"


def lines(*records):
    return "\n".join(map(json.dumps, records))


def counts(report):
    return report.added, report.updated, len(report.skipped)


def test_the_commands_print_what_scripts_depend_on(cli, write):
    given = {"uri": "http://example.org/1", "label": "Torture.", "variants": ["Cruelty"]}
    path = write("h.jsonl", lines(given, {"notes": ["no label"]}))
    report = cli("headings", "import", path, "--json").json
    assert (report["added"], report["updated"]) == (1, 0)
    assert report["skipped"] == [{"item": "h.jsonl, line 2", "reason": "The heading has no label."}]
    (listed,) = cli("headings", "list", "--json").json
    empty = {"broader": [], "narrower": [], "related": [], "notes": [], "deprecated": False}
    assert listed.items() >= (given | empty).items()


def test_importing_twice_changes_nothing(db, collection, samples, vocabulary, write):
    names = ["columbia-subjects-2012.tsv", "converted", "single", "deprecated", "bib"]
    paths = [samples / name for name in names] + [write("l.txt", "human rights.\nDeath penalty")]
    assert importing.import_headings(db, collection, paths).added > 280
    revision = collection.headings_revision
    assert counts(importing.import_headings(db, collection, paths)) == (0, 0, 0)
    assert collection.headings_revision == revision > 0


def test_an_unreadable_file_changes_nothing_though_it_starts_well(db, collection, write):
    good = write("good.txt", "Torture")
    bad = write("bad.ttl", TURTLE + ':1 s:prefLabel "One" .\n:2 s:prefLabel "Two .\n')
    with pytest.raises(InputError, match=r"bad\.ttl, line 3"):
        importing.import_headings(db, collection, [good, bad])
    assert all_headings(db, collection) == []


def test_too_many_headings_are_sent_to_the_authority_file(bring, monkeypatch):
    monkeypatch.setattr(importing, "MOST_HEADINGS", 2)
    with pytest.raises(LimitError, match="authority file"):
        bring("l.txt", "One\nTwo\nThree")


def test_a_heading_keeps_its_id_and_description_as_its_record_arrives_and_changes(
    db, collection, bring
):
    bring("l.csv", "label,description\ngaols.,Where people are held")
    (heading,) = all_headings(db, collection)
    bring("v.ttl", TURTLE + ':1 s:prefLabel "Gaols"; s:altLabel "Nicks"; s:note "Old." .')
    revision = collection.headings_revision
    assert counts(bring("v.ttl", TURTLE + ':1 s:prefLabel "Jails"; s:altLabel "Gaols" .')) == (
        0,
        1,
        0,
    )
    assert all_headings(db, collection) == [heading]
    assert (heading.label, heading.variants, heading.notes) == ("Jails", ["Gaols"], [])
    assert heading.description == "Where people are held"
    assert collection.headings_revision > revision


def test_a_bare_name_erases_nothing(bring):
    bring("h.jsonl", lines({"uri": "http://example.org/1", "label": "Torture", "notes": ["Kept"]}))
    for bare in ("TORTURE.", "http://example.org/1", "<http://example.org/1>\tTorture"):
        assert counts(bring("l.txt", bare)) == (0, 0, 0)


def test_namesakes_with_different_uris_stay_apart(bring):
    records = [{"uri": f"http://example.org/{n}", "label": "Mercury"} for n in (1, 2)]
    assert counts(bring("h.jsonl", lines(*records))) == (2, 0, 0)
    assert counts(bring("h.jsonl", lines(*records))) == (0, 0, 0)


def test_a_row_for_each_variant_makes_one_heading(db, collection, bring):
    bring("t.csv", "label,variant\nPrisons,Gaols\nprisons,Jails\n")
    assert [one.variants for one in all_headings(db, collection)] == [["Gaols", "Jails"]]


def test_marc_gets_narrower_terms_from_the_broader_links(db, collection, bring):
    leader = "=LDR  00000nz  a2200000n  4500\n"
    bring("a.mrk", f"{leader}=150  \\\\$aArt\n\n{leader}=150  \\\\$aMosaics\n=550  \\\\$wg$aArt\n")
    assert heading_labelled(db, collection, "Art").narrower == ["Mosaics"]


def test_a_neighbour_known_by_uri_is_named_when_its_record_comes(db, collection, bring):
    bring("a.ttl", TURTLE + ':1 s:prefLabel "Mosaics"; s:broader :2 .')
    mosaics = heading_labelled(db, collection, "Mosaics")
    assert (mosaics.broader, mosaics.unnamed) == ([], [["broader", "http://example.org/2"]])
    bring("b.ttl", TURTLE + ':2 s:prefLabel "Art" .')
    assert (mosaics.broader, mosaics.unnamed) == (["Art"], [])


def test_the_download_imports_again_without_loss(client, cli, samples, write):
    cli("headings", "import", samples / "converted/lcsh-sample.mrk", samples / "deprecated")
    cli("headings", "import", write("l.csv", 'label,description\n=1+1,"Two\nlines"'))
    path = write("back.csv", client.get("/c/default/headings/download.csv").content)
    cli("headings", "import", path, "--collection", "copy")
    first, second = (
        [row | {"id": 0} for row in cli("headings", "list", "--json", "--collection", name).json]
        for name in ("default", "copy")
    )
    assert len(first) == 19
    assert first == second
