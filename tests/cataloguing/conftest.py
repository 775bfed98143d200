import pytest
from sqlalchemy import select

from app.cataloguing import decisions, steps
from app.cataloguing.models import Verdict
from app.cataloguing.suggesting import suggester
from app.collections.store import create_collection, find_collection
from app.headings.models import Heading
from app.headings.record import HeadingRecord
from app.headings.store import add_heading
from app.runs.store import current_run
from app.sites.importing import add_entries
from app.sites.models import Site
from app.sites.reading.entries import Capture, Origin
from app.suggest.scope import CONFINED, choose_vocabulary
from tests.support.themes import HEADINGS, add_themes, theme_text, train
from tests.support.upkeep import catch_up

MORE_SITES = range(5, 9)


@pytest.fixture(scope="session")
def with_catalogue(migrated, tmp_path_factory):
    """The themes, with eight sites to each heading: enough to calibrate and leave some waiting."""

    def fill(db):
        collection = create_collection(db, "default")
        add_themes(db, collection)
        names = [(theme, f"{theme}-{number}") for theme in HEADINGS for number in MORE_SITES]
        pages = [Capture(Origin(key), theme_text(t, key, 50), key, key) for t, key in names]
        add_entries(db, collection, pages)
        db.commit()
        train(db, collection)
        choose_vocabulary(db, collection, CONFINED)
        catch_up(db)

    with migrated.filled(tmp_path_factory, fill) as copy:
        yield copy


class Catalogue:
    """The collection, with sites by their keys and headings by their labels."""

    def __init__(self, db):
        self.db, self.collection = db, find_collection(db, "default")
        self.run = current_run(db, self.collection)

    def site(self, key):
        return self.db.scalars(select(Site).filter_by(key=key)).one()

    def heading(self, label):
        return self.db.scalars(select(Heading).filter_by(label=label)).one()

    def add_heading(self, label, **fields):
        add_heading(self.db, self.collection, HeadingRecord(label, **fields))
        self.db.commit()

    def decide(self, key, label, verdict="accepted", author="ana", **more):
        site, heading = self.site(key), self.heading(label)
        decisions.decide(self.db, self.collection, site, heading, Verdict(verdict), author, **more)
        self.db.commit()

    def decided(self, key, verdict="accepted"):
        held = decisions.decisions_of(self.db, self.collection, self.site(key))
        return [heading.label for decision, heading in held if decision.verdict == verdict]

    def strings(self, key):
        held = decisions.decisions_of(self.db, self.collection, self.site(key))
        accepted = (pair for pair in held if pair[0].verdict == "accepted")
        return [text for pair in accepted for text in decisions.strings_of(*pair)]

    def undo(self, author="ana"):
        step = steps.last_step(self.db, self.collection, author)
        undone = steps.undo(self.db, self.collection, step.key, author)
        self.db.commit()
        return undone.message

    def calibrate(self):
        for theme, (label, _) in HEADINGS.items():
            for number in range(1, 7):
                self.decide(f"{theme}-{number}", label)
        assert self.suggestions().is_calibrated

    def suggestions(self):
        catch_up(self.db)
        return suggester(self.db, self.collection)


@pytest.fixture
def catalogue(db):
    return Catalogue(db)
