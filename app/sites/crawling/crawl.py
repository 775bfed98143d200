"""A crawl of a collection's seeds: several sites at once, each stored as it ends."""

import logging
import threading
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field
from ipaddress import ip_network

from sqlalchemy import select
from sqlalchemy.orm import Session

from app import __version__
from app.collections.models import Collection
from app.db import now
from app.errors import InputError
from app.files.report import ImportReport
from app.jobs.progress import Progress
from app.settings import settings
from app.sites.addresses import canonical, plain_host
from app.sites.cleaning.sites import clean_sites
from app.sites.crawling.fetching import Fetcher
from app.sites.crawling.limits import Limits
from app.sites.crawling.politeness import ROBOT_NAME, PoliteFetcher
from app.sites.crawling.visit import Visit
from app.sites.directory import Directory
from app.sites.importing import Counts, Unstoppable, report_of
from app.sites.models import Alias, Kind, Page, Site
from app.sites.reading.entries import Entry, Origin, Skip
from app.sites.staging import Findings, Stage
from app.sites.storing import Storer
from app.sites.write_lock import AS_LONG_AS_IT_TAKES, write_lock

SITES_AT_ONCE = 12

log = logging.getLogger(__name__)


@dataclass
class _Errand:
    """One site's share of the crawl. A site that others were merged into has several seeds."""

    site_id: int
    visits: list[Visit]
    entries: list[Entry] = field(default_factory=list)

    def run(self, stop: threading.Event) -> "_Errand":
        for visit in self.visits:
            try:
                self.entries.extend(visit.entries(stop.is_set))
            except Exception:  # One strange site must not end the crawl of the others.
                log.exception("The crawl of %s failed", visit.seed)
                visit.problem = "Something unexpected went wrong. The log has the details."
                self.entries.append(Skip(Origin(visit.seed), visit.problem))
        return self


def crawl(
    db: Session,
    collection: Collection,
    limits: Limits,
    progress: Progress,
    only: Container[int] | None = None,
) -> ImportReport:
    """Crawls the sites that are due, or `only` some. The unfinished stay due, to be resumed."""
    stop, counts, findings = threading.Event(), Counts(), Findings()
    errands = _errands(db, collection, _polite_fetcher(limits, stop), limits)
    errands = (errand for errand in errands if only is None or errand.site_id in only)
    pool = ThreadPoolExecutor(SITES_AT_ONCE)
    try:
        pending = {pool.submit(errand.run, stop) for errand in errands}
        for ended in _as_they_end(pending, progress):
            with write_lock(db, collection, AS_LONG_AS_IT_TAKES), closing(Stage()) as stage:
                counts += _store(db, collection, ended, stage)
                findings.absorb(stage.findings)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
        db.rollback()
        with write_lock(db, collection, AS_LONG_AS_IT_TAKES):
            clean_sites(db, collection, Unstoppable(progress))
    return report_of(db, collection, counts, findings)


def _polite_fetcher(limits: Limits, stop: threading.Event) -> PoliteFetcher:
    try:
        ranges = settings().crawl_allowed_ranges.replace(",", " ").split()
        allowed = [ip_network(block, strict=False) for block in ranges]
    except ValueError as error:
        raise InputError(f"ABOUTNESS_CRAWL_ALLOWED_RANGES: {error}.") from error
    purpose = "; ".join(filter(None, ["library subject cataloguing", settings().crawl_contact]))
    fetcher = Fetcher(f"{ROBOT_NAME}/{__version__} ({purpose})", allowed, limits.page_seconds, stop)
    return PoliteFetcher(fetcher, settings().crawl_delay)


def _errands(
    db: Session, collection: Collection, fetcher: PoliteFetcher, limits: Limits
) -> Iterator[_Errand]:
    directory = Directory(db, collection)
    due = (Site.collection_id == collection.id) & Site.crawl_due
    validators = _validators(db, collection)
    merged_seeds = defaultdict(list)
    for alias in db.scalars(select(Alias).join(Site).where(due, Alias.kind == Kind.SEED)):
        if alias.key:
            merged_seeds[alias.site_id].append(alias.url)

    def visit(site: Site, seed: str) -> Visit:
        mine = (None, site.id)
        return Visit(
            site.key,
            seed,
            validators[site.id],
            fetcher,
            limits,
            is_anothers=lambda url: directory.under_seed(url) not in mine,
        )

    for site in _hosts_in_turn(db.scalars(select(Site).where(due).order_by(Site.id)).all()):
        seeds = dict.fromkeys([site.url, *merged_seeds[site.id]])
        yield _Errand(site.id, [visit(site, seed) for seed in seeds])


def _validators(db: Session, collection: Collection) -> dict[int, dict[str, dict[str, str]]]:
    """For each site and address, the headers that ask "only if it has changed"."""
    found: dict[int, dict[str, dict[str, str]]] = defaultdict(dict)
    pages = select(Page.site_id, Page.url, Page.etag, Page.modified).join(Site)
    pages = pages.order_by(Page.captured)  # so that an address's latest text speaks
    for page in db.execute(pages.where(Site.collection_id == collection.id, Site.crawl_due)):
        headers = {"If-None-Match": page.etag, "If-Modified-Since": page.modified}
        found[page.site_id][canonical(page.url)] = {k: v for k, v in headers.items() if v}
    return found


def _hosts_in_turn(sites: Sequence[Site]) -> list[Site]:
    """So that a hundred blogs on one host do not take every thread and then wait for its pace."""
    met: Counter[str] = Counter()

    def turn(site: Site) -> int:
        met[plain_host(site.url)] += 1
        return met[plain_host(site.url)]

    return sorted(sites, key=turn)


def _as_they_end(pending: set[Future[_Errand]], progress: Progress) -> Iterator[list[_Errand]]:
    total = len(pending)
    while pending:
        progress.update("Crawling", total - len(pending), total)
        ended, _ = wait(pending, 0.2, FIRST_COMPLETED)
        pending -= ended
        if ended:
            yield [future.result() for future in ended]


def _store(db: Session, collection: Collection, ended: list[_Errand], stage: Stage) -> Counts:
    sites = [(site, errand) for errand in ended if (site := db.get(Site, errand.site_id))]
    for _, errand in sites:
        for entry in errand.entries:
            stage.take(entry)
    storer = Storer(db, collection)
    storer.store(stage, Progress())
    for site, errand in sites:
        problem = errand.visits[0].problem
        site.needs_cleaning |= problem != site.crawl_problem
        site.crawl_due, site.crawled_at, site.crawl_problem = False, now(), problem
    return storer.counts
