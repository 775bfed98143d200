"""Which pages and sites are modelled, and the reason for each that is not."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.batching import batches
from app.collections.models import Collection
from app.collections.store import touch
from app.sites.cleaning.language import language_name
from app.sites.cleaning.prose import LEAST_WORDS
from app.sites.models import Kind, Page, Site, Verdict
from app.sites.texts import digest_of

_BATCH_SITES = 40
_FACTS = (
    *(Page.id, Page.site_id, Page.digest, Page.word_count, Page.language, Page.is_error),
    *(Page.choice, Page.included, Page.reason),
)


def follows_seeds(db: Session, collection: Collection) -> bool:
    """Whether a seed list describes the collection's archives, so other hosts are third parties."""
    archived = select(Page.id).where(Page.site_id == Site.id, Page.by_address).exists()
    seeds = select(Site.id).filter_by(collection_id=collection.id, kind=Kind.SEED).where(archived)
    return db.scalar(seeds.limit(1)) is not None


def judge_all(db: Session, collection: Collection) -> None:
    """Needed when the collection's language changes. Reads no text."""
    judge(db, collection, db.scalars(select(Site).filter_by(collection_id=collection.id)).all())


def judge(db: Session, collection: Collection, sites: Sequence[Site]) -> None:
    seeded = any(site.kind == Kind.HOST for site in sites) and follows_seeds(db, collection)
    for batch in batches(sites, _BATCH_SITES):
        pages = defaultdict(list)
        theirs = select(*_FACTS).where(Page.site_id.in_([site.id for site in batch]))
        for page in db.execute(theirs.order_by(Page.id)):
            pages[page.site_id].append(page)
        changes: list[dict[str, Any]] = []
        before = [site.modelled_digest for site in batch]
        for site in batch:
            kept = _judge_pages(collection, site, pages[site.id], changes)
            site.page_count, site.word_count = len(kept), sum(page.word_count for page in kept)
            site.verdict, site.reason = _verdict(collection, site, bool(pages[site.id]), seeded)
            site.included = site.verdict == Verdict.INCLUDED
            modelled = " ".join(page.digest for page in kept)
            site.modelled_digest = digest_of(modelled) if site.included else ""
        if changes:
            db.execute(update(Page), changes)
        if before != [site.modelled_digest for site in batch]:
            touch(db, collection, "sites")
        db.commit()


def _judge_pages(
    collection: Collection, site: Site, pages: Sequence[Any], changes: list[dict[str, Any]]
) -> list[Any]:
    """The pages that are kept. Those whose standing is new are added to `changes`."""
    languages = {"", collection.language, site.language}
    kept, digests = [], set[str]()
    for page in pages:
        reason = _page_reason(page, languages, digests)
        if not reason:
            kept.append(page)
            digests.add(page.digest)
        if (page.included, page.reason) != (not reason, reason):
            changes.append({"id": page.id, "included": not reason, "reason": reason})
    return kept


def _page_reason(page: Any, languages: set[str], digests: set[str]) -> str:
    if not page.word_count:
        return "It has no text of its own."
    if page.choice is not None:
        digests.add(page.digest)  # A copy must not take the place of a page that was left out.
        return "" if page.choice else "Left out by a curator."
    if page.is_error:
        return "It is an error page."
    if page.digest in digests:
        return "It has the same text as another page."
    if page.language not in languages:
        return f"It is in {language_name(page.language)}."
    return ""


def _verdict(collection: Collection, site: Site, has_pages: bool, seeded: bool) -> tuple[str, str]:
    if not has_pages:
        problem = site.crawl_problem and f"It could not be crawled. {site.crawl_problem}"
        return Verdict.NO_PAGES, problem or "It has no pages yet."
    if site.choice is False:
        return Verdict.BY_CHOICE, "Left out by a curator."
    if site.choice and site.word_count:
        return Verdict.INCLUDED, ""
    if seeded and site.kind == Kind.HOST and not site.choice:
        return Verdict.THIRD_PARTY, "It is a third-party host, which no seed covers."
    if site.word_count and site.language not in ("", collection.language):
        ours = language_name(collection.language)
        return Verdict.LANGUAGE, f"It is in {language_name(site.language)}, not {ours}."
    if site.word_count < LEAST_WORDS:
        words = f"{site.word_count} of the {LEAST_WORDS} words needed"
        return Verdict.TOO_LITTLE, f"It has too little text: {words}."
    return Verdict.INCLUDED, ""
