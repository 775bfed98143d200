"""The catalogue as it stands: sites with their headings, and headings with their sites."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from app.cataloguing.decisions import accepted, in_force, in_order
from app.cataloguing.models import Decision
from app.cataloguing.queue import is_waiting
from app.cataloguing.suggestions import Suggestions
from app.collections.models import Collection
from app.headings.models import Heading
from app.headings.search import having_words
from app.headings.store import count_headings
from app.runs.vectors import largest
from app.sites.listing import mentioning
from app.sites.models import Site

FIRST_SUGGESTIONS = 3
SITES_SHOWN = {
    "": "All sites",
    "waiting": "Waiting for review",
    "catalogued": "With headings",
    "none": "With no heading",
}
HEADINGS_SHOWN = {"": "All headings", "used": "In use", "unused": "Unused"}


class Standing(NamedTuple):
    catalogued: int  # sites with an accepted heading
    waiting: int
    modelled: int
    used_headings: int
    headings: int


def standing(db: Session, collection: Collection) -> Standing:
    counts = func.count(Decision.site_id.distinct()), func.count(Decision.heading_id.distinct())
    sites, used = db.execute(select(*counts).where(*accepted(collection))).one()
    waiting = db.scalar(select(func.count(Site.id)).where(is_waiting(collection))) or 0
    modelled = select(func.count(Site.id)).filter_by(collection_id=collection.id, included=True)
    return Standing(sites, waiting, db.scalar(modelled) or 0, used, count_headings(db, collection))


def sites_query(
    collection: Collection, text: str = "", show: str = "", heading_id: int | None = None
) -> Select[int, str, str]:
    """A site that is left out of the model is listed only if it has headings."""
    having = select(Decision.site_id).where(*accepted(collection))
    query = select(Site.id, Site.title, Site.key).where(Site.collection_id == collection.id)
    conditions = {
        "waiting": is_waiting(collection),
        "catalogued": Site.id.in_(having),
        "none": Site.included & Site.id.not_in(having),
    }
    query = query.where(conditions.get(show, Site.included | Site.id.in_(having)))
    if heading_id:
        query = query.where(Site.id.in_(having.where(Decision.heading_id == heading_id)))
    return query.where(mentioning(text))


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


def likely_sites(
    db: Session, collection: Collection, suggestions: Suggestions, heading: Heading, limit: int
) -> list[Any]:
    """Sites on which the heading is undecided and among the first suggestions, the best first."""
    if (column := suggestions.basis.columns.get(heading.id)) is None:
        return []
    scores = suggestions.scores[:, column]
    among_first = (suggestions.scores > scores[:, None]).sum(axis=1) < FIRST_SUGGESTIONS
    decided = select(Decision.site_id).where(
        *in_force(collection), Decision.heading_id == heading.id
    )
    undecided = ~np.isin(suggestions.site_ids, db.scalars(decided).all())
    best = largest(scores * among_first * undecided * ~suggestions.thin, limit)
    site_ids = suggestions.site_ids[best].tolist()
    sites = db.execute(select(Site.id, Site.title).where(Site.id.in_(site_ids)))
    return sorted(sites, key=lambda site: site_ids.index(site.id))


def accepted_headings(
    db: Session, collection: Collection, site_ids: Iterable[int] | None = None
) -> defaultdict[int, list[Any]]:
    """Each site's, the main subject first, with `id`, `label` and `uri`."""
    query = select(Decision.site_id, Heading.id, Heading.label, Heading.uri).join(Heading)
    if site_ids is not None:
        query = query.where(Decision.site_id.in_(site_ids))
    found = defaultdict(list)
    for row in db.execute(in_order(query.where(*accepted(collection)))):
        found[row.site_id].append(row)
    return found
