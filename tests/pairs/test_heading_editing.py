"""A heading's description and local record, in the history."""

import pytest

from app.errors import ConflictError, InputError
from app.headings.record import HeadingRecord
from app.headings.store import add_headings
from app.pairs.heading_editing import edit_heading
from app.pairs.history import changes, recent_changes, redo, undo


@pytest.fixture
def torture(headings):
    return headings["Torture"]


@pytest.fixture
def change(db, collection, torture):
    def make(**fields):
        edit_heading(db, collection, torture, torture.version, "Ada", **fields)
        db.commit()
        db.expire_all()
        return max(db.scalars(changes(collection)), key=lambda made: made.id)

    return make


def test_a_description_is_undone_and_redone_with_its_words(db, collection, change, split):
    described = change(description="In a cellar.")
    assert (described.summary, split("cellar")) == (
        "Changed the description of Torture",
        {"Torture": 1},
    )
    undo(db, collection, described.id, "Bo")
    assert split("cellar") == {}
    redo(db, collection, described.id, "Bo")
    assert split("cellar") == {"Torture": 1}
    assert not recent_changes(db, collection, keys=["description"])


def test_a_record_comes_back_whole_and_other_fields_stay(db, collection, torture, change):
    before = torture.as_record()
    renamed = change(label="Cruelty", kind="place", uri="sh85136162", variants=["Abuse"])
    assert renamed.summary == "Renamed Torture as Cruelty"
    before.description = "Mine."
    change(description="Mine.")
    undo(db, collection, renamed.id, "Ada")
    assert torture.as_record() == before


def test_what_stands_in_the_way_of_an_undo_is_named(db, collection, change):
    first, second = change(description="One."), change(description="Two.")
    with pytest.raises(ConflictError, match="Ada changed the description of Torture"):
        undo(db, collection, first.id, "Bo")
    add_headings(db, collection, [HeadingRecord("Torture", description="Imported.")])
    with pytest.raises(ConflictError, match="An import, an update"):
        undo(db, collection, second.id, "Bo")


def test_an_undo_makes_no_twin_and_alters_no_authority_record(db, collection, change):
    renamed = change(label="Cruelty")
    add_headings(db, collection, [HeadingRecord("Torture")])
    with pytest.raises(ConflictError, match="already a heading"):
        undo(db, collection, renamed.id, "Ada")
    add_headings(db, collection, [HeadingRecord("Cruelty", "http://example.org/c", complete=True)])
    with pytest.raises(InputError, match="kept as it came"):
        undo(db, collection, renamed.id, "Ada")
