"""Cleans the sites whose pages changed, and those whose footers turn out to be shared.

Cleaning always starts again from the text as found, so the order of imports does not matter.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.batching import batches
from app.collections.models import Collection
from app.jobs.progress import Progress
from app.sites.cleaning.pages import Cleaned, SiteCleaner, learn_template
from app.sites.cleaning.repeats import SHARING_SITES, Template
from app.sites.models import Kind, Page, Site, Verdict
from app.sites.texts import BATCH_CHARACTERS, digest_of, store_texts, texts_of
from app.sites.verdicts import follows_seeds, judge

SAMPLE_PAGES = 300
"""A site's template is learnt from at most this many of its pages."""

_BATCH_SITES = 20
_BATCH_PAGES = 1000
_FINGERPRINT = np.dtype("<u8")


def clean_sites(db: Session, collection: Collection, progress: Progress) -> None:
    templates = _survey(db, collection, progress)
    due = dict(_due(db, collection))
    for number, batch in enumerate(batches(due, _BATCH_SITES)):
        progress.update("Cleaning", number * _BATCH_SITES, len(due))
        pages, writer, languages = _pages(db, batch), _Writer(db, collection), {}
        for site_id in batch:
            own = pages[site_id]
            template = templates.pop(site_id, None) or _template(db, collection, own)
            cleaner = SiteCleaner(template, set(due[site_id].tolist()), collection.language)
            texts = texts_of(db, collection, (page.found_digest for page in own))
            for page, cleaned in cleaner.clean(zip(own, texts, strict=True)):
                writer.add(page, cleaned)
            languages[site_id] = cleaner.language()
        writer.flush()
        sites = db.scalars(select(Site).where(Site.id.in_(batch))).all()
        for site in sites:
            site.language, site.shared_edges = languages[site.id], due[site.id].tobytes()
            site.needs_cleaning = False
        judge(db, collection, sites)
    judge(db, collection, _misjudged_hosts(db, collection))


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
    pages: dict[int, list[Any]] = {site_id: [] for site_id in site_ids}
    columns = (Page.id, Page.site_id, Page.title, Page.found_digest, Page.digest)
    for page in db.execute(select(*columns).where(Page.site_id.in_(site_ids)).order_by(Page.id)):
        pages[page.site_id].append(page)
    return pages


def _template(db: Session, collection: Collection, pages: Sequence[Any]) -> Template:
    distinct = sorted({page.found_digest for page in pages} - {digest_of("")})
    # Digests fall at random, so their first are a fair sample.
    return learn_template(texts_of(db, collection, distinct[:SAMPLE_PAGES]))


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
    misjudged = Site.verdict == Verdict.THIRD_PARTY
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
