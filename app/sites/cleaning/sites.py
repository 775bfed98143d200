"""Cleans the sites whose pages changed, and those whose footers turn out to be shared.

Cleaning always starts again from the text as found, so the order of imports does not matter.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.batching import batches
from app.collections.models import Collection
from app.jobs.progress import Progress
from app.sites.captures import IN_ORDER, Dates, dates_of, in_years, is_own
from app.sites.cleaning.boilerplate import SHARING_SITES, Template
from app.sites.cleaning.pages import Cleaned, SiteCleaner, learn_template
from app.sites.inclusion import follows_seeds, is_third_party, judge
from app.sites.models import Alias, Inclusion, Kind, Lapse, Page, Site
from app.sites.off_topic.detection import LapseFinder
from app.sites.staging import identity_of
from app.sites.texts import BATCH_CHARACTERS, digest_of, store_texts, texts_of
from app.sites.titles import site_name

SAMPLE_PAGES = 300
"""A site's template is learnt from at most this many of its pages."""

_BATCH_SITES = 20
_BATCH_PAGES = 1000
_FINGERPRINT = np.dtype("<u8")


def clean_sites(db: Session, collection: Collection, progress: Progress) -> None:
    templates = _survey(db, collection, progress)
    due = dict(_due(db, collection))
    finder, seeded = LapseFinder(db, collection, progress), follows_seeds(db, collection)
    for number, batch in enumerate(batches(due, _BATCH_SITES)):
        progress.update("Cleaning", number * _BATCH_SITES, len(due))
        pages, writer, cleaners = _pages(db, batch), _Writer(db, collection), {}
        for site_id in batch:
            own = pages[site_id]
            template = templates.pop(site_id, None) or _template(db, collection, own)
            cleaner = SiteCleaner(template, set(due[site_id].tolist()), collection.language)
            texts = texts_of(db, collection, (page.found_digest for page in own))
            for page, cleaned in cleaner.clean(own, texts):
                writer.add(page, cleaned)
            cleaners[site_id] = cleaner
        writer.flush()
        dates = dates_of(db, batch)
        sites = db.scalars(select(Site).where(Site.id.in_(batch))).all()
        lapses = {
            site.id: finder.find(pages[site.id], dates, cleaners[site.id])
            for site in sites
            if not is_third_party(site, seeded)
        }
        for site in sites:
            _settle(db, site, pages[site.id], dates, lapses.get(site.id, {}), cleaners[site.id])
            site.shared_edges, site.needs_cleaning = due[site.id].tobytes(), False
        judge(db, collection, sites)
    judge(db, collection, _misjudged_hosts(db, collection))


def _settle(
    db: Session,
    site: Site,
    pages: Sequence[Any],
    dates: Dates,
    lapses: dict[int, Lapse],
    cleaner: SiteCleaner,
) -> None:
    """A site has its language and its title from its own pages, not from those in their place."""
    marks = [{"id": page.id, "lapse": lapses.get(page.id, "")} for page in pages]
    if changed := [
        new for new, page in zip(marks, pages, strict=True) if new["lapse"] != page.lapse
    ]:
        db.execute(update(Page), changed)
    own = [page for page in pages if is_own(page.own, lapses.get(page.id, ""))]
    picked = [page for page in own if in_years(site.years, dates[page.id])]
    site.language = cleaner.language(picked or pages)
    _entitle(db, site, pages, [page for page in own if not cleaner.cleaned(page).is_error])


def _entitle(db: Session, site: Site, pages: Sequence[Any], sound: Sequence[Any]) -> None:
    """A site that nobody named takes the title of its home page, or of where that redirects."""
    if site.renamed or site.kind == Kind.NAMED:
        return
    targets = select(Alias.url).filter_by(site_id=site.id, kind=Kind.SEED, key="")
    homes = [identity_of(url) for url in (site.url, *db.scalars(targets.order_by(Alias.id.desc())))]

    def names(among: Sequence[Any]) -> list[str]:
        at_home = (page for home in homes for page in among if page.identity == home)
        return [site_name(page.title, page.url) or page.title for page in at_home if page.title]

    own = names(sound)
    if site.title == site.key or site.title in set(names(pages)) - set(own):
        site.title = next(iter(own), site.key)


def _survey(db: Session, collection: Collection, progress: Progress) -> dict[int, Template]:
    """Learns the templates of the changed sites, and stores their edges."""
    ours = select(Site.id).filter_by(collection_id=collection.id, needs_cleaning=True)
    changed = db.scalars(ours).all()
    templates: dict[int, Template] = {}
    for batch in batches(changed, _BATCH_SITES):
        progress.update("Finding repeated text", len(templates), len(changed))
        rows = []
        for site_id, pages in _pages(db, batch).items():
            templates[site_id] = template = _template(db, collection, pages)
            edges, template.edges = np.array(list(template.edges), _FINGERPRINT), set()
            rows.append({"id": site_id, "edges": edges.tobytes()})
        db.execute(update(Site), rows)
        db.commit()
    return templates


def _pages(db: Session, site_ids: Sequence[int]) -> dict[int, list[Any]]:
    """The versions of an address come together, the latest first."""
    pages: dict[int, list[Any]] = {site_id: [] for site_id in site_ids}
    columns = (
        *(Page.id, Page.site_id, Page.identity, Page.url, Page.title, Page.found_digest),
        *(Page.digest, Page.captured, Page.lapse, Page.own),
    )
    for page in db.execute(select(*columns).where(Page.site_id.in_(site_ids)).order_by(*IN_ORDER)):
        pages[page.site_id].append(page)
    return pages


def _template(db: Session, collection: Collection, pages: Sequence[Any]) -> Template:
    addresses = {
        # Undated texts at one address are its parts, and not what it was at different times.
        page.found_digest: page.identity if page.captured else page.found_digest
        for page in pages
    }
    addresses.pop(digest_of(""), None)
    # Digests fall at random, so their first are a fair sample.
    sample = sorted(sorted(addresses)[:SAMPLE_PAGES], key=addresses.__getitem__)
    texts = texts_of(db, collection, sample)
    versions = (list(own) for _, own in groupby(sample, addresses.__getitem__))
    return learn_template([next(texts) for _ in own] for own in versions)


def _due(db: Session, collection: Collection) -> Iterator[tuple[int, np.ndarray]]:
    """The sites to clean, each with those of its edges that many sites have."""
    columns = (Site.id, Site.needs_cleaning, Site.edges, Site.shared_edges)
    sites = db.execute(select(*columns).filter_by(collection_id=collection.id)).all()
    everyones = np.frombuffer(b"".join(site.edges for site in sites), _FINGERPRINT)
    edges, counts = np.unique(everyones, return_counts=True)
    common = set(edges[counts >= SHARING_SITES].tolist())
    for site in sorted(sites):
        own = np.frombuffer(site.edges, _FINGERPRINT).tolist() if common else []
        shared = np.array(sorted(common.intersection(own)), _FINGERPRINT)
        if site.needs_cleaning or shared.tobytes() != site.shared_edges:
            yield site.id, shared


def _misjudged_hosts(db: Session, collection: Collection) -> Sequence[Site]:
    """A seed list makes third parties of the hosts it omits, and no longer of those it names."""
    misjudged = Site.verdict == Inclusion.THIRD_PARTY
    if follows_seeds(db, collection):
        misjudged = misjudged != ((Site.kind == Kind.HOST) & Site.choice.is_(None))
    return db.scalars(select(Site).filter_by(collection_id=collection.id).where(misjudged)).all()


class _Writer:
    """Gathers cleaned pages, so that no transaction is open while they are being cleaned."""

    def __init__(self, db: Session, collection: Collection) -> None:
        self._db, self._collection = db, collection
        self._rows: list[dict[str, Any]] = []
        self._texts: dict[str, str] = {}
        self._characters = 0

    def add(self, page: Any, cleaned: Cleaned) -> None:
        row = cleaned._asdict() | {"id": page.id}
        text = row.pop("text")
        self._rows.append(row)
        if text is not None and cleaned.digest not in (page.digest, page.found_digest):
            self._texts[cleaned.digest] = text
            self._characters += len(text)
        if len(self._rows) == _BATCH_PAGES or self._characters > BATCH_CHARACTERS:
            self.flush()

    def flush(self) -> None:
        if self._rows:
            store_texts(self._db, self._collection, self._texts)
            self._db.execute(update(Page), self._rows)
            self._db.commit()
        self._rows, self._texts, self._characters = [], {}, 0
