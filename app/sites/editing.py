"""The librarian's own decisions about sites and pages. Imports leave them standing."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import change_collection, touch
from app.db import LARGEST_ID
from app.errors import InputError, NotFoundError
from app.jobs.progress import Progress
from app.sites.cleaning.prose import one_line
from app.sites.cleaning.sites import clean_sites
from app.sites.merging import absorb
from app.sites.models import Page, Site
from app.sites.storing import LONGEST_DESCRIPTION
from app.sites.turns import our_turn
from app.sites.verdicts import judge, judge_all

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
    with our_turn(db, collection):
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
    with our_turn(db, collection):
        change_collection(db, collection, name, description, language)
        judge_all(db, collection)


def find_page(db: Session, site: Site, page_id: int) -> Page:
    page = db.get(Page, page_id) if 0 < page_id <= LARGEST_ID else None
    if page is None or page.site_id != site.id:
        raise NotFoundError(f"“{site.title}” has no page {page_id}.")
    return page


def choose_page(db: Session, collection: Collection, page: Page, choice: bool | None) -> None:
    with our_turn(db, collection):
        page.choice = choice
        judge(db, collection, [db.get_one(Site, page.site_id)])


def merge_sites(db: Session, collection: Collection, site: Site, others: Sequence[Site]) -> None:
    """`site` stays, with the pages and decisions of the others."""
    others = [other for other in dict.fromkeys(others) if other is not site]
    if not others:
        raise InputError("Choose at least two sites to merge.", field="other")
    with our_turn(db, collection):
        for other in others:
            absorb(db, collection, site, other)
            db.commit()
        clean_sites(db, collection, Progress())


def delete_sites(db: Session, collection: Collection, sites: Sequence[Site]) -> None:
    """Their pages and decisions go too. Finished runs and studies keep what they froze."""
    with our_turn(db, collection):
        for site in sites:
            if site.included:
                touch(db, collection, "sites")
            db.delete(site)
            db.commit()
        clean_sites(db, collection, Progress())
