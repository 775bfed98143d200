"""Which sites have each heading, place, language and year.

They come from the search's own facets, so that a mark leads to as many sites as it shows.
"""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple, Self

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.cataloguing.browsing import sites_query
from app.cataloguing.decisions import accepted, in_force
from app.cataloguing.models import Decision, Origin
from app.collections.models import Collection
from app.headings.models import Heading
from app.search.facets import Facet, Facets
from app.sites.models import Site
from app.suggest.loading import rankings
from app.suggest.state import is_suggested_for


class Count(NamedTuple):
    key: str  # by which the search finds its sites
    label: str
    sites: int


@dataclass(frozen=True)
class Holdings:
    sites: dict[int, Any]  # by id: those with text, a description or a heading
    headings: dict[int, Any]  # the list's, by id
    accepted: dict[int, set[int]]  # each heading's sites
    unchecked: set[int]  # the sites with a heading that was accepted in bulk
    suggested: dict[int, set[int]]  # where it is undecided, and among the first suggestions
    likely: set[int] | None  # see `_likely`; None until there are suggestions
    years: dict[int, set[int]]  # each year's sites
    places: list[Count]  # in accepted headings
    named_places: list[Count]  # that a site's text names most
    languages: list[Count]

    @classmethod
    def of(cls, db: Session, collection: Collection) -> Self:
        listed = sites_query(collection).where(is_suggested_for(collection))
        sites = {site.id: site for site in db.execute(listed.add_columns(Site.lapsed))}
        columns = Heading.id, Heading.label, Heading.uri, Heading.broader, Heading.deprecated
        ours = db.execute(select(*columns).filter_by(collection_id=collection.id))
        headings = {heading.id: heading for heading in ours}
        in_bulk = select(Decision.site_id).where(
            *accepted(collection), Decision.origin == Origin.BULK
        )
        facets = Facets(db, collection)
        return cls(
            sites,
            headings,
            by_number(facets.heading, sites),
            sites.keys() & db.scalars(in_bulk),
            by_number(facets.suggested, sites),
            _likely(db, collection, headings),
            by_number(facets.year, sites),
            _counts(facets.place, sites),
            _counts(facets.named, sites),
            _counts(facets.language, sites),
        )

    @property
    def catalogued(self) -> set[int]:
        return set().union(*self.accepted.values())

    @property
    def dated(self) -> set[int]:
        return set().union(*self.years.values())


def by_number(facet: Facet, sites: Container[int]) -> dict[int, set[int]]:
    """For a facet of years or headings: which of these sites have each."""
    return {int(value): own for value, own in _among(facet, sites).items()}


def _among(facet: Facet, sites: Container[int]) -> dict[str, set[int]]:
    """Without the values that name nothing, such as a suggestion from beyond the list."""
    found = {value: {one for one in own if one in sites} for value, own in facet.sites.items()}
    return {value: own for value, own in found.items() if own and facet.label(value)}


def _counts(facet: Facet, sites: Container[int]) -> list[Count]:
    own = _among(facet, sites).items()
    counts = (Count(value, facet.label(value) or value, len(ids)) for value, ids in own)
    return sorted(counts, key=lambda count: (-count.sites, count.key))


def _likely(db: Session, collection: Collection, headings: dict[int, Any]) -> set[int] | None:
    """The headings that some site may yet get: those whose chances add up to a site, and those
    that a site ranks in the first tenth of the list. A short list has all its headings ranked."""
    if (ranked := rankings(collection)) is None:
        return None
    pairs = select(Decision.heading_id, Decision.site_id).where(*in_force(collection))
    decided = set(map(tuple, db.execute(pairs)))
    by_uri = {heading.uri: heading.id for heading in headings.values() if heading.uri}
    expected: defaultdict[int, float] = defaultdict(float)
    leading = set()
    for site_id, offers in groupby(ranked.suggested(), lambda offer: offer[0]):
        for rank, (_, concept, chance) in enumerate(offers, 1):
            if (key := concept.id or by_uri.get(concept.uri)) and (key, site_id) not in decided:
                expected[key] += chance
                if 10 * rank <= len(headings):
                    leading.add(key)
    return leading | {key for key, sites in expected.items() if sites >= 1}
