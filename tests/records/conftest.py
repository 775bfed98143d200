import csv
import os
import shutil
import subprocess

import pytest
from pymarc import MARCReader
from sqlalchemy import select

from app.cataloguing import decisions
from app.cataloguing.marc.fields import displayed
from app.cataloguing.models import Verdict
from app.files.marcmaker import record_from_marcmaker
from app.headings.models import Heading
from app.headings.record import HeadingRecord
from app.headings.store import add_heading
from app.metadata.editing import edit_defaults, edit_site
from app.sites.importing import add_entries
from app.sites.models import Site
from app.sites.reading.documents import from_markup
from app.sites.reading.entries import Capture, Origin, Seed
from app.subjects.strings import Subdivision

PROSE = (
    "The keepers of these hives meet every month to talk about their bees, the honey that they "
    "gather and the flowers that grow in the valley. Anyone who lives nearby is welcome to come. "
)
SHEET = """\
ID,Name,Collector [required],Creator [required],Date [required],Language [required],Relation,\
Rights [required],Subject,Title [required],Shelf
7,https://bees.example/,Valley Library,"Huber, François, 1750-1831",Captured 2019-,English;Spanish,\
MS 12: Huber Papers,In Copyright: http://rightsstatements.org/vocab/InC/1.0/,Honey; Wasps,\
Home | Valley Bees,=A1
8,http://ovens.example/über-uns,Valley Library,Georgia. Department of Agriculture,2004-2009,fre,\
NO DATA OF THIS TYPE,,NO DATA OF THIS TYPE,Le four : pain & <levain>,
"""


class Library:
    """A collection with no run, in which sites go by their addresses."""

    def __init__(self, db, collection, cli, folder):
        self.db, self.collection, self.cli, self.folder = db, collection, cli, folder

    def site(self, name):
        self.db.expire_all()
        return self.db.scalars(select(Site).where(Site.key.contains(name))).one()

    def sheet(self, text=SHEET):
        (path := self.folder / "seeds.csv").write_text(text)
        return self.cli("sites", "import", path, "--json").json

    def page(self, url, head, captured="20140813120000"):
        page = from_markup(f"<html><head>{head}</head><body><p>{url} {PROSE * 4}</p></body></html>")
        facts = {"url": url, "title": page.title, "captured": captured, "stated": page.stated}
        add_entries(self.db, self.collection, [Capture(Origin(url), page.text, **facts)])
        self.db.commit()

    def own_record(self, *lines):
        """Gives the site own.example a record with these fields, as MarcEdit spells them."""
        opening = ["=LDR  00000nai a2200000Ia 4500", "=001  ocm1", "=005  20120418210020.0"]
        record = record_from_marcmaker([*opening, "=245  00$aOur own.", *lines])
        seed = Seed(Origin("own"), "http://own.example/", title="Our own", marc=record.as_json())
        add_entries(self.db, self.collection, [seed])
        self.db.commit()
        return record

    def heading(self, label, **fields):
        held = self.db.scalar(select(Heading).filter_by(label=label))
        record = HeadingRecord(label, **{"vocabulary": "" if "uri" in fields else "lcsh"} | fields)
        return held or add_heading(self.db, self.collection, record)

    def decide(
        self, name, label, *chains, verdict="accepted", provenance=decisions.TYPED, **fields
    ):
        """A chain is spelt "z Michigan|z Detroit"."""
        parts = [[Subdivision(*one.split(" ", 1)) for one in chain.split("|")] for chain in chains]
        about = (self.collection, self.site(name), self.heading(label, **fields), Verdict(verdict))
        decisions.decide(self.db, *about, "ana", provenance, subdivisions=list(map(tuple, parts)))
        self.db.commit()

    def edit(self, name, **typed):
        edit_site(self.db, self.collection, self.site(name), typed, "ana")
        self.db.commit()

    def defaults(self, **typed):
        edit_defaults(self.db, self.collection, typed)
        self.db.commit()

    def export(self, command, suffix, *options):
        path = self.folder / f"{command}-export.{suffix}"
        self.told = self.cli("export", command, "--out", path, "--json", *options).json
        return path

    def records(self, *options):
        return list(MARCReader(self.export("marc", "mrc", *options).read_bytes()))

    def fields(self, *tags, options=(), at=0):
        return list(map(displayed, self.records(*options)[at].get_fields(*tags)))

    def table(self, command, *options):
        with self.export(command, "csv", *options).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))


@pytest.fixture
def library(db, collection, cli, tmp_path):
    return Library(db, collection, cli, tmp_path)


@pytest.fixture
def described(library):
    """Sites from a sheet, a crawl and a MARC record, with subjects of every kind."""
    library.sheet()
    library.page("https://bees.example/", "<title>Valley Bees</title>")
    library.page(
        "http://hive.example/", "<title>The Hive | Sweet!</title><meta name=author content=Jo>"
    )
    library.own_record(r"=650  \0$aBees$xHistory.", r"=650  \7$aBees.$2fast")
    library.defaults(wayback="https://wayback.archive-it.org/1068", relation="Farm web archive")
    library.decide("bees", "Bee culture", "z Michigan|z Detroit", "z Peru|x History|y 20th century")
    library.decide("bees", "Apiaries", uri="http://example.org/subjects/1")
    library.decide("bees", "Wasps", verdict="rejected")
    parts = [["a", "Huber, François,"], ["d", "1750-1831"]]
    library.decide("ovens", "Huber, François, 1750-1831", kind="person", subfields=parts)
    for kind in ("body", "meeting", "title", "event", "period", "place", "genre"):
        library.decide("hive", f"Some {kind}", kind=kind, vocabulary="fast")
    library.decide("own", "Bee culture")
    return library


@pytest.fixture
def tool():
    def run(*command):
        if not shutil.which(command[0]):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{command[0]} is not installed")
        return subprocess.run(command, capture_output=True, text=True)

    return run
