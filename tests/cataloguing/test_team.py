"""Several people at one catalogue: credit, clashes, undoing and batches."""

import json

import pytest

from app.accounts.people import create_user
from app.cataloguing import decisions, steps
from app.cataloguing.browsing import standing
from app.cataloguing.decisions import Provenance
from app.cataloguing.merging import merge_decisions, unmerge_decisions
from app.cataloguing.models import StepKind
from app.db import now
from app.errors import ConflictError
from app.subjects.strings import Subdivision

PERU, CHILE = (Subdivision("z", "Peru"),), (Subdivision("z", "Chile"),)


def move(catalogue, label, places, author):
    site, heading = catalogue.site("bees-1"), catalogue.heading(label)
    decisions.move(catalogue.db, catalogue.collection, site, heading, places, author)


def in_bulk(catalogue, *labels):
    site, source = catalogue.site("bees-1"), Provenance.suggested(1, 0.9)
    offers = [(site.id, catalogue.heading(label).id, source) for label in labels]
    return steps.accept_many(catalogue.db, catalogue.collection, offers, "ana", "Sure ones")


def test_a_move_leaves_each_decision_with_its_author(db, catalogue):
    catalogue.decide("bees-1", "Bees", author="ana")
    catalogue.decide("bees-1", "Bread", author="ben")
    move(catalogue, "Bread", -1, "cy")
    held = decisions.decisions_of(db, catalogue.collection, catalogue.site("bees-1"))
    assert [(heading.label, one.author) for one, heading in held] == [
        ("Bread", "ben"),
        ("Bees", "ana"),
    ]
    assert catalogue.undo("ben") == "Took back your decision on “Bread”."
    assert catalogue.decided("bees-1") == ["Bees"]


def test_an_undo_says_what_a_colleague_has_made_stay(catalogue):
    for label in ("Bees", "Bread", "Railways"):
        catalogue.decide("bees-1", label)
    move(catalogue, "Railways", -2, "ana")
    move(catalogue, "Bread", -2, "ben")
    assert "stays as it is" in catalogue.undo("ana")
    assert catalogue.decided("bees-1") == ["Bread", "Railways", "Bees"]
    catalogue.decide("bees-1", "Railways", author="ben", subdivisions=[PERU])
    assert "“Railways” stays accepted, as ben decided since" in catalogue.undo("ana")


def test_a_new_account_does_not_inherit_the_undo_of_its_namesake(db, catalogue):
    first = create_user(db, "Dee")
    catalogue.decide("bees-1", "Bees", author="Dee")
    hers = steps.last_step(db, catalogue.collection, "Dee")
    db.delete(first)
    db.flush()
    create_user(db, "Dee")
    assert steps.last_step(db, catalogue.collection, "Dee") is None
    with pytest.raises(ConflictError):
        steps.undo(db, catalogue.collection, hers.key, "Dee")


def test_nobody_overturns_a_decision_that_she_has_not_seen(catalogue):
    catalogue.decide("bees-1", "Bees", author="ben")
    catalogue.decide("bees-1", "Bees", seen="cleared")  # to agree is no clash
    with pytest.raises(ConflictError, match="ben has just accepted “Bees”"):
        catalogue.decide("bees-1", "Bees", "rejected", seen="cleared")
    catalogue.decide("bees-1", "Bees", "rejected", seen="accepted")
    assert catalogue.decided("bees-1", "rejected") == ["Bees"]


def test_a_batch_keeps_its_name_and_its_undo_after_other_work(db, catalogue):
    batch = in_bulk(catalogue, "Bees", "Bread")
    catalogue.decide("bees-2", "Bees")
    [listed] = steps.batches_of(db, catalogue.collection, "ana", StepKind.BULK)
    assert listed.told == "“Sure ones”: 2 decisions on 1 site"
    steps.undo(db, catalogue.collection, batch.key, "ana")
    assert (catalogue.decided("bees-1"), catalogue.decided("bees-2")) == ([], ["Bees"])


def test_a_site_waits_until_each_bulk_heading_is_checked_and_a_removal_holds(db, catalogue):
    before = standing(db, catalogue.collection).waiting
    in_bulk(catalogue, "Bees", "Bread")
    catalogue.decide("bees-1", "Bees")
    assert standing(db, catalogue.collection).waiting == before
    catalogue.decide("bees-1", "Bread", "cleared")
    assert standing(db, catalogue.collection).waiting == before - 1
    assert in_bulk(catalogue, "Bread") == (None, 0, 1)


def test_a_removal_a_move_and_an_undo_each_count_as_a_change(db, catalogue):
    for label in ("Bees", "Bread"):
        catalogue.decide("bees-1", label)
    for change in (
        lambda: move(catalogue, "Bread", -1, "ben"),
        catalogue.undo,
        lambda: catalogue.decide("bees-1", "Bees", "cleared"),
    ):
        moment = now()
        assert db.scalars(decisions.changed_since(moment)).all() == []
        change()
        assert db.scalars(decisions.changed_since(moment)).all() == [catalogue.site("bees-1").id]


def test_merged_headings_pool_their_decisions_and_can_part_again(db, catalogue):
    catalogue.add_heading("Bees--Peru", subfields=[["a", "Bees"], ["z", "Peru"]])
    catalogue.decide("bees-1", "Bees--Peru", provenance=Provenance.suggested(1, 0.9))
    catalogue.decide("bees-2", "Bees--Peru")
    catalogue.decide("bees-2", "Bees", subdivisions=[CHILE])
    catalogue.decide("bees-3", "Bees--Peru")
    catalogue.decide("bees-3", "Bees", "rejected")
    keys, other = ("bees-1", "bees-2", "bees-3"), catalogue.heading("Bees--Peru")

    def state():
        return [(catalogue.decided(key), catalogue.strings(key)) for key in keys]

    before = state()
    memo = json.dumps(merge_decisions(db, catalogue.heading("Bees"), other))
    assert state() == [
        (["Bees"], ["Bees--Peru"]),
        (["Bees"], ["Bees--Chile", "Bees--Peru"]),
        (["Bees"], ["Bees--Peru"]),
    ]
    unmerge_decisions(db, json.loads(memo), other)
    assert state() == before
