"""The catalogue by site and by heading, and the parts that those nouns' own pages show."""

from fastapi import Request, Response
from sqlalchemy import func

from app.cataloguing import browsing
from app.cataloguing.subject_tables import UNCHECKED
from app.collections.store import owned
from app.headings.models import Heading
from app.http.access import Db, Here, collection_router
from app.http.responses import download_csv, render
from app.sites.models import Site
from app.web.catalogue.dependencies import source_of
from app.web.catalogue.describing import its_record
from app.web.listing import Listing
from app.web.sites.site import ThisSite

router = collection_router()

IN_FRAGMENT = 8


@router.get("/catalogue/sites")
def by_site(
    request: Request, db: Db, here: Here, listing: Listing, show: str = "", heading: int = 0
) -> Response:
    chosen = owned(db, here, Heading, heading) if heading else None
    query = browsing.sites_query(here, listing.q, show, heading)
    shown = listing.of_query(db, query, {"title": func.lower(Site.title)}, "title")
    return render(
        request,
        "catalogue/sites.html",
        shown=shown,
        subjects=browsing.accepted_headings(db, here, [site.id for site in shown.rows]),
        heading=chosen,
        show=show,
        choices=browsing.SITES_SHOWN,
    )


@router.get("/catalogue/sites.csv")
def sites_table(db: Db, here: Here, q: str = "", show: str = "", heading: int = 0) -> Response:
    chosen = owned(db, here, Heading, heading).id if heading else None
    sites = db.execute(browsing.sites_query(here, q, show, chosen).order_by(Site.id))
    subjects = browsing.accepted_headings(db, here)
    rows = (
        (site.key, site.title, one.label, UNCHECKED if one.is_unchecked else "")
        for site in sites
        for one in subjects[site.id] or [browsing.Accepted(0, "", False)]
    )
    columns = ("site", "title", "heading", "decision")
    return download_csv(f"{here.slug}-catalogue.csv", columns, rows)


@router.get("/catalogue/headings")
def by_heading(request: Request, db: Db, here: Here, listing: Listing, show: str = "") -> Response:
    query = browsing.headings_query(here, listing.q, show)
    orders = {"label": Heading.key, "sites": query.selected_columns.sites}
    return render(
        request,
        "catalogue/headings.html",
        shown=listing.of_query(db, query, orders, "-sites"),
        standing=browsing.standing(db, here),
        show=show,
        choices=browsing.HEADINGS_SHOWN,
    )


@router.get("/catalogue/headings.csv")
def headings_table(db: Db, here: Here, q: str = "", show: str = "") -> Response:
    headings = db.execute(browsing.headings_query(here, q, show).order_by(Heading.key))
    rows = ((one.label, one.uri, one.sites) for one in headings)
    return download_csv(f"{here.slug}-headings-used.csv", ("heading", "uri", "sites"), rows)


@router.get("/fragments/site/{site_id}/subjects")
def of_site(request: Request, db: Db, here: Here, site: ThisSite) -> Response:
    accepted = browsing.accepted_headings(db, here, [site.id])[site.id]
    suggestions = None if accepted else source_of(db, here).suggester
    return render(
        request,
        "catalogue/of_site.html",
        site=site,
        accepted=accepted,
        its_record=its_record(db, here, site),
        suggested=suggestions.of_site(site.id, browsing.FIRST_SUGGESTIONS) if suggestions else [],
    )


@router.get("/fragments/heading/{heading_id}/sites")
def of_heading(request: Request, db: Db, here: Here, listing: Listing, heading_id: int) -> Response:
    heading = owned(db, here, Heading, heading_id)
    query = browsing.sites_query(here, heading_id=heading.id)
    return render(
        request,
        "catalogue/of_heading.html",
        heading=heading,
        shown=listing.of_query(db, query, {"title": func.lower(Site.title)}, "title"),
        likely=browsing.likely_sites(db, here, heading, IN_FRAGMENT),
        most=IN_FRAGMENT,
    )
