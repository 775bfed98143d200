"""The places that sites are about, as FAST's paths: "Michigan--Detroit"."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from sqlalchemy import ColumnElement, Text, cast, select
from sqlalchemy.orm import Session

from app.batching import batches
from app.cataloguing.decisions import accepted
from app.cataloguing.models import Decision
from app.cataloguing.places_and_names import Gazette
from app.collections.models import Collection
from app.files.storing import version_of
from app.headings.labels import main_heading
from app.headings.models import Heading
from app.headings.record import Kind
from app.jobs.progress import Progress
from app.locks import holding
from app.search.index import stamps_of
from app.sites.models import Site
from app.subjects.gazetteer import fast_form
from app.subjects.jurisdictions import larger_places
from app.subjects.strings import places_in
from app.suggest import state

NAMED = "named-places"  # by site: the stamp at which it was read, and its place or ""
STAGE = "Finding the places that the sites name"
BATCH_SITES = 200


def accepted_places(
    db: Session, collection: Collection, *wanted: ColumnElement[bool]
) -> dict[int, set[str]]:
    """By site: its accepted headings that are places, and the places that subdivide any."""
    columns = Decision.site_id, Decision.subdivisions, Heading.label, Heading.kind
    may_have_one = (Heading.kind == Kind.PLACE) | (cast(Decision.subdivisions, Text) != "[]")
    found = defaultdict(set)
    for site_id, chains, label, kind in db.execute(
        select(*columns).join(Heading).where(*accepted(collection), may_have_one, *wanted)
    ):
        own = [main_heading(label)] if kind == Kind.PLACE else []
        for place in [*own, *(place for chain in chains for place in places_in(chain))]:
            found[site_id].add(fast_form(place))
    return dict(found)


def named_places(collection: Collection) -> dict[int, set[str]]:
    """By site: the one that its text names most. A guess, and empty until `find_places` has run."""
    kept = state.load(collection, NAMED) or {}
    return {int(site_id): {place} for site_id, (_, place) in kept.items() if place}


def last_found(collection: Collection) -> object:
    """Differs whenever `named_places` does."""
    with suppress(FileNotFoundError):
        return version_of(state.path_of(collection, f"{NAMED}.json"))
    return None


def with_larger(places: Iterable[str]) -> set[str]:
    """A site about Detroit is also among those about Michigan and the United States."""
    return {one for place in places for one in (place, *larger_places(place))}


def unread(collection: Collection, stamps: dict[int, int]) -> list[int]:
    kept = state.load(collection, NAMED) or {}
    read = {int(site_id): stamp for site_id, (stamp, _) in kept.items()}
    return sorted({site_id for site_id, _ in read.items() ^ stamps.items()})


def find_places(db: Session, collection: Collection, progress: Progress) -> None:
    """Reads the sites that are new or have changed, and forgets those that have gone."""
    with holding(f"places-{collection.id}"):
        stamps, gazette = stamps_of(db, collection), Gazette(db, collection)
        due, kept = unread(collection, stamps), state.load(collection, NAMED) or {}
        for number, batch in enumerate(batches(due, BATCH_SITES)):
            for done, site_id in enumerate(batch, number * BATCH_SITES):
                progress.update(STAGE, done, len(due))
                kept.pop(str(site_id), None)
                if site_id in stamps and (site := db.get(Site, site_id, populate_existing=True)):
                    named = (place.path for place in gazette.places(site) if place.is_named)
                    kept[str(site_id)] = [stamps[site_id], next(named, "")]
            state.save(collection, NAMED, kept)
