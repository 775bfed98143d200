"""What a search can be narrowed by, and which sites have each value."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.cataloguing import browsing, decisions
from app.cataloguing.models import Decision
from app.cataloguing.queue import is_catalogued
from app.collections.models import Collection
from app.errors import InputError
from app.headings.models import Heading
from app.runs.finished import open_run
from app.runs.models import Run
from app.runs.store import current_run
from app.runs.topics import Topic, topics_of
from app.search.places import accepted_places, named_places, with_larger
from app.sites.cleaning.language import language_name
from app.sites.models import Page, PageCapture, Site
from app.sites.verdicts import LATER_VERSION, SAME_TEXT
from app.subjects.jurisdictions import direct_form
from app.suggest.loading import rankings
from app.suggest.memory import remembered

NAMES = ("heading", "suggested", "topic", "place", "named", "language", "year", "state")
STATES = {name: label for name, label in browsing.SITES_SHOWN.items() if name}
STATES["lapsed"] = "No longer itself"
MOST_VALUES = 500  # of one filter
MOST_OFFERED = 100

Filters = Mapping[str, Sequence[str]]  # by name. A site needs one of the values of each
_YEARS = re.compile(r"([0-9]{4})(?:[-–]([0-9]{4}))?")


class Facet(NamedTuple):
    sites: Mapping[str, Set[int]]  # by value
    label: Callable[[str], str | None]  # none for a value that cannot be


class Option(NamedTuple):
    value: str
    label: str
    sites: int


class Facets:
    """Each is worked out when it is first wanted. This lasts as long as its session."""

    def __init__(self, db: Session, collection: Collection) -> None:
        self._db, self._collection = db, collection

    def narrowed(self, site_ids: Set[int], filters: Filters) -> Set[int]:
        for name, values in filters.items():
            if len(values) > MOST_VALUES:
                raise InputError(f"A filter may have {MOST_VALUES} values.", field=name)
            site_ids &= set().union(*(self._having(name, value) for value in values))
        return site_ids

    def label(self, name: str, value: str) -> str:
        if (label := getattr(self, name).label(value)) is None:
            raise InputError(_NO_SUCH[name].format(value[:100]), field=name)
        return label

    def options(self, name: str, among: Set[int]) -> list[Option]:
        """The values that most of these sites have. Years and states keep their own order."""
        facet = getattr(self, name)
        counts = {value: len(sites & among) for value, sites in facet.sites.items()}
        values = [value for value, count in counts.items() if count]
        if len(values) == 1 and counts[values[0]] == len(among):
            return []  # it would narrow nothing
        if name not in ("year", "state"):
            values = sorted(values, key=lambda value: (-counts[value], value))[:MOST_OFFERED]
        return [Option(one, label, counts[one]) for one in values if (label := facet.label(one))]

    def _having(self, name: str, value: str) -> Set[int]:
        self.label(name, value)
        sites = getattr(self, name).sites
        if name == "year":
            return set().union(*(sites[year] for year in sites if value[:4] <= year <= value[-4:]))
        return sites.get(value, set())

    @cached_property
    def _headings(self) -> dict[str, str]:
        ours = select(Heading.id, Heading.label).filter_by(collection_id=self._collection.id)
        return {str(heading_id): label for heading_id, label in self._db.execute(ours)}

    @cached_property
    def heading(self) -> Facet:
        given = select(Decision.heading_id, Decision.site_id)
        rows = self._db.execute(given.where(*decisions.accepted(self._collection)))
        return Facet(_by_value(rows), self._headings.get)

    @cached_property
    def suggested(self) -> Facet:
        """Among a site's first suggestions, and undecided there."""
        ours = select(Heading.uri, Heading.id).filter_by(collection_id=self._collection.id)
        ids = {uri: heading_id for uri, heading_id in self._db.execute(ours) if uri}
        pairs = select(Decision.heading_id, Decision.site_id)
        decided = set(
            map(tuple, self._db.execute(pairs.where(*decisions.in_force(self._collection))))
        )
        ranked = rankings(self._collection)
        found = ranked.suggested(first=browsing.FIRST_SUGGESTIONS) if ranked else ()
        likely = {(one.id or ids.get(one.uri or ""), site_id) for site_id, one, _ in found}
        return Facet(_by_value(likely - decided), self._headings.get)

    @cached_property
    def topics(self) -> dict[int, Topic]:
        return topics_of(self._db, self.run) if self.run else {}

    @cached_property
    def run(self) -> Run | None:
        return current_run(self._db, self._collection)

    @cached_property
    def topic(self) -> Facet:
        titles = {str(number): topic.title for number, topic in self.topics.items()}
        if not self.run:
            return Facet({}, titles.get)
        finished = open_run(self.run)
        site_ids = {row: site_id for site_id, row in finished.snapshot.site_rows.items()}
        cells = zip(*(axis.tolist() for axis in finished.assigned().nonzero()), strict=True)
        return Facet(
            _by_value((finished.numbers[at], site_ids[row]) for row, at in cells), titles.get
        )

    @cached_property
    def place(self) -> Facet:
        db, collection = self._db, self._collection
        age = decisions.revision(db, collection), collection.revisions
        return remembered(
            collection, "places", age, lambda: _places(accepted_places(db, collection))
        )

    @cached_property
    def named(self) -> Facet:
        return _places(named_places(self._collection))

    @cached_property
    def language(self) -> Facet:
        sites = self._db.execute(
            select(Site.language, Site.id).where(is_catalogued(self._collection))
        )
        usual = self._collection.language
        return Facet(_by_value((code or usual, site_id) for code, site_id in sites), language_name)

    @cached_property
    def year(self) -> Facet:
        """A page that is left out only as a copy counts, or a site that hardly changed would lose
        its early years."""
        db, ours = self._db, Site.collection_id == self._collection.id

        def read() -> Facet:
            year = func.substr(PageCapture.date, 1, 4)
            dated = select(year, Page.site_id).distinct().select_from(PageCapture).join(Page)
            describes = Page.included | Page.reason.in_((SAME_TEXT, LATER_VERSION))
            rows = db.execute(dated.join(Site).where(ours, describes, PageCapture.date != ""))
            return Facet(_by_value(sorted(map(tuple, rows))), _years_label)

        totals = select(func.sum(Site.capture_days), func.sum(Site.page_count)).where(ours)
        age = tuple(db.execute(totals).one()), self._collection.sites_revision
        return remembered(self._collection, "years", age, read)

    @cached_property
    def state(self) -> Facet:
        queries = {name: browsing.sites_query(self._collection, show=name) for name in STATES}
        sites = {
            name: set(self._db.scalars(query.with_only_columns(Site.id)))
            for name, query in queries.items()
            if name != "lapsed"
        }
        lapsed = (
            select(Site.id).filter_by(collection_id=self._collection.id).where(Site.lapsed != "")
        )
        return Facet(sites | {"lapsed": set(self._db.scalars(lapsed))}, STATES.get)


_NO_SUCH = {
    "heading": "The list has no heading {}. It may have been merged or removed.",
    "suggested": "The list has no heading {}. It may have been merged or removed.",
    "topic": "There is no topic {} among the current topics.",
    "year": "“{}” is neither a year nor a range such as 2015-2020.",
    "state": f"“{{}}” is not one of {', '.join(STATES)}.",
}


def _by_value(pairs: Iterable[Sequence[Any]]) -> dict[str, set[int]]:
    sites = defaultdict(set)
    for value, site_id in pairs:
        sites[str(value)].add(site_id)
    return dict(sites)


def _places(of_sites: Mapping[int, set[str]]) -> Facet:
    pairs = ((place, site_id) for site_id, own in of_sites.items() for place in with_larger(own))
    return Facet(_by_value(pairs), direct_form)


def _years_label(value: str) -> str | None:
    return value.replace("-", "–") if _YEARS.fullmatch(value) else None
