"""Places, names and subdivisions beside those that cataloguers gave: `python -m benchmarks.places`.

Each collection is scored with nothing catalogued, and again on the other sites once every fourth
site's strings have been imported. The baseline is to give every site the commonest place.
"""

import argparse
import csv
import os
import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean
from subprocess import run
from tempfile import TemporaryDirectory

from sqlalchemy import select

from app.cataloguing.places_and_names import Gazette
from app.cataloguing.subdivision_offers import offers
from app.collections.store import find_collection
from app.db import session
from app.files.tables import write_csv
from app.headings.labels import search_key
from app.headings.models import Heading
from app.settings import settings
from app.sites.models import Site
from app.subjects.fields import subject_field
from app.subjects.jurisdictions import larger_places
from app.subjects.parsing import parse

DATA = Path(__file__).parents[2] / "shared" / "data"
MOST_FIELDS = 300  # for which subdivisions are offered


def command(*words):
    run([sys.executable, "-m", "app", *words], check=True, capture_output=True)


def show(name, results):
    if results:
        print(f"  {fmean(results):6.1%} of {len(results):4d}  {name}")


def score_places(gazette, sites, parsed):
    given = {s: [p for one in parsed[s.key] for p in subject_field(*one).places] for s in sites}
    given = {site: places for site, places in given.items() if places}
    offered = {site: [one.path for one in gazette.places(site)] or [""] for site in given}
    commonest = Counter(one for places in given.values() for one in set(places)).most_common(1)[0][
        0
    ]

    def countries(places):
        return {[place, *larger_places(place)][-1] for place in places}

    pairs = [(offered[site], given[site]) for site in given]
    show("first place is one of the cataloguer's", [ours[0] in theirs for ours, theirs in pairs])
    show("first place is the cataloguer's first", [ours[0] == theirs[0] for ours, theirs in pairs])
    show("its country is right", [countries(a[:1]) <= countries(b) for a, b in pairs])
    show("one of the four offered is right", [not set(a[:4]).isdisjoint(b) for a, b in pairs])
    show(f"baseline: always {commonest}", [commonest in theirs for _, theirs in pairs])
    elsewhere = [ours[0] in theirs for ours, theirs in pairs if commonest not in theirs]
    show("first place, where the baseline is wrong", elsewhere)


def score_names(gazette, sites, parsed):
    found, offered = [], []
    for site in sites:
        named = (one.heading for one in parsed[site.key] if one.heading.kind in ("body", "person"))
        theirs = {search_key(one.label) for one in named}
        ours = {search_key(one.label) for one in gazette.names(site)}
        found += [one in ours for one in theirs]
        offered += [one in theirs for one in ours] if theirs else []
    show("of the cataloguers' bodies and people are offered", found)
    show("of those offered are the cataloguer's, where she gave any", offered)


def score_subdivisions(db, collection, sites, parsed):
    hits = []
    for site, (record, chain) in ((s, one) for s in sites for one in parsed[s.key]):
        wanted = {part.text for part in chain if part.code != "z"}
        if wanted and len(hits) < MOST_FIELDS:
            heading = db.scalar(select(Heading).filter_by(label=record.label))
            found = offers(db, collection, site, heading or record_as_heading(record), ())
            hits.append(any(one.chain[0].text in wanted for one in found))
    show("fields with a topic, period or form have one among the six offered", hits)


def record_as_heading(record):
    return Heading(id=0, **record.values())


def measure(name, folder):
    strings = defaultdict(list)
    with (DATA / name / "strings.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            strings[row["site"]].append(row["heading"])
    parsed = defaultdict(list, {key: list(map(parse, texts)) for key, texts in strings.items()})
    command("sites", "import", DATA / name / "pages.jsonl.gz")
    with session() as db:
        collection = find_collection(db, "default")
        sites = db.scalars(select(Site).order_by(Site.id)).all()
        print(f"{name}, nothing catalogued")
        score_places(Gazette(db, collection), sites, parsed)
        score_names(Gazette(db, collection), sites, parsed)
        score_subdivisions(db, collection, sites, parsed)

        rows = [(site.key, text) for site in sites[::4] for text in strings[site.key]]
        (table := folder / "quarter.csv").write_bytes(write_csv(("site", "heading"), rows))
        command("subjects", "import", table, "--add-headings")
        rest = [site for at, site in enumerate(sites) if at % 4]
        print(f"{name}, a quarter catalogued")
        score_places(Gazette(db, collection), rest, parsed)
        score_subdivisions(db, collection, rest, parsed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collections", nargs="*", default=["websites", "theses"])
    for name in parser.parse_args().collections:
        with TemporaryDirectory() as folder:
            os.environ["ABOUTNESS_DATA"] = folder
            settings.cache_clear()
            measure(name, Path(folder))


if __name__ == "__main__":
    main()
