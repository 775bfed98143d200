"""What a search can be narrowed by, and which sites have each value."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session

from app.cataloguing import browsing, decisions
from app.cataloguing.models import Decision
from app.cataloguing.queue import is_catalogued
from app.collections.memoization import remembered_by
from app.collections.models import Collection
from app.errors import InputError
from app.headings.models import Heading
from app.runs.finished import open_run
from app.runs.models import Run
from app.runs.topics import Topic, readable_run, topics_of
from app.search.places import accepted_places, last_found, named_places, with_larger
from app.sites.cleaning.language import language_name
from app.sites.inclusion import LATER_VERSION, SAME_TEXT
from app.sites.listing import search_sites
from app.sites.models import Page, PageCapture, Site
from app.subjects.jurisdictions import direct_form
from app.suggest.loading import rankings
from app.suggest.state import edits_of, inputs_of

NAMES = ("heading", "suggested", "topic", "place", "named", "language", "year", "state")
STATES = {name: label for name, label in browsing.SITES_SHOWN.items() if name}
STATES["lapsed"] = "No longer itself"
MOST_VALUES = 500  # of one filter
MOST_OFFERED = 100

Filters = Mapping[str, Sequence[str]]  # by name. A site needs one of the values of each
Sites = Mapping[str, Set[int]]  # by value
_YEARS = re.compile(r"([0-9]{4})(?:[-–]([0-9]{4}))?")


class Facet(NamedTuple):
    sites: Sites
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

    def _kept(self, name: str, age: object, make: Callable[[], Sites]) -> Sites:
        """Every page of results counts every facet, so each is kept until its sources change."""
        return remembered_by(self._collection, "facets", name, age, make)

    @cached_property
    def sites_age(self) -> object:
        db, collection = self._db, self._collection
        dates = select(func.sum(Site.capture_days), func.count().filter(Site.lapsed != ""))
        totals = db.execute(dates.where(Site.collection_id == collection.id)).one()
        return inputs_of(db, collection)._replace(edits=0), tuple(totals)

    @cached_property
    def _decisions_age(self) -> object:
        return decisions.revision(self._db, self._collection), edits_of(self._db, self._collection)

    @cached_property
    def _headings(self) -> dict[str, str]:
        ours = select(Heading.id, Heading.label).filter_by(collection_id=self._collection.id)
        return {str(heading_id): label for heading_id, label in self._db.execute(ours)}

    def _decided(self, *conditions: ColumnElement[bool]) -> set[tuple[int, int]]:
        pairs = select(Decision.heading_id, Decision.site_id).where(*conditions)
        return {(heading_id, site_id) for heading_id, site_id in self._db.execute(pairs)}

    @cached_property
    def heading(self) -> Facet:
        def read() -> Sites:
            return _by_value(self._decided(*decisions.accepted(self._collection)))

        return Facet(self._kept("heading", self._decisions_age, read), self._headings.get)

    @cached_property
    def suggested(self) -> Facet:
        """Among a site's first suggestions, and undecided there."""
        ranked = rankings(self._collection)

        def read() -> Sites:
            ours = select(Heading.uri, Heading.id).filter_by(collection_id=self._collection.id)
            ids = {uri: heading_id for uri, heading_id in self._db.execute(ours) if uri}
            found = ranked.suggested(first=browsing.FIRST_SUGGESTIONS) if ranked else ()
            likely = {(one.id or ids.get(one.uri or ""), site_id) for site_id, one, _ in found}
            return _by_value(likely - self._decided(*decisions.in_force(self._collection)))

        return Facet(
            self._kept("suggested", (ranked, self._decisions_age), read), self._headings.get
        )

    @cached_property
    def run(self) -> Run | None:
        return readable_run(self._db, self._collection)

    @cached_property
    def topics(self) -> dict[int, Topic]:
        return topics_of(self._db, self.run) if self.run else {}

    @cached_property
    def topic(self) -> Facet:
        titles = {str(number): topic.title for number, topic in self.topics.items()}
        if not (run := self.run):
            return Facet({}, titles.get)

        def read() -> Sites:
            finished = open_run(run)
            ids = {row: site_id for site_id, row in finished.snapshot.site_rows.items()}
            cells = np.argwhere(finished.assigned()).tolist()
            return _by_value((finished.numbers[column], ids[row]) for row, column in cells)

        return Facet(self._kept("topic", (run.id, run.finished_at), read), titles.get)

    @cached_property
    def place(self) -> Facet:
        def read() -> Sites:
            return _by_place(accepted_places(self._db, self._collection))

        return Facet(self._kept("place", self._decisions_age, read), direct_form)

    @cached_property
    def named(self) -> Facet:
        def read() -> Sites:
            return _by_place(named_places(self._collection))

        return Facet(self._kept("named", last_found(self._collection), read), direct_form)

    @cached_property
    def language(self) -> Facet:
        def read() -> Sites:
            sites = select(Site.language, Site.id).where(is_catalogued(self._collection))
            usual = self._collection.language
            return _by_value((code or usual, site_id) for code, site_id in self._db.execute(sites))

        return Facet(self._kept("language", self.sites_age, read), language_name)

    @cached_property
    def year(self) -> Facet:
        def read() -> Sites:
            year = func.substr(PageCapture.date, 1, 4)
            dated = select(year, Page.site_id).distinct().select_from(PageCapture).join(Page)
            ours = dated.join(Site).where(Site.collection_id == self._collection.id)
            # A copy counts, or a site that hardly changed would lose its early years.
            describes = Page.included | Page.reason.in_((SAME_TEXT, LATER_VERSION))
            rows = self._db.execute(ours.where(describes, PageCapture.date != ""))
            return _by_value(sorted(map(tuple, rows)))

        return Facet(self._kept("year", self.sites_age, read), _years_label)

    @cached_property
    def state(self) -> Facet:
        def query(name: str) -> Select[*tuple[Any, ...]]:
            if name == "lapsed":
                return search_sites(self._collection, show=name)
            return browsing.sites_query(self._collection, show=name)

        def read() -> Sites:
            ids = {name: query(name).with_only_columns(Site.id) for name in STATES}
            return {name: set(self._db.scalars(one)) for name, one in ids.items()}

        return Facet(self._kept("state", (self.sites_age, self._decisions_age), read), STATES.get)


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


def _by_place(of_sites: Mapping[int, set[str]]) -> Sites:
    pairs = ((place, site_id) for site_id, own in of_sites.items() for place in with_larger(own))
    return _by_value(pairs)


def _years_label(value: str) -> str | None:
    return value.replace("-", "–") if _YEARS.fullmatch(value) else None
