"""The catalogue as it stands: sites with their headings, and headings with their sites."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import Select, Text, cast, func, select, tuple_
from sqlalchemy.orm import Session

from app.cataloguing.decisions import accepted, in_force, in_order
from app.cataloguing.models import Decision, Origin
from app.cataloguing.queue import is_catalogued, is_waiting
from app.cataloguing.team import clashing_sites
from app.collections.models import Collection
from app.headings.models import Heading
from app.headings.search import having_words
from app.headings.store import count_headings
from app.sites.listing import mentioning
from app.sites.models import Site
from app.subjects.strings import each_field, subject_string
from app.suggest.loading import rankings

FIRST_SUGGESTIONS = 3
SITES_SHOWN = {
    "": "All sites",
    "waiting": "Waiting for review",
    "catalogued": "With headings",
    "none": "With no heading",
    "unsettled": "With a subdivision to check",
    "clashes": "Where colleagues disagree",
}
HEADINGS_SHOWN = {"": "All headings", "used": "In use", "unused": "Unused"}


class CatalogueCounts(NamedTuple):
    catalogued: int  # sites with an accepted heading
    waiting: int
    modelled: int
    used_headings: int
    headings: int


def standing(db: Session, collection: Collection) -> CatalogueCounts:
    counts = func.count(Decision.site_id.distinct()), func.count(Decision.heading_id.distinct())
    sites, used = db.execute(select(*counts).where(*accepted(collection))).one()
    waiting = db.scalar(select(func.count(Site.id)).where(is_waiting(collection))) or 0
    modelled = select(func.count(Site.id)).where(is_catalogued(collection))
    return CatalogueCounts(
        sites, waiting, db.scalar(modelled) or 0, used, count_headings(db, collection)
    )


def sites_query(
    collection: Collection, text: str = "", show: str = "", heading_id: int | None = None
) -> Select[int, str, str]:
    """A site that has no text, or was put aside, is listed only if it has headings."""
    having = select(Decision.site_id).where(*accepted(collection))
    query = select(Site.id, Site.title, Site.key).where(Site.collection_id == collection.id)
    match show:
        case "waiting":
            query = query.where(is_waiting(collection))
        case "catalogued":
            query = query.where(Site.id.in_(having))
        case "none":
            query = query.where(is_catalogued(collection), Site.id.not_in(having))
        case "unsettled":  # in the stored JSON, a subdivision ends with whether it is settled
            is_unsettled = cast(Decision.subdivisions, Text).contains("false]")
            query = query.where(Site.id.in_(having.where(is_unsettled)))
        case "clashes":
            query = query.where(Site.id.in_(clashing_sites(collection)))
        case _:
            query = query.where(is_catalogued(collection) | Site.id.in_(having))
    if heading_id:
        query = query.where(Site.id.in_(having.where(Decision.heading_id == heading_id)))
    return query.where(mentioning(text))


def site_after(db: Session, collection: Collection, site: Site) -> int:
    """The id of the next in the list by title, or after the last, of the first."""
    title = func.lower(Site.title)
    listed = sites_query(collection).order_by(title, Site.id).limit(1)
    later = listed.where(tuple_(title, Site.id) > tuple_(func.lower(site.title), site.id))
    return db.scalar(later) or db.scalar(listed) or site.id


def headings_query(
    collection: Collection, text: str = "", show: str = ""
) -> Select[int, str, str | None, int]:
    """Each with the number of its `sites`."""
    uses = select(Decision.heading_id, func.count().label("sites")).where(*accepted(collection))
    counted = uses.group_by(Decision.heading_id).subquery()
    sites = func.coalesce(counted.c.sites, 0).label("sites")
    query = select(Heading.id, Heading.label, Heading.uri, sites)
    query = query.outerjoin(counted, counted.c.heading_id == Heading.id)
    query = query.where(Heading.collection_id == collection.id)
    if show in ("used", "unused"):
        query = query.where(sites > 0 if show == "used" else sites == 0)
    return query.where(having_words(text))


def likely_sites(db: Session, collection: Collection, heading: Heading, limit: int) -> list[Any]:
    """Sites on which the heading is undecided and among the first suggestions, the best first."""
    if (ranked := rankings(collection)) is None:
        return []
    on_it = select(Decision.site_id).where(*in_force(collection), Decision.heading_id == heading.id)
    decided = set(db.scalars(on_it))
    likely = {
        site_id: chance
        for site_id, concept, chance in ranked.suggested(first=FIRST_SUGGESTIONS)
        if concept.key in (heading.id, heading.uri) and site_id not in decided
    }
    site_ids = sorted(likely, key=likely.__getitem__, reverse=True)[:limit]
    sites = db.execute(select(Site.id, Site.title).where(Site.id.in_(site_ids)))
    return sorted(sites, key=lambda site: site_ids.index(site.id))


class Accepted(NamedTuple):
    id: int  # the heading's
    label: str  # with its subdivisions
    is_unchecked: bool


def accepted_headings(
    db: Session, collection: Collection, site_ids: Iterable[int] | None = None
) -> defaultdict[int, list[Accepted]]:
    """Each site's subject strings, the main subject first."""
    columns = Decision.site_id, Heading.id, Heading.label, Decision.subdivisions, Decision.origin
    query = select(*columns).join(Heading).where(*accepted(collection))
    if site_ids is not None:
        query = query.where(Decision.site_id.in_(site_ids))
    found: defaultdict[int, list[Accepted]] = defaultdict(list)
    for site_id, heading_id, label, chains, origin in db.execute(in_order(query)):
        strings = (subject_string(label, chain) for chain in each_field(chains))
        found[site_id] += [Accepted(heading_id, one, origin == Origin.BULK) for one in strings]
    return found
