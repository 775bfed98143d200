"""The list of sites, and what can be done to several at once."""

from collections import Counter
from typing import Annotated, Literal

from fastapi import Depends, Form, Query, Request, Response
from sqlalchemy import func, select

from app.collections.store import owned
from app.errors import InputError
from app.http.access import Db, Here, collection_router, curator
from app.http.responses import download_csv, redirect, render
from app.http.templating import counted
from app.jobs.queue import active_jobs
from app.sites import editing
from app.sites.captures import said
from app.sites.cleaning.language import NAMES
from app.sites.crawling.planning import count_choices
from app.sites.jobs import CRAWL, IMPORT
from app.sites.listing import by_use, described, funnel, search_sites
from app.sites.models import Site
from app.web.listing import Listing

router = collection_router()

CHOICES = {"include": True, "leave-out": False, "rules": None}
Choice = Annotated[Literal["include", "leave-out", "rules"], Form()]

_ORDERS = {
    "title": func.lower(Site.title),
    "pages": Site.page_count,
    "words": Site.word_count,
    "language": Site.language,
    "state": Site.verdict,
}
_COLUMNS = ["site", "title", "url", "pages", "words", "language", "included", "reason"]
_COLUMNS += ["in_scope", "first_capture", "last_capture", "lapsed"]


def _ticked(db: Db, here: Here, site: Annotated[list[int] | None, Form()] = None) -> list[Site]:
    if not site:
        raise InputError("Tick at least one site first.")
    return [owned(db, here, Site, site_id) for site_id in dict.fromkeys(site)]


Ticked = Annotated[list[Site], Depends(_ticked)]


@router.get("/sites")
def index(request: Request, db: Db, here: Here, listing: Listing, show: str = "") -> Response:
    totals = select(func.sum(Site.page_count), func.sum(Site.word_count))
    return render(
        request,
        "sites/index.html",
        shown=listing.of_query(db, search_sites(here, listing.q, show), _ORDERS, "title"),
        show=show,
        steps=funnel(db, here),
        totals=db.execute(totals.where(Site.collection_id == here.id, Site.included)).one(),
        crawlable=count_choices(db, here),
        jobs=[job for job in active_jobs(db, here) if job.kind in (IMPORT, CRAWL)],
        languages=NAMES,
        said=said,
    )


@router.get("/sites.csv")
def table(db: Db, here: Here, listing: Listing, show: str = "") -> Response:
    sites = map(described, db.scalars(search_sites(here, listing.q, show).order_by(Site.id)))
    rows = ([site[column] for column in _COLUMNS] for site in sites)
    return download_csv(f"{here.slug}-sites.csv", _COLUMNS, rows)


@router.post("/sites/choose")
def choose(request: Request, db: Db, here: Here, sites: Ticked, choice: Choice) -> Response:
    editing.choose_sites(db, here, sites, CHOICES[choice])
    outcomes = by_use(Counter(site.verdict for site in sites))
    notice = ", ".join(f"{counted(count, 'site')} {use}" for use, count in outcomes.items())
    return redirect(request, notice=f"{notice}.")


@router.post("/sites/delete")
def delete(request: Request, db: Db, here: Here, sites: Ticked) -> Response:
    editing.delete_sites(db, here, sites)
    return redirect(request, "/sites", f"Deleted {counted(len(sites), 'site')}.")


@router.post("/sites/to-merge")
def to_merge(request: Request, sites: Ticked) -> Response:
    return redirect(request, "/sites/merge?" + "&".join(f"site={site.id}" for site in sites))


@router.get("/sites/merge", dependencies=[Depends(curator)])
def merging(
    request: Request, db: Db, here: Here, listing: Listing, site: Annotated[list[int], Query()]
) -> Response:
    sites = [owned(db, here, Site, site_id) for site_id in dict.fromkeys(site)]
    others = search_sites(here, listing.q).where(Site.id.not_in(site))
    shown = listing.of_query(db, others, _ORDERS, "title")
    return render(request, "sites/merge.html", sites=sites, shown=shown)


@router.post("/sites/merge")
def merge(
    request: Request, db: Db, here: Here, sites: Ticked, keep: Annotated[int, Form()]
) -> Response:
    kept = owned(db, here, Site, keep)
    editing.merge_sites(db, here, kept, sites)
    return redirect(request, f"/sites/{kept.id}", "The sites were merged.")
