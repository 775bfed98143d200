import threading

import pytest

from app.cataloguing import learner
from app.cataloguing.learner import recent_suggestions
from app.errors import ConflictError
from tests.support.themes import HEADINGS


def test_a_decision_reuses_the_reading_of_the_sites(catalogue):
    before = catalogue.suggestions()
    assert catalogue.suggestions() is before
    catalogue.decide("bees-1", "Bees")
    after = catalogue.suggestions()
    assert after is not before
    assert after.basis is before.basis


def test_a_page_makes_do_with_the_last_suggestions_until_new_ones_are_ready(
    catalogue, db, monkeypatch
):
    before, may_finish, real = catalogue.suggestions(), threading.Event(), learner.Suggestions
    monkeypatch.setattr(learner, "Suggestions", lambda *given: may_finish.wait(60) and real(*given))
    catalogue.decide("bees-1", "Bees")
    assert recent_suggestions(db, catalogue.run, 0) == (before, False)
    may_finish.set()
    after, is_current = recent_suggestions(db, catalogue.run, 60)
    assert is_current
    assert len(after.catalogued) == 1


def test_a_failure_in_the_background_reaches_the_page_and_is_tried_again(catalogue, db):
    for label, _ in HEADINGS.values():
        catalogue.heading(label).deprecated = True
    db.commit()
    with pytest.raises(ConflictError, match="no headings"):
        recent_suggestions(db, catalogue.run, 60)
    catalogue.add_heading("Looms")
    assert recent_suggestions(db, catalogue.run, 60).is_current
