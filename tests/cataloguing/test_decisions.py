import pytest

from app.cataloguing import decisions, in_bulk, steps
from app.cataloguing.decisions import Provenance
from app.cataloguing.queue import Order, pass_over, waiting_sites
from app.errors import ConflictError
from app.runs.store import delete_run
from app.sites.editing import merge_sites
from app.suggest.loading import rankings


def waiting(catalogue, order=Order.TITLE):
    catalogue.suggestions()
    return waiting_sites(catalogue.db, catalogue.collection, order)


def test_undo_goes_back_through_every_change(db, catalogue):
    catalogue.decide("bees-1", "Bees")
    catalogue.decide("bees-1", "Railways")
    catalogue.decide("bees-1", "Railways")  # nothing new, so nothing to undo
    site, railways = catalogue.site("bees-1"), catalogue.heading("Railways")
    decisions.move(db, catalogue.collection, site, railways, -5, "ana")
    catalogue.decide("bees-1", "Bees", "rejected")
    catalogue.decide("bees-1", "Railways", "cleared")
    for expected in ([], ["Railways"], ["Railways", "Bees"], ["Bees", "Railways"], ["Bees"]):
        assert catalogue.decided("bees-1") == expected
        catalogue.undo()
    assert steps.last_step(db, catalogue.collection, "ana") is None


def test_nobody_undoes_the_work_of_another(db, catalogue):
    catalogue.decide("bees-1", "Bees", author="ana")
    catalogue.decide("bees-1", "Bees", "rejected", author="ben")
    his = steps.last_step(db, catalogue.collection, "ben")
    with pytest.raises(ConflictError):
        steps.undo(db, catalogue.collection, his.key, "ana")
    catalogue.undo("ana")
    assert catalogue.decided("bees-1", "rejected") == ["Bees"]


def test_decisions_outlive_their_run(db, catalogue):
    catalogue.decide("bees-1", "Bees", provenance=Provenance.suggested(catalogue.run.id, 0.8))
    delete_run(db, catalogue.run)
    [(decision, heading)] = decisions.decisions_of(
        db, catalogue.collection, catalogue.site("bees-1")
    )
    assert (heading.label, decision.process[-5:]) == ("Bees", "run 1")


def test_a_decided_site_leaves_the_queue_and_one_passed_over_goes_last(db, catalogue):
    before = waiting(catalogue)
    first, second = catalogue.site("astronomy-1"), catalogue.site("astronomy-2")
    catalogue.decide(first.key, "Bread", "rejected")
    pass_over(db, catalogue.collection, second)
    rest = [one for one in before if one not in (first.id, second.id)]
    assert waiting(catalogue) == [*rest, second.id]


def test_sites_unlike_any_that_is_catalogued_are_known_as_such_and_are_least_clear(catalogue):
    catalogue.calibrate()
    weaving = {catalogue.site(f"weaving-{number}").id for number in range(1, 5)}
    ranked = rankings(catalogue.collection)
    assert set(ranked.site_ids[ranked.likeness.argsort()[:4]].tolist()) == weaving
    assert set(waiting(catalogue, Order.SURE)[-4:]) == weaving


def test_bulk_acceptance_takes_just_what_was_previewed(db, catalogue):
    here = catalogue.collection
    with pytest.raises(ConflictError, match="too early"):
        in_bulk.proposals(db, here, catalogue.suggestions(), 0.5)
    catalogue.calibrate()
    stale = in_bulk.fingerprint(in_bulk.proposals(db, here, catalogue.suggestions(), 0.7))
    catalogue.decide("bees-8", "Bees", "rejected")
    with pytest.raises(ConflictError, match="changed since"):
        in_bulk.accept_all(db, here, 0.7, stale, "ana")

    queue, learnt_from = waiting(catalogue), len(catalogue.suggestions().feedback.sites)
    found = in_bulk.proposals(db, here, catalogue.suggestions(), 0.7)
    assert min(one.confidence for one in found) >= 0.7
    in_bulk.accept_all(db, here, 0.7, in_bulk.fingerprint(found), "ana")
    assert (catalogue.decided("baking-7"), catalogue.decided("bees-8")) == (["Bread"], [])
    assert (waiting(catalogue), len(catalogue.suggestions().feedback.sites)) == (queue, learnt_from)

    catalogue.decide("baking-7", "Bread", author="ben")  # he has now looked at it
    assert catalogue.site("baking-7").id not in waiting(catalogue)
    catalogue.undo("ana")
    assert (catalogue.decided("baking-7"), catalogue.decided("baking-8")) == (["Bread"], [])


def test_a_merge_adds_the_other_sites_decisions_and_overrules_none(db, catalogue):
    catalogue.decide("bees-1", "Bees")
    for heading, verdict in ("Bees", "accepted"), ("Bees", "cleared"), ("Railways", "rejected"):
        catalogue.decide("bees-2", heading, verdict)
    catalogue.decide("bees-2", "Railways")
    kept = catalogue.site("bees-1")
    merge_sites(db, catalogue.collection, kept, [catalogue.site("bees-2")])
    held = decisions.decisions_of(db, catalogue.collection, kept)
    assert {heading.label: one.verdict for one, heading in held} == {
        "Bees": "accepted",
        "Railways": "accepted",
    }
