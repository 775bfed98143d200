"""Topics and headings over the years of capture."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.collections.memoization import remembered
from app.collections.models import Collection
from app.coverage.holdings import Holdings
from app.runs.finished import FinishedRun
from app.runs.naming.offers import Kind
from app.runs.topics import Topic
from app.runs.views.gallery import in_gallery_order
from app.sites.models import Page, PageCapture, Site

MOST_PERIODS = 25
SPANS = (1, 2, 5, 10, 20, 50, 100, 500)  # in years
MOST_TRENDS = 18


class Period(NamedTuple):
    first: int
    last: int
    sites: set[int]

    @property
    def years(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"

    @property
    def name(self) -> str:
        return f"{self.first}s" if self.last - self.first == 9 else self.years.replace("-", "–")


class Trend(NamedTuple):
    """It has a share and a count for each period."""

    id: int  # a heading's, or a topic's number
    label: str
    shares: list[float]
    sites: list[int]

    @property
    def peak(self) -> int:
        return int(np.argmax(self.shares))

    @property
    def centre(self) -> float:
        """Squared, so that a high peak counts for more than a long tail."""
        return float(np.average(range(len(self.shares)), weights=np.square(self.shares)))


def periods_of(years: Mapping[int, set[int]]) -> list[Period]:
    """Of one round length, from the first year to the last, with the empty ones."""
    if not years:
        return []
    first, last = min(years), max(years)
    span = next(span for span in SPANS if last // span - first // span < MOST_PERIODS)
    starts = range(first - first % span, last + 1, span)
    periods = {start: Period(start, start + span - 1, set()) for start in starts}
    for year, sites in years.items():
        periods[year - year % span].sites.update(sites)
    return list(periods.values())


def heading_trends(
    holdings: Holdings, sites: Mapping[int, set[int]], periods: Sequence[Period], among: set[int]
) -> list[Trend]:
    """The headings with most of these `sites`, each as a share of a period's sites `among` these.

    Accepted headings are measured among the catalogued, or a backlog would look like a decline.
    """
    dated, trends = holdings.dated, []
    totals = [max(len(period.sites & among), 1) for period in periods]
    most = sorted(sites, key=lambda key: (-len(sites[key] & dated), key))
    for key in most[:MOST_TRENDS]:
        counts = [len(sites[key] & period.sites) for period in periods]
        shares = [count / total for count, total in zip(counts, totals, strict=True)]
        trends.append(Trend(key, holdings.headings[key].label, shares, counts))
    return _in_order_of_time(trends)


def subject_topics(topics: Iterable[Topic]) -> list[Topic]:
    """Without junk, and without ordinary prose and procedure unless a librarian vouches for it."""
    return [
        topic
        for topic in in_gallery_order(topics)
        if not topic.is_junk
        and (topic.named.kind != Kind.BOILERPLATE or topic.is_named or topic.note.verdict == "good")
    ]


def topic_trends(
    db: Session,
    collection: Collection,
    finished: FinishedRun,
    topics: Iterable[Topic],
    periods: Sequence[Period],
) -> list[Trend]:
    """Each topic's share of what was captured in each period."""
    age = finished.id, collection.sites_revision, periods
    shares = remembered(
        collection, "trends", age, lambda: _shares(db, collection, finished, periods)
    )
    assigned, trends = finished.assigned(), []
    for topic in subject_topics(topics)[:MOST_TRENDS]:
        row = finished.row(topic.number)
        sites = set(finished.snapshot.site_ids[assigned[:, row]].tolist())
        counts = [len(sites & period.sites) for period in periods]
        trends.append(Trend(topic.number, topic.title, shares[:, row].tolist(), counts))
    return _in_order_of_time(trends)


def _shares(
    db: Session, collection: Collection, finished: FinishedRun, periods: Sequence[Period]
) -> np.ndarray:
    """Periods × topics. A site counts with its pages of that time, and all sites alike."""
    snapshot, span = finished.snapshot, periods[0].last - periods[0].first + 1
    texts = zip(snapshot.site_ids[snapshot.page_sites].tolist(), snapshot.page_digests, strict=True)
    places = {text: place for place, text in enumerate(texts)}
    cells = set()
    # A page that was left out as a copy gives its years to the one that was kept.
    query = select(func.substr(PageCapture.date, 1, 4), Page.site_id, Page.digest, Page.resembles)
    query = query.select_from(PageCapture).join(Page).join(Site).distinct()
    query = query.where(Site.collection_id == collection.id, PageCapture.date != "")
    for year, site_id, digest, resembles in db.execute(query):
        page = places.get((site_id, digest), places.get((site_id, resembles)))
        period = (int(year) - periods[0].first) // span
        if page is not None and 0 <= period < len(periods) and site_id in periods[period].sites:
            cells.add((period, page))
    at, pages = np.array(list(cells), int).reshape(-1, 2).T
    sites = snapshot.page_sites[pages]
    documents = pages if finished.document == "page" else sites
    tokens = finished.model.document_topics
    visits, visit = np.unique(at * len(snapshot.sites) + sites, return_inverse=True)
    by_visit = _summed(tokens, documents, visit, len(visits))
    by_visit = sparse.csr_array(by_visit / np.maximum(by_visit.sum(axis=1), 1)[:, None])
    totals = _summed(by_visit, np.arange(len(visits)), visits // len(snapshot.sites), len(periods))
    return totals.toarray() / np.maximum(totals.sum(axis=1), 1e-9)[:, None]


def _summed(
    matrix: sparse.csr_array, rows: np.ndarray, into: np.ndarray, count: int
) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (into, rows)), (count, matrix.shape[0])) @ matrix


def _in_order_of_time(trends: Iterable[Trend]) -> list[Trend]:
    return sorted((trend for trend in trends if any(trend.shares)), key=lambda trend: trend.centre)
