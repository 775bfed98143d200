"""The themes as an archive of five years, partly catalogued, with private things planted in it.

The sites of each theme were captured in one year: bees in 2010, railways in 2011, and so on, with
none in 2013. `bees-1` was captured again in 2016, when it had turned to weaving.
"""

from sqlalchemy import select

from app.cataloguing.decisions import Provenance, decide
from app.cataloguing.models import Verdict
from app.cataloguing.steps import accept_many
from app.collections.store import create_collection, find_collection
from app.headings.models import Heading
from app.headings.record import HeadingRecord
from app.headings.store import add_headings
from app.metadata.defaults import WAYBACK
from app.metadata.models import Default
from app.pairs.fields import MEANING, store_weights
from app.sites.importing import add_entries
from app.sites.models import Site
from app.sites.reading.entries import Capture, Origin, Seed
from app.subjects.strings import Subdivision
from app.suggest.scope import CONFINED, choose_vocabulary
from tests.support.themes import HEADINGS, THEMES, theme_text, train
from tests.support.upkeep import catch_up

YEARS = dict(zip(THEMES, (2010, 2011, 2012, 2014, 2015), strict=True))
MARKUP = '</script><img src=x onerror="alert(1)"> & Sons'
CATALOGUER = "zelda-the-cataloguer"
DETROIT = (Subdivision("z", "Michigan"), Subdivision("z", "Detroit"))


def _entries():
    for theme, year in YEARS.items():
        for number in range(1, 6):
            key, url = f"{theme}-{number}", f"http://{theme}-{number}.example.org/"
            title = {"bees-2": f"Hives {MARKUP}", "bees-3": "北京养蜂协会"}.get(
                key, f"Society {key}"
            )
            yield Seed(Origin(key), url, key, title, f"A society for {theme}, number {number}.")
            for page in range(4):
                text = theme_text(theme, (key, page)) + " Quokka." * ((key, page) == ("bees-5", 3))
                yield Capture(Origin(key), text, key, url=f"{url}{page}", captured=f"{year}0601")
    for page in range(2):
        url, text = f"http://bees-1.example.org/new-{page}", theme_text("weaving", page)
        yield Capture(Origin("bees-1"), text, "bees-1", url=url, captured="20160601")


def _headings():
    for theme, (label, note) in HEADINGS.items():
        uri = f"http://example.org/subjects/{theme}"
        links = {"variants": ["Honeybees"], "broader": ["Insects", "Animals"]}
        more = links if theme == "bees" else {}
        yield HeadingRecord(label, uri, notes=[note, "Xylophone note."], **more)
    yield HeadingRecord("Insects", description="Marzipan remark.")
    yield HeadingRecord("Zeppelins")
    yield HeadingRecord("Volcanoes")


class Archive:
    def __init__(self, db):
        self.db, self.collection = db, find_collection(db, "default")

    def site(self, key):
        return self.db.scalars(select(Site).filter_by(key=key)).one()

    def heading(self, label):
        return self.db.scalars(select(Heading).filter_by(label=label)).one()

    def decide(self, key, label, verdict=Verdict.ACCEPTED, **more):
        site, heading = self.site(key), self.heading(label)
        decide(self.db, self.collection, site, heading, verdict, CATALOGUER, **more)
        self.db.commit()


def stock_archive(db):
    collection = create_collection(db, "default")
    add_entries(db, collection, _entries())
    add_headings(db, collection, list(_headings()))
    store_weights(db, collection, {MEANING: 0})
    choose_vocabulary(db, collection, CONFINED)
    wayback = ["https://wayback.example.org/web/"]
    db.add(Default(collection_id=collection.id, element=WAYBACK, texts=wayback))
    db.commit()
    train(db, collection)
    archive = Archive(db)
    archive.decide("bees-1", "Bees", subdivisions=[DETROIT])
    archive.decide("bees-1", "Insects")
    archive.decide("bees-2", "Bees")
    archive.decide("bees-2", "Zeppelins", Verdict.REJECTED)
    archive.decide("bees-4", "Bees", Verdict.REJECTED)
    bulk = archive.site("baking-1").id, archive.heading("Bread").id
    accept_many(db, collection, [(*bulk, Provenance.suggested(None, 0.9))], CATALOGUER, "")
    db.commit()
    catch_up(db)
