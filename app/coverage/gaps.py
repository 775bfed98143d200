"""Where a collection is thin."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple, Self

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.coverage.holdings import Holdings
from app.heading_list.proposals.selection import Proposal, proposals
from app.heading_list.proposals.tally import latest_tally
from app.runs.topics import Topic
from app.sites.captures import iso
from app.suggest import state

MOST_MISSING, PROPOSALS_READ = 12, 50
# "Many sites" are at least this many, and this share of the collection.
LEAST_SITES, LEAST_SHARE = 3, 0.01


class Dead(NamedTuple):
    id: int
    key: str
    title: str
    since: str  # as `Site.lapsed` has it


@dataclass(frozen=True)
class Gaps:
    unused: list[Any]  # headings of the list that nothing speaks for
    missing: list[Proposal] | None  # None until the sites have been read for them
    is_behind: bool  # the sites have changed since then
    dead: list[Dead]
    silent: list[tuple[int, int]]  # the first and last of each run of years with no capture

    @classmethod
    def of(
        cls, db: Session, collection: Collection, holdings: Holdings, topics: Iterable[Topic]
    ) -> Self:
        """A heading that only awaits its cataloguer is no gap, so suggestions and topics count."""
        in_topics = {topic.heading.id for topic in topics if topic.heading and not topic.is_junk}
        spoken_for = in_topics.union(holdings.accepted, holdings.suggested, holdings.likely or ())
        unused = [
            heading
            for heading in holdings.headings.values()
            if heading.id not in spoken_for and not heading.deprecated
        ]
        missing, tally = None, latest_tally(collection)
        if tally:
            least = max(LEAST_SITES, LEAST_SHARE * len(tally.site_ids))
            found = proposals(db, collection, tally, PROPOSALS_READ)
            missing = [one for one in found if one.sites >= least][:MOST_MISSING]
            missing.sort(key=lambda one: -one.sites)
        dead = [Dead(one.id, one.key, one.title, one.lapsed) for one in holdings.sites.values()]
        return cls(
            sorted(unused, key=lambda heading: heading.label.casefold()),
            missing,
            bool(tally and tally.texts != state.inputs_of(db, collection).texts),
            sorted((one for one in dead if one.since), key=lambda one: one.since, reverse=True),
            _silences(holdings.years),
        )

    def described(self) -> dict[str, Any]:
        return {
            "unused_headings": [
                {"id": one.id, "label": one.label, "uri": one.uri} for one in self.unused
            ],
            "missing_subjects": self.missing and [one.described() for one in self.missing],
            "dead_sites": [
                {"site": one.key, "title": one.title, "since": iso(one.since[:8])}
                for one in self.dead
            ],
            "years_without_captures": [list(run) for run in self.silent],
        }


def _silences(years: dict[int, set[int]]) -> list[tuple[int, int]]:
    span = range(min(years, default=0), max(years, default=0))
    runs = (list(run) for has, run in groupby(span, years.__contains__) if not has)
    return [(run[0], run[-1]) for run in runs]
