"""Merging, removing and adding headings, and taking each back."""

import pytest
from sqlalchemy import select

from app.cataloguing.decisions import in_force
from app.cataloguing.models import Decision
from app.errors import ConflictError
from app.heading_list.merging import merge_headings
from app.heading_list.removing import remove_headings
from app.heading_list.undoing import redo, undo
from app.headings.matching import HeadingIndex
from app.headings.record import HeadingRecord
from app.headings.store import add_heading, all_headings, heading_labelled, merged_into
from app.history.models import Change
from app.pairs.candidates import dismiss
from app.pairs.editing import add_words, block_words, set_weight
from app.pairs.heading_editing import edit_heading
from app.pairs.history import Editor
from app.pairs.models import Dismissal, PairEdit

HOME = "/c/default"


@pytest.fixture
def worked(db, collection, headings, edit, cli, write):
    """Torture and Prisons each have edits and decisions. Gives a function for all that is held."""
    edit(add_words, "Torture", "cellar")
    edit(block_words, "Torture", "jail")
    edit(set_weight, "Torture", "police", 0.25)
    edit(set_weight, "Prisons", "police", 0.5)
    edit(dismiss, "Torture", "baton")
    torture = headings["Torture"]
    edit_heading(db, collection, torture, torture.version, "Ada", description="In secret.")
    db.commit()
    rows = "site,subject\ncellar,Torture\ngaol,Torture\ngaol,Prisons"
    assert cli("subjects", "import", write("s.csv", rows), "--json").json["added"] == 3

    def state():
        db.commit()
        db.expire_all()
        edits = select(PairEdit.heading_id, PairEdit.key, PairEdit.weight, PairEdit.blocked)
        return {
            "headings": [(h.id, h.as_record(), h.aliases) for h in all_headings(db, collection)],
            "edits": set(db.execute(edits)),
            "dismissed": set(db.execute(select(Dismissal.heading_id, Dismissal.key))),
            "decisions": set(
                db.execute(
                    select(Decision.site_id, Decision.heading_id).where(*in_force(collection))
                )
            ),
        }

    return state


def last_change(db):
    return db.scalar(select(Change).order_by(Change.id.desc()).limit(1))


def test_everything_goes_to_the_one_kept_and_comes_back(db, collection, headings, worked, split):
    kept, other_id, before = headings["Prisons"], headings["Torture"].id, worked()
    change = merge_headings(db, collection, kept, headings["Torture"], "Ada")
    after = worked()
    assert (kept.variants, kept.narrower) == (["Gaols", "Jails", "Torture"], ["Electric shock"])
    assert (kept.notes[1], kept.description) == ("All about pain.", "In secret.")
    assert split("police") == {"Prisons": 0.75, "Police": 0.25}
    assert split("cellar") == split("torture") == split("jail") == {"Prisons": 1}
    assert after["dismissed"] == {(kept.id, "baton")}
    assert [heading for _, heading in after["decisions"]] == [kept.id] * 2
    assert merged_into(db, collection) == {other_id: kept}

    undo(db, collection, change.id, "Bo")
    assert (worked(), merged_into(db, collection)) == (before, {})
    redo(db, collection, change.id, "Bo")
    assert worked() == after


def test_what_is_done_after_a_merge_outlives_its_undoing(db, collection, headings, edit, split):
    kept = headings["Prisons"]
    change = merge_headings(db, collection, kept, headings["Torture"], "Ada")
    edit(add_words, "Prisons", "baton")
    edit_heading(db, collection, kept, kept.version, "Bo", variants=[*kept.variants, "Nicks"])
    undo(db, collection, change.id, "Ada")
    assert (kept.variants, split("baton")) == (["Gaols", "Jails", "Nicks"], {"Prisons": 1})


def test_a_merged_heading_does_not_come_back_and_its_page_leads_on(
    db, collection, headings, bring, cli, client
):
    police, prisons = headings["Police"].id, headings["Prisons"].id
    assert cli("headings", "merge", "prisons.", "http://example.org/police", "--json").json == {
        "kept": "Prisons"
    }
    db.expire_all()
    assert bring("l.txt", "Police\nhttp://example.org/police").added == 0
    assert (
        HeadingIndex.of(db, collection).match("", "http://example.org/police").heading.id == prisons
    )
    assert client.get(f"{HOME}/headings/{police}").url.path == f"{HOME}/headings/{prisons}"
    assert "no heading “Police”" in cli("headings", "merge", "Prisons", "Police").err
    assert "two different" in cli("headings", "merge", "Prisons", "Prisons").err


def test_a_removal_is_undone_with_all_the_work(db, collection, headings, worked):
    before = worked()
    remove_headings(db, collection, [headings["Torture"].id, headings["Prisons"].id], "Ada")
    change = last_change(db)
    assert (change.summary, worked()["edits"]) == ("Removed Prisons and Torture", set())
    undo(db, collection, change.id, "Ada")
    assert worked() == before


def test_an_edit_to_a_removed_heading_is_not_called_undone(db, collection, headings, edit):
    added = edit(add_words, "Torture", "cellar")
    remove_headings(db, collection, [headings["Torture"].id], "Bo")
    removal = last_change(db)
    with pytest.raises(ConflictError, match=r"no longer in the list\. Bo removed Torture"):
        undo(db, collection, added.id, "Ada")
    twin = add_heading(db, collection, HeadingRecord("Torture"))
    with pytest.raises(ConflictError, match="in the list again"):
        undo(db, collection, removal.id, "Ada")
    remove_headings(db, collection, [twin.id])
    undo(db, collection, removal.id, "Ada")
    assert undo(db, collection, added.id, "Ada").undone_by == "Ada"


def test_an_addition_is_undone_unless_work_has_been_done_on_it(db, collection, headings, bring):
    bring("l.txt", "Batons\nCellars")
    change = last_change(db)
    assert change.summary == "Added Batons and Cellars"
    undo(db, collection, change.id, "Ada")
    assert len(all_headings(db, collection)) == 3
    redo(db, collection, change.id, "Ada")
    add_words(db, collection, heading_labelled(db, collection, "Cellars"), ["secret"], Editor("Bo"))
    with pytest.raises(ConflictError, match="edits to its words: 1"):
        undo(db, collection, change.id, "Ada")


def test_merging_on_the_pages(db, client, headings):
    ids = [headings["Torture"].id, headings["Police"].id]
    page = client.post(f"{HOME}/headings/merge/with", data={"first": ids[0], "label": "police"})
    assert "Which one is kept?" in page.text
    page = client.post(f"{HOME}/headings/merge", data={"heading": ids, "keep": ids[1]})
    assert "Merged Torture into Police" in page.text
    again = client.post(f"{HOME}/headings/merge", data={"heading": ids, "keep": ids[0]})
    assert "merged or removed meanwhile" in again.text
    client.post(f"{HOME}/pairs/history/{last_change(db).id}/undo")
    assert "Undone by librarian" in client.get(f"{HOME}/pairs/history").text
    assert client.get(f"{HOME}/headings/{ids[0]}", follow_redirects=False).status_code == 200
