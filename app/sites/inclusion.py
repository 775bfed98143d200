"""Which pages and sites are modelled, and the reason for each that is not."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.batching import batches
from app.collections.models import Collection
from app.collections.store import touch
from app.sites.captures import IN_ORDER, LAPSES, Dates, dates_of, in_years, is_own, said
from app.sites.cleaning.language import language_name
from app.sites.cleaning.prose import LEAST_WORDS
from app.sites.models import Inclusion, Kind, Lapse, Page, Site
from app.sites.texts import digest_of

BY_CURATOR = "Left out by a curator."
NO_TEXT = "It has no text of its own."
SAME_TEXT = "It has the same text as another page."
LATER_VERSION = "A later capture of this page has nearly the same text."
OTHER_YEARS = "It is not from the years that were picked."

_BATCH_SITES = 40
_FACTS = (
    *(Page.id, Page.site_id, Page.digest, Page.word_count, Page.language, Page.is_error),
    *(Page.choice, Page.included, Page.reason, Page.identity, Page.resembles, Page.lapse, Page.own),
)


def follows_seeds(db: Session, collection: Collection) -> bool:
    """Whether a seed list describes the collection's archives, so other hosts are third parties."""
    archived = select(Page.id).where(Page.site_id == Site.id, Page.by_address).exists()
    seeds = select(Site.id).filter_by(collection_id=collection.id, kind=Kind.SEED).where(archived)
    return db.scalar(seeds.limit(1)) is not None


def is_third_party(site: Site, seeded: bool) -> bool:
    return seeded and site.kind == Kind.HOST and not site.choice


def judge_all(db: Session, collection: Collection) -> None:
    """Needed when the collection's language changes. Reads no text."""
    judge(db, collection, db.scalars(select(Site).filter_by(collection_id=collection.id)).all())


def judge(db: Session, collection: Collection, sites: Sequence[Site]) -> None:
    seeded = any(site.kind == Kind.HOST for site in sites) and follows_seeds(db, collection)
    for batch in batches(sites, _BATCH_SITES):
        pages = defaultdict(list)
        theirs = select(*_FACTS).where(Page.site_id.in_([site.id for site in batch]))
        for page in db.execute(theirs.order_by(*IN_ORDER)):
            pages[page.site_id].append(page)
        dates = dates_of(db, list(pages))
        changes: list[dict[str, Any]] = []
        before = [site.modelled_digest for site in batch]
        for site in batch:
            own = pages[site.id]
            reasons = _page_reasons(collection, site, own, dates)
            for page in own:
                reason = reasons[page.id]
                if (page.included, page.reason) != (not reason, reason):
                    changes.append({"id": page.id, "included": not reason, "reason": reason})
            kept = sorted(page for page in own if not reasons[page.id])
            site.page_count, site.word_count = len(kept), sum(page.word_count for page in kept)
            site.verdict, site.reason = _verdict(collection, site, own, reasons, seeded)
            site.included = site.verdict == Inclusion.INCLUDED
            text = " ".join(page.digest for page in kept) + ("" if site.included else site.language)
            site.modelled_digest = digest_of(text) if site.in_scope else ""
            _date(site, own, dates)
        if changes:
            db.execute(update(Page), changes)
        if before != [site.modelled_digest for site in batch]:
            touch(db, collection, "sites")
        db.commit()


def _date(site: Site, pages: Sequence[Any], dates: Dates) -> None:
    own = {date for page in pages if is_own(page.own, page.lapse) for date in dates[page.id]} - {""}
    site.first_capture, site.last_capture = min(own, default=""), max(own, default="")
    site.capture_days = len({date[:8] for date in own})
    # A site has lapsed if nothing of its own has been captured since.
    others = (date for page in pages if not is_own(page.own, page.lapse) for date in dates[page.id])
    site.lapsed = min((date for date in others if date[:8] > site.last_capture[:8]), default="")


def _page_reasons(
    collection: Collection, site: Site, pages: Sequence[Any], dates: Dates
) -> dict[int, str]:
    """Empty for a page that is kept."""
    languages = {"", collection.language, site.language}
    reasons = {}
    met: dict[str, Any] = {}  # by their digests, and by those of the versions that they resemble
    for page in pages:
        twin = met.get(page.digest) or met.get(page.resembles)
        reason = _time_reason(site, page, dates[page.id])
        reasons[page.id] = reason or _text_reason(page, twin, languages)
        # A copy must not take the place of a page that she left out.
        if not reasons[page.id] or (page.choice is False and not reason):
            met |= dict.fromkeys(filter(None, (page.digest, page.resembles)), page)
    return reasons


def _time_reason(site: Site, page: Any, dates: Sequence[str]) -> str:
    if page.own is False:
        return BY_CURATOR
    if not is_own(page.own, page.lapse):
        since = f"From {said(dates[0])}" if dates and dates[0] else ""
        what = LAPSES[Lapse(page.lapse)]
        return f"{since} this address held {what}." if since else f"This address holds {what}."
    return "" if in_years(site.years, dates) else OTHER_YEARS


def _text_reason(page: Any, twin: Any, languages: set[str]) -> str:
    if not page.word_count:
        return NO_TEXT
    if page.choice is False:
        return BY_CURATOR
    if twin and twin.identity == page.identity and (twin.choice or not page.choice):
        return LATER_VERSION
    if page.choice:
        return ""
    if page.is_error:
        return "It is an error page."
    if twin:
        return SAME_TEXT
    if page.language not in languages:
        return f"It is in {language_name(page.language)}."
    return ""


def _verdict(
    collection: Collection, site: Site, pages: Sequence[Any], reasons: dict[int, str], seeded: bool
) -> tuple[str, str]:
    if not pages:
        problem = site.crawl_problem and f"It could not be crawled. {site.crawl_problem}"
        return Inclusion.NO_PAGES, problem or "It has no pages yet."
    if site.choice is False:
        return Inclusion.BY_CHOICE, BY_CURATOR
    if site.choice and site.word_count:
        return Inclusion.INCLUDED, ""
    if is_third_party(site, seeded):
        return Inclusion.THIRD_PARTY, "It is a third-party host, which no seed covers."
    if site.word_count < LEAST_WORDS:
        return Inclusion.TOO_LITTLE, _want_of_text(site, list(reasons.values()))
    if site.language not in ("", collection.language):
        ours = language_name(collection.language)
        return Inclusion.LANGUAGE, f"It is in {language_name(site.language)}, not {ours}."
    return Inclusion.INCLUDED, ""


def _want_of_text(site: Site, reasons: Sequence[str]) -> str:
    """Where its text was left out, that is the reason."""
    too_little = f"It has too little text: {site.word_count} of the {LEAST_WORDS} words needed."
    lost = Counter(one for one in reasons if one not in ("", NO_TEXT, SAME_TEXT, LATER_VERSION))
    if not lost:
        return too_little
    [(cause, count)] = lost.most_common(1)
    if len(reasons) == 1:
        return f"Its only page is not used. {cause}"
    lead = too_little if site.word_count else "None of its pages is used."
    return f"{lead} For {count:,} of its {len(reasons):,} pages, the reason is: {cause}"
