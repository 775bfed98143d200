import pytest

from app.headings.adding import add_from_authority, picked_heading
from app.headings.matching import HeadingIndex
from app.headings.record import HeadingRecord
from app.headings.reviewing import awaiting_review, match_again
from app.headings.store import add_heading, add_headings, heading_labelled
from app.jobs.progress import Progress


@pytest.mark.parametrize(
    ("text", "label", "fit"),
    [
        ("  women -- crimes AGAINST.", "Women--Crimes against", "exact"),
        ("<http://example.org/1>", "Women", "exact"),
        ("Females", "Women", "variant"),
        ("Quebec", "Québec", "punctuation"),
        ("Women -- Crimes against -- Chad.", "Women--Crimes against", "shortened"),
        ("Women--History", "Women", "shortened"),
        ("Mercury", None, None),
        ("Womens", None, None),
    ],
)
def test_matching_a_string_to_a_collections_heading(db, collection, text, label, fit):
    records = [
        HeadingRecord("Women", "http://example.org/1", variants=["Females"]),
        HeadingRecord("Women--Crimes against"),
        HeadingRecord("Québec"),
        HeadingRecord("Mercury", "http://example.org/planet"),
        HeadingRecord("Mercury", "http://example.org/metal"),
    ]
    add_headings(db, collection, records)
    match = HeadingIndex.of(db, collection).match(text)
    assert ((match.heading.label, match.fit) if match else (None, None)) == (label, fit)


def test_a_list_gets_records_doubts_and_local_headings(db, collection, vocabulary, bring):
    doubtful = {
        "Death penalty": ("Capital punishment", "variant"),
        "Prisons--Chad": ("Prisons", "shortened"),
        "Minorites": ("Minorities", "spelling"),
        "Quebec (Province)": ("Québec (Province)", "punctuation"),
        "Gaols": ("Gaols", "exact"),
    }
    report = bring("l.txt", "\n".join(["human  rights.", "History", "Our own", *doubtful]))
    assert "2 matched to a record; 5 doubtful" in report.notes[0]
    assert heading_labelled(db, collection, "Human rights").narrower == [
        "Right to food",
        "Right to water",
    ]
    assert heading_labelled(db, collection, "History").uri == vocabulary["History"]
    assert heading_labelled(db, collection, "Our own").vocabulary == "local"
    waiting = {one.label: one.candidates for one in db.scalars(awaiting_review(collection))}
    assert {text: (best["label"], best["fit"]) for text, (best,) in waiting.items()} == doubtful


def test_local_headings_are_matched_again_once_there_is_a_vocabulary(db, collection, vocabulary):
    sure, unsure = (
        add_heading(db, collection, HeadingRecord(text)) for text in ("prisons", "Rights of man")
    )
    match_again(db, collection, Progress())
    assert sure.uri == vocabulary["Prisons"]
    assert (unsure.uri, unsure.candidates[0]["label"]) == (None, "Human rights")


def test_a_picked_heading_is_added_once(db, collection, vocabulary):
    first = picked_heading(db, collection, uri=vocabulary["Prisons"])
    assert picked_heading(db, collection, first.id) is first
    assert picked_heading(db, collection, label="prisons.") is first
    assert add_from_authority(db, collection, vocabulary["Prisons"]) is first
    assert picked_heading(db, collection, label="minorities").uri == vocabulary["Minorities"]
    assert picked_heading(db, collection, label="Our own").uri is None
