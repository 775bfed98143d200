"""Suggestions: what changes them, and what they admit to not knowing."""

import numpy as np
import pytest

from app.cataloguing import decisions, models
from app.cataloguing.suggesting import learn, suggester
from app.curation.editing import TopicEditor, undo_edit
from app.errors import ConflictError
from app.jobs.progress import HandedBackError, Progress
from app.pairs import editing
from app.pairs.history import Editor
from app.runs.finished import open_run
from app.sites.editing import delete_sites
from app.sites.importing import add_entries
from app.sites.reading.entries import Capture, Origin
from tests.support.themes import HEADINGS, theme_text, topic_about

ANA = Editor("ana")


def scores(catalogue, key):
    listed = catalogue.suggestions().of_site(catalogue.site(key).id)
    return {one.heading.label: one.score for one in listed}


def best(catalogue, key):
    return next(iter(scores(catalogue, key)), None)


def is_thin(catalogue, key):
    return not scores(catalogue, key)


def topic_editor(catalogue, word):
    number = topic_about(open_run(catalogue.run), word)
    return TopicEditor(catalogue.db, catalogue.run, number, "ana")


def test_with_nothing_catalogued_each_site_gets_its_theme_and_no_confidence(catalogue, cli):
    sites = {site["site"]: site["headings"] for site in cli("suggest", "latest", "--json").json}
    assert len(sites) == 36
    for theme, (label, _) in HEADINGS.items():
        assert {sites[f"{theme}-{number}"][0]["label"] for number in range(1, 9)} == {label}
    for headings in sites.values():
        found = [heading["score"] for heading in headings]
        assert found == sorted(found, reverse=True)
        assert 0 <= found[-1] <= found[0] <= 1
        assert {heading["confidence"] for heading in headings} == {None}


def test_the_heading_of_a_lesser_page_comes_second(catalogue):
    assert list(scores(catalogue, "bees-1"))[:2] == ["Bees", "Railways"]


def test_a_heading_that_no_page_names_is_learnt_from_two_sites_and_unlearnt_by_undo(catalogue):
    catalogue.add_heading("Class Q7")
    before = scores(catalogue, "weaving-3")
    assert best(catalogue, "weaving-3") != "Class Q7"
    made = {"weaving-1": "Class Q7", "weaving-2": "Class Q7", "bees-1": "Bees"}
    for key, label in made.items():
        catalogue.decide(key, label)
    assert best(catalogue, "weaving-3") == "Class Q7"
    assert best(catalogue, "railways-1") == "Railways"
    for _ in made:
        catalogue.undo()
    assert scores(catalogue, "weaving-3") == before


def test_a_rejection_counts_most_on_similar_sites_and_leaves_its_own_list(catalogue):
    keys = ["bees-2", "railways-2"]
    before = [scores(catalogue, key)["Railways"] for key in keys]
    catalogue.decide("bees-1", "Railways", "rejected")
    similar, other = np.array([scores(catalogue, key)["Railways"] for key in keys]) / before
    assert similar < 0.6 < 0.9 < other
    assert "Railways" not in scores(catalogue, "bees-1")


def test_what_was_accepted_in_bulk_teaches_nothing(catalogue):
    before = scores(catalogue, "bees-2")
    unseen = decisions.Provenance.suggested(catalogue.run.id, 0.9, models.Origin.BULK)
    catalogue.decide("bees-1", "Bread", provenance=unseen)
    assert scores(catalogue, "bees-2") == before
    assert not catalogue.suggestions().feedback.sites


def test_decisions_hold_and_teach_on_a_site_that_is_newer_than_all_else(catalogue, db):
    catalogue.add_heading("Class Q7")
    catalogue.suggestions()
    text = theme_text("weaving", "new", 50) + theme_text("bees", "new", 20)
    add_entries(db, catalogue.collection, [Capture(Origin("new"), text, "new", "new")])
    catalogue.decide("new", "Class Q7")
    catalogue.decide("new", "Bees", "rejected")
    known = suggester(db, catalogue.collection)  # no job has seen the site
    assert "Bees" not in [one.heading.label for one in known.of_site(catalogue.site("new").id)]
    assert known.of_site(catalogue.site("weaving-3").id)[0].heading.label == "Class Q7"
    catalogue.decide("new", "Bees")
    found = suggester(db, catalogue.collection).of_site(catalogue.site("new").id)
    assert [one.accepted for one in found if one.heading.label == "Bees"] == [True]


def test_added_and_blocked_words_change_them_with_no_new_run(catalogue, db):
    catalogue.add_heading("Class Q7")
    pair = (db, catalogue.collection, catalogue.heading("Class Q7"), ["loom", "yarn"], ANA)
    assert best(catalogue, "weaving-1") != "Class Q7"
    editing.add_words(*pair)
    assert best(catalogue, "weaving-1") == "Class Q7"
    editing.block_words(*pair)
    assert best(catalogue, "weaving-1") != "Class Q7"


def test_blocking_a_labels_own_word_weakens_the_heading(catalogue, db):
    catalogue.add_heading("Looms")
    before = scores(catalogue, "weaving-1")["Looms"]
    editing.block_words(db, catalogue.collection, catalogue.heading("Looms"), ["loom"], ANA)
    assert scores(catalogue, "weaving-1").get("Looms", 0) < before


def test_giving_a_topic_a_heading_suggests_it_for_the_topics_sites(catalogue, db):
    catalogue.add_heading("Class Q7")
    before = scores(catalogue, "weaving-1")
    edit = topic_editor(catalogue, "loom").set_heading(catalogue.heading("Class Q7"))
    assert best(catalogue, "weaving-1") == "Class Q7"
    assert best(catalogue, "bees-1") == "Bees"
    whole = scores(catalogue, "weaving-1")["Class Q7"]
    verdict = topic_editor(catalogue, "loom").judge("mixed")
    assert scores(catalogue, "weaving-1")["Class Q7"] == pytest.approx(whole / 2, abs=0.1)
    undo_edit(db, catalogue.run, verdict.id, "ana")
    undo_edit(db, catalogue.run, edit.id, "ana")
    assert scores(catalogue, "weaving-1") == before


def test_confidence_comes_with_the_twentieth_catalogued_site(catalogue):
    keys = [(f"{theme}-{n}", label) for n in range(1, 6) for theme, (label, _) in HEADINGS.items()]
    site_id = catalogue.site("bees-8").id
    for key, label in keys[:19]:
        catalogue.decide(key, label)
    assert catalogue.suggestions().of_site(site_id)[0].confidence is None
    catalogue.decide(*keys[19])
    assert catalogue.suggestions().of_site(site_id)[0].confidence > 0.8


def test_a_site_that_names_no_heading_has_too_little_evidence(catalogue, db):
    assert not is_thin(catalogue, "bees-5")
    db.delete(catalogue.heading("Bees"))
    db.delete(catalogue.heading("Railways"))
    catalogue.add_heading("Taxation")
    assert is_thin(catalogue, "bees-5")
    assert not is_thin(catalogue, "baking-5")


def test_a_new_text_is_read_as_a_site_is_and_one_word_earns_no_confidence(catalogue):
    catalogue.calibrate()
    of_text = catalogue.suggestions().of_text
    text = theme_text("astronomy", "new", 40) + theme_text("baking", "new", 15)
    first, second = of_text(text, 2)
    assert (first.heading.label, second.heading.label) == ("Astronomy", "Bread")
    assert first.confidence > 0.5
    assert [(one.heading.label, one.confidence) for one in of_text("honey", 1)] == [("Bees", None)]
    assert of_text("") == of_text("Nothing known here.") == []


def test_a_title_counts_as_soon_as_it_is_changed(catalogue, db):
    site = catalogue.site("weaving-1")
    before = scores(catalogue, "weaving-1").get("Bread", 0)
    site.title = "On baking bread"
    db.commit()
    found = suggester(db, catalogue.collection).of_site(site.id)  # no job has seen the title
    assert (found[0].heading.label, found[0].score > before) == ("Bread", True)


def test_a_site_deleted_since_the_run_is_left_out(catalogue, db, cli):
    delete_sites(db, catalogue.collection, [catalogue.site("bees-1")])
    db.commit()
    listed = {site["site"] for site in cli("suggest", "--json").json}
    assert ("bees-1" in listed, "bees-2" in listed) == (False, True)


def test_deprecated_headings_are_never_suggested(catalogue, db):
    for label, _ in HEADINGS.values():
        catalogue.heading(label).deprecated = True
    db.commit()
    with pytest.raises(ConflictError, match="no headings to suggest"):
        catalogue.suggestions()
    catalogue.add_heading("Looms")
    assert list(scores(catalogue, "weaving-1")) == ["Looms"]


def test_learning_that_is_stopped_while_it_ranks_does_not_end_as_if_done(catalogue):
    class Stopping(Progress):
        def update(self, stage, done=0, total=0):
            self.handed_back |= stage == "Ranking the headings"
            super().update(stage, done, total)

    catalogue.decide("bees-1", "Bees")
    with pytest.raises(HandedBackError):
        learn(catalogue.db, catalogue.run.collection, Stopping())
