"""Cleans the sites whose pages changed, and those whose footers turn out to be shared.

Cleaning always starts again from the text as found, so the order of imports does not matter.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.jobs.progress import Progress
from app.sites.cleaning import prose
from app.sites.cleaning.language import detect_language
from app.sites.cleaning.repeats import SHARING_SITES, Template, find_template, without_template
from app.sites.models import Kind, Page, Site, Verdict
from app.sites.texts import BATCH_TEXTS, batches, digest_of, store_texts, texts_of
from app.sites.verdicts import LEAST_WORDS, follows_seeds, judge

SAMPLE_PAGES = 300
"""A site's template is learnt from at most this many of its pages."""

_FINGERPRINT = np.dtype("<u8")
_POOL_CHARACTERS = 3000


def clean_sites(db: Session, collection: Collection, progress: Progress) -> None:
    ours = select(Site).filter_by(collection_id=collection.id).order_by(Site.id)
    changed = db.scalars(ours.where(Site.needs_cleaning)).all()
    templates = {}
    for done, site in enumerate(changed):
        progress.update("Finding repeated text", done, len(changed))
        templates[site.id] = template = _template(db, collection, _pages(db, site))
        site.edges = np.array(sorted(template.edges), _FINGERPRINT).tobytes()
        template.edges = set()
        db.commit()
    due = list(_due(db, collection))
    for done, (site_id, shared) in enumerate(due):
        progress.update("Cleaning", done, len(due))
        site = db.get_one(Site, site_id)
        _Cleaning(db, collection, site, shared).run(templates.pop(site_id, None))
        judge(db, collection, [site])
    judge(db, collection, _misjudged_hosts(db, collection))


def _pages(db: Session, site: Site) -> Sequence[Any]:
    columns = (Page.id, Page.title, Page.found_digest, Page.digest, Page.language)
    return db.execute(select(*columns).filter_by(site_id=site.id).order_by(Page.id)).all()


def _template(db: Session, collection: Collection, pages: Sequence[Any]) -> Template:
    distinct = sorted({page.found_digest for page in pages} - {digest_of("")})
    sample = distinct[:SAMPLE_PAGES]  # Digests fall at random, so their first are a fair sample.
    texts = map(prose.without_cookie_notices, texts_of(db, collection, sample))
    return find_template(texts, len(sample))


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
    is_third_party = Site.verdict == Verdict.THIRD_PARTY
    if follows_seeds(db, collection):
        misjudged = is_third_party != ((Site.kind == Kind.HOST) & Site.choice.is_(None))
    else:
        misjudged = is_third_party
    return db.scalars(select(Site).filter_by(collection_id=collection.id).where(misjudged)).all()


class _Cleaning:
    """One site's pages, a batch at a time."""

    def __init__(self, db: Session, collection: Collection, site: Site, shared: np.ndarray) -> None:
        self.db, self.collection, self.site, self.shared = db, collection, site, shared
        self.shared_edges = set(shared.tolist())
        self.reprints: set[str] = set()
        self.cleaned: dict[str, dict[str, Any]] = {}  # by the digest of the text as found
        self.words_by_language: Counter[str] = Counter()
        self.short_pages = ""  # pooled, since together they can tell a language

    def run(self, template: Template | None) -> None:
        pages = _pages(self.db, self.site)
        template = template or _template(self.db, self.collection, pages)
        for batch in batches(pages, BATCH_TEXTS):
            self._clean(batch, template)
        if pages and self.words_by_language.total() < LEAST_WORDS:
            # Near copies of one page look like a template around nothing. One of them is the site.
            del self.cleaned[pages[0].found_digest]
            self._clean(pages[:1], Template())
        self.site.language = self._language()
        self.site.shared_edges, self.site.needs_cleaning = self.shared.tobytes(), False

    def _clean(self, pages: Sequence[Any], template: Template) -> None:
        new_texts: dict[str, str] = {}
        found = texts_of(self.db, self.collection, (page.found_digest for page in pages))
        for page, text in zip(pages, found, strict=True):
            if page.found_digest not in self.cleaned:
                self.cleaned[page.found_digest] = self._page(page, text, template, new_texts)
        store_texts(self.db, self.collection, new_texts)
        self.db.execute(update(Page), [self.cleaned[p.found_digest] | {"id": p.id} for p in pages])
        self.db.commit()

    def _page(
        self, page: Any, found: str, template: Template, new_texts: dict[str, str]
    ) -> dict[str, Any]:
        text = prose.without_cookie_notices(found)
        text = without_template(text, template, self.shared_edges, self.reprints)
        digest = page.found_digest if text == found else digest_of(text)
        language = page.language
        if digest != page.digest:
            language = detect_language(text, self.collection.language)
        if digest not in (page.digest, page.found_digest):
            new_texts[digest] = text
        words, is_error = prose.count_words(text), prose.is_error_page(page.title, text)
        if not is_error:
            self.words_by_language[language] += words
            if not language and len(self.short_pages) < _POOL_CHARACTERS:
                self.short_pages += text[:300] + "\n"
        return {"digest": digest, "word_count": words, "language": language, "is_error": is_error}

    def _language(self) -> str:
        """The language of most of its words."""
        words = self.words_by_language
        if unplaced := words.pop("", 0):
            words[detect_language(self.short_pages, self.collection.language)] += unplaced
        return max(filter(None, words), key=words.__getitem__, default="")
