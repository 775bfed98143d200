"""The librarian's own decisions about sites and pages. Imports leave them standing."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import change_collection, touch
from app.db import LARGEST_ID
from app.errors import InputError, NotFoundError
from app.jobs.progress import Progress
from app.sites.captures import dates_of, in_years
from app.sites.cleaning.prose import one_line
from app.sites.cleaning.sites import clean_sites
from app.sites.inclusion import judge, judge_all
from app.sites.merging import absorb
from app.sites.models import Page, Site
from app.sites.storing import LONGEST_DESCRIPTION
from app.sites.write_lock import write_lock

LONGEST_TITLE = 1000


def rename_site(site: Site, title: str, description: str) -> None:
    """The key stays, so that later imports and scripts still find the site."""
    if not one_line(title) or len(title) > LONGEST_TITLE:
        raise InputError(f"Give a title of 1 to {LONGEST_TITLE:,} characters.", field="title")
    if len(description) > LONGEST_DESCRIPTION:
        raise InputError(f"Keep this to {LONGEST_DESCRIPTION:,} characters.", field="description")
    site.title, site.description = one_line(title), one_line(description, LONGEST_DESCRIPTION)
    site.renamed = True


def choose_sites(
    db: Session, collection: Collection, sites: Sequence[Site], choice: bool | None
) -> None:
    """Puts sites in or leaves them out, whatever the rules say. None goes back to the rules."""
    with write_lock(db, collection):
        for site in sites:
            site.choice = choice
        judge(db, collection, sites)


def change_settings(
    db: Session, collection: Collection, name: str, description: str, language: str
) -> None:
    """The collection's language decides which sites are modelled, so no import may be under way."""
    if language == collection.language:
        change_collection(db, collection, name, description, language)
        return
    with write_lock(db, collection):
        change_collection(db, collection, name, description, language)
        judge_all(db, collection)


def find_page(db: Session, site: Site, page_id: int) -> Page:
    page = db.get(Page, page_id) if 0 < page_id <= LARGEST_ID else None
    if page is None or page.site_id != site.id:
        raise NotFoundError(f"“{site.title}” has no page {page_id}.")
    return page


def choose_page(db: Session, collection: Collection, page: Page, choice: bool | None) -> None:
    with write_lock(db, collection):
        site = db.get_one(Site, page.site_id)
        if choice and not in_years(site.years, dates_of(db, [site.id])[page.id]):
            raise InputError("This page is not from the years that were picked. Tick its year.")
        own = True if choice and page.lapse else None if choice is not False else page.own
        site.needs_cleaning |= own != page.own
        page.own, page.choice = own, choice
        judge(db, collection, [site])
        if site.needs_cleaning:
            clean_sites(db, collection, Progress())


def pick_years(
    db: Session, collection: Collection, site: Site, years: Sequence[str] | None
) -> None:
    """Describes a site from these years alone, or with None from all its life."""
    if years is not None and not years:
        raise InputError("Tick at least one year.")
    with write_lock(db, collection):
        held = {date[:4] for dates in dates_of(db, [site.id]).values() for date in dates if date}
        if strange := sorted(set(years or ()) - held):
            raise InputError(f"The site has no capture from {strange[0][:20]}.")
        site.years, site.needs_cleaning = sorted(set(years or ())), True
        clean_sites(db, collection, Progress())


def choose_captures(
    db: Session, collection: Collection, site: Site, days: tuple[str, str], own: bool | None
) -> None:
    """Her word on whether what was captured from one day to another is the site's own.

    None goes back to the rules. A text that was also captured on other days is never disowned.
    """
    with write_lock(db, collection):
        dates = dates_of(db, [site.id])
        pages = db.scalars(select(Page).filter_by(site_id=site.id)).all()
        inside = {
            page: [days[0] <= date[:8] <= days[1] for date in dates[page.id]] for page in pages
        }
        chosen = [page for page in pages if any(inside[page])]
        if own is False:
            chosen = [page for page in chosen if all(inside[page])]
        if not chosen:
            raise InputError("No text was captured on those days alone. Pick years instead.")
        for page in chosen:
            page.own = None if own and not page.lapse else own
        site.needs_cleaning = True
        clean_sites(db, collection, Progress())


def merge_sites(db: Session, collection: Collection, site: Site, others: Sequence[Site]) -> None:
    """`site` stays, with the pages and decisions of the others."""
    others = [other for other in dict.fromkeys(others) if other is not site]
    if not others:
        raise InputError("Choose at least two sites to merge.", field="other")
    with write_lock(db, collection):
        for other in others:
            absorb(db, collection, site, other)
            db.commit()
        clean_sites(db, collection, Progress())


def delete_sites(db: Session, collection: Collection, sites: Sequence[Site]) -> None:
    """Their pages and decisions go too. Finished runs and studies keep what they froze."""
    with write_lock(db, collection):
        for site in sites:
            if site.in_scope:
                touch(db, collection, "sites")
            db.delete(site)
            db.commit()
        clean_sites(db, collection, Progress())
