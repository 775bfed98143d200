"""Doubtful matches, and a list that comes out the same however it is brought in."""

from itertools import permutations

import pytest
from sqlalchemy import select

from app.collections.store import create_collection
from app.errors import ConflictError
from app.heading_list.settling import keep_local, use_record, use_records
from app.heading_list.undoing import redo, undo
from app.headings.editing import create_heading
from app.headings.importing import import_headings
from app.headings.matching import Fit
from app.headings.record import HeadingRecord
from app.headings.refreshing import refresh_all_from_authority
from app.headings.reviewing import count_awaiting_review, match_again
from app.headings.store import all_headings, heading_labelled
from app.history.models import Change
from app.jobs.progress import Progress
from app.pairs.heading_editing import edit_heading

TURTLE = "@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .\n"


def labels(db, collection):
    return [heading.label for heading in all_headings(db, collection)]


def test_strings_tables_and_records_give_one_list_in_any_order(db, samples, write):
    files = [
        write("l.txt", "Bleriot aircraft\nHutterites\nPrisons\nClinks\nHotels--Chad"),
        write("t.csv", "label,UF\nHotels,Doss houses\nPrisons,Nicks"),
        write("v.ttl", TURTLE + ':1 s:prefLabel "Prisons"; s:altLabel "Clinks" .'),
        samples / "converted/lcsh-sample.utf8.mrc",
    ]
    ways = [[files], *([[one] for one in order] for order in list(permutations(files))[::5])]
    lists = []
    for number, submits in enumerate(ways):
        collection = create_collection(db, f"way {number}")
        for paths in submits:
            import_headings(db, collection, paths)
        lists.append(
            [
                (one.label, one.uri, one.variants, [c["uri"] for c in one.candidates or []])
                for one in all_headings(db, collection)
            ]
        )
    assert lists == [lists[0]] * len(ways)
    assert ("Prisons", "http://example.org/1", ["Clinks", "Nicks"], []) in lists[0]
    doubtful = {label for label, *_, candidates in lists[0] if candidates}
    assert doubtful == {"Bleriot aircraft", "Hutterites", "Clinks", "Hotels--Chad"}


def test_a_settled_string_stays_settled(db, collection, samples, bring):
    strings = [samples / "columbia-subjects-2012.tsv"]
    import_headings(db, collection, strings)
    before = labels(db, collection)
    assert use_records(db, collection, [Fit.SHORTENED], "Ada") > 30
    change = db.scalar(select(Change).order_by(Change.id.desc()).limit(1))
    settled, waiting = labels(db, collection), count_awaiting_review(db, collection)
    report = import_headings(db, collection, strings)
    assert (report.added, report.updated, labels(db, collection)) == (0, 0, settled)
    assert count_awaiting_review(db, collection) == waiting
    undo(db, collection, change.id, "Ada")
    assert labels(db, collection) == before
    redo(db, collection, change.id, "Ada")
    assert labels(db, collection) == settled


def test_a_kept_string_is_not_asked_about_again(db, collection, vocabulary, bring):
    bring("l.txt", "Rights of man")
    keep_local(db, collection, all_headings(db, collection), "Ada")
    bring("l.txt", "Rights of man\nHuman rights")
    match_again(db, collection, Progress())
    assert count_awaiting_review(db, collection) == 0


@pytest.mark.parametrize("known", ["", "Capital punishment,,,"])
def test_a_chosen_record_keeps_her_wording(db, collection, vocabulary, bring, known):
    bring("l.csv", f"label,variants,notes,description\nDeath penalty,Hanging,Mine.,Too\n{known}")
    doubtful = heading_labelled(db, collection, "Death penalty")
    heading = use_record(db, collection, doubtful, vocabulary["Capital punishment"])
    assert (heading is doubtful) == (not known)
    refresh_all_from_authority(db, collection, Progress())
    assert all_headings(db, collection) == [heading]
    assert (heading.label, heading.candidates) == ("Capital punishment", None)
    assert (heading.variants, heading.notes) == (["Death penalty", "Hanging"], ["Mine."])
    assert heading.description == "Too"


def test_no_import_erases_what_she_typed(db, collection, bring):
    typed = HeadingRecord("Gaols", variants=["Nicks"], notes=["Mine."], description="Cells")
    heading = create_heading(db, collection, typed, "Ada")
    bring("v.ttl", TURTLE + ':1 s:prefLabel "Gaols"; s:altLabel "Old"; s:note "Theirs." .')
    bring("v.ttl", TURTLE + ':1 s:prefLabel "Gaols"; s:altLabel "New" .')
    bring("t.csv", "label,variants,description\nGaols,Clinks,Bars")
    assert (heading.variants, heading.notes) == (["New", "Nicks", "Clinks"], ["Mine."])
    assert heading.description == "Cells\nBars"


def test_a_renamed_heading_is_matched_by_its_new_name(db, collection, bring):
    bring("l.txt", "Human rights--Chad")
    (heading,) = all_headings(db, collection)
    old = heading.candidates[0]["uri"]
    edit_heading(db, collection, heading, heading.version, "Ada", label="Censorship--Chad")
    with pytest.raises(ConflictError, match="no longer on offer"):
        use_record(db, collection, heading, old)
    use_records(db, collection, [Fit.SHORTENED])
    assert labels(db, collection) == ["Censorship"]


def test_using_a_record_from_the_headings_own_page_leads_to_that_record(
    db, collection, client, vocabulary, bring
):
    bring("l.txt", "Prisons\nPrisons--Chad")
    kept, doubtful = (f"/c/default/headings/{one.id}" for one in all_headings(db, collection))
    uri = {"uri": vocabulary["Prisons"]}
    page = client.post(f"{doubtful}/review", data=uri, headers={"Referer": doubtful})
    assert (page.status_code, page.url.path) == (200, kept)


def test_her_additions_to_an_authority_record_can_be_changed(
    db, collection, client, vocabulary, bring
):
    bring("t.csv", "label,variants\nCapital punishment,Hanging")
    (heading,) = all_headings(db, collection)
    form = {"version": heading.version, "kind": "topic", "with_own": True, "variants": "Gallows"}
    client.post(f"/c/default/headings/{heading.id}/kind", data=form)
    db.refresh(heading)
    assert heading.variants == ["Death penalty", "Gallows"]
