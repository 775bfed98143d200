"""One site, and one of its pages."""

from typing import Annotated

from fastapi import Depends, Form, Request, Response
from sqlalchemy import select

from app.collections.store import owned
from app.http.access import Db, Here, collection_router
from app.http.edits import Edited
from app.http.responses import redirect, render
from app.sites import editing
from app.sites.captures import said
from app.sites.cleaning.language import NAMES
from app.sites.inclusion import LATER_VERSION
from app.sites.listing import removed_text
from app.sites.models import Alias, Page, PageCapture, Site
from app.sites.texts import texts_of
from app.sites.timeline import account_of, timeline
from app.web.listing import Listing
from app.web.sites.index import CHOICES, Choice

router = collection_router("/sites/{site_id:int}")

PAGES_AT_ONCE = 15


def _site(db: Db, here: Here, site_id: int) -> Site:
    return owned(db, here, Site, site_id)


ThisSite = Annotated[Site, Depends(_site)]


@router.get("")
def show(request: Request, db: Db, here: Here, site: ThisSite, listing: Listing) -> Response:
    named = (Page.title + " " + Page.url).icontains(listing.q, autoescape=True)
    # Versions that only repeat a later one are in the list of captures.
    listed = select(Page.id).where(Page.site_id == site.id, Page.reason != LATER_VERSION, named)
    ids = db.scalars(listed).all()
    shown = listing.of_list(ids, {"order": int}, "order", PAGES_AT_ONCE)
    pages = db.scalars(select(Page).where(Page.id.in_(shown.rows)).order_by(Page.id)).all()
    # A page has no modelled text until its import has cleaned it.
    texts = texts_of(db, here, (page.digest or page.found_digest for page in pages))
    years = timeline(db, site)
    return render(
        request,
        "sites/site.html",
        site=site,
        shown=shown,
        years=years,
        said=said,
        account=account_of(site, years),
        first=(shown.page - 1) * PAGES_AT_ONCE,
        pages=list(zip(pages, texts, strict=True)),
        aliases=db.scalars(select(Alias).filter_by(site_id=site.id).order_by(Alias.id)).all(),
        languages=NAMES,
    )


@router.post("")
def rename(
    request: Request,
    site: ThisSite,
    edit: Edited,
    title: Annotated[str, Form()] = "",
    description: Annotated[str, Form()] = "",
) -> Response:
    stored = {"title": site.title, "description": site.description}
    editing.rename_site(site, **edit.merged({"title": title, "description": description}, stored))
    return redirect(request, f"/sites/{site.id}", "Saved.")


@router.get("/pages/{page_id:int}")
def show_page(request: Request, db: Db, here: Here, site: ThisSite, page_id: int) -> Response:
    page = editing.find_page(db, site, page_id)
    found, text = texts_of(db, here, [page.found_digest, page.digest or page.found_digest])
    dates = select(PageCapture.date).filter_by(page_id=page.id).order_by(PageCapture.date)
    return render(
        request,
        "sites/page.html",
        site=site,
        page=page,
        text=text,
        days=dict.fromkeys(said(date) for date in db.scalars(dates) if date),
        removed=removed_text(found, text),
        languages=NAMES,
    )


@router.post("/pages/{page_id:int}")
def choose_page(
    request: Request, db: Db, here: Here, site: ThisSite, page_id: int, choice: Choice
) -> Response:
    page = editing.find_page(db, site, page_id)
    editing.choose_page(db, here, page, CHOICES[choice])
    return redirect(request, notice=f"The page is {'included' if page.included else 'left out'}.")
