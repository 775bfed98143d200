"""A collection's coverage, for the page, the report, the API and the command."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from sqlalchemy.orm import Session

from app.cataloguing.suggesting import learn
from app.collections.models import Collection
from app.coverage.change import Period, Trend, heading_trends, periods_of, topic_trends
from app.coverage.gaps import Gaps
from app.coverage.groups import Group, HeadingUse, drawn, grouped, meanings, subjects_of
from app.coverage.holdings import Holdings
from app.heading_list.proposals.tally import Tally, latest_tally
from app.jobs.progress import Progress
from app.runs.finished import open_run
from app.runs.topics import readable_run, topics_of
from app.search.places import find_places
from app.suggest import state
from app.suggest.indexing import read_collection
from app.suggest.scope import chosen_vocabulary


@dataclass(frozen=True)
class Coverage:
    holdings: Holdings
    subjects: list[HeadingUse]
    groups: list[Group]
    periods: list[Period]
    topic_trends: list[Trend]
    accepted_trends: list[Trend]
    suggested_trends: list[Trend]
    gaps: Gaps

    @classmethod
    def of(cls, db: Session, collection: Collection) -> Self:
        """It neither waits nor writes: what the jobs have not yet worked out is left out."""
        holdings, run = Holdings.of(db, collection), readable_run(db, collection)
        subjects, periods = subjects_of(holdings), periods_of(holdings.years)
        topics = list(topics_of(db, run).values()) if run else []
        return cls(
            holdings,
            subjects,
            grouped(holdings, drawn(subjects), meanings(db, collection) if subjects else {}),
            periods,
            topic_trends(db, collection, open_run(run), topics, periods)
            if run and topics and periods
            else [],
            heading_trends(holdings, holdings.accepted, periods, holdings.catalogued),
            heading_trends(holdings, holdings.suggested, periods, set(holdings.sites)),
            Gaps.of(db, collection, holdings, topics),
        )

    @property
    def span(self) -> str:
        years = sorted(self.holdings.years)
        return "–".join(map(str, years[:1] + years[1:][-1:]))

    @cached_property
    def drawn(self) -> list[HeadingUse]:
        return drawn(self.subjects)

    @cached_property
    def longest_bar(self) -> int:
        return max(one.accepted + one.suggested for one in self.drawn)

    def described(self) -> dict[str, Any]:
        groups = {one.id: group.name for group in self.groups for one in group.subjects}
        accepted, named = (
            {place.label: place.sites for place in places}
            for places in (self.holdings.places, self.holdings.named_places)
        )
        return {
            "sites": len(self.holdings.sites),
            "catalogued": len(self.holdings.catalogued),
            "headings": [
                {"id": one.id, "label": one.label, "uri": one.uri, "group": groups.get(one.id)}
                | {"sites": one.accepted, "suggested": one.suggested}
                for one in self.subjects
            ],
            "places": [
                {"label": label, "sites": accepted.get(label, 0), "named": named.get(label, 0)}
                for label in accepted | named
            ],
            "languages": [
                {"code": one.key, "label": one.label, "sites": one.sites}
                for one in self.holdings.languages
            ],
            "years": [
                {
                    "first": period.first,
                    "last": period.last,
                    "sites": len(period.sites),
                    "topics": _during(self.topic_trends, at),
                    "headings": _during(self.accepted_trends, at),
                    "suggested": _during(self.suggested_trends, at),
                }
                for at, period in enumerate(self.periods)
            ],
            "gaps": self.gaps.described(),
        }


def prepare(db: Session, collection: Collection, progress: Progress) -> None:
    """For a command: does here and now what the jobs would, from a first look at the sites."""
    inputs, tally = state.inputs_of(db, collection), latest_tally(collection)
    if not inputs.sites:
        return
    if not tally or tally.texts != inputs.texts:
        Tally.of(db, collection, progress, whole=False).save(collection)
    read_collection(db, collection, chosen_vocabulary(db, collection), progress, whole=False)
    learn(db, collection, progress)
    find_places(db, collection, progress)


def _during(trends: Sequence[Trend], at: int) -> list[dict[str, Any]]:
    return [
        {
            "id": one.id,
            "label": one.label,
            "share": round(one.shares[at], 4),
            "sites": one.sites[at],
        }
        for one in trends
        if one.shares[at]
    ]
