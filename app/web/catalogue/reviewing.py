"""The review queue: one site beside its suggestions, and the way to the next."""

from fastapi import Request, Response

from app.cataloguing import team
from app.cataloguing.browsing import site_after, standing
from app.cataloguing.decisions import decisions_of
from app.cataloguing.queue import ORDER_NAMES, pass_over, waiting_sites
from app.cataloguing.reviewing import advice_for, first_pages
from app.http.access import Db, Here, SignedIn, collection_router
from app.http.responses import redirect, render, set_cookie
from app.runs.store import current_run
from app.sites.timeline import account
from app.suggest.loading import rankings
from app.suggest.state import site_ids
from app.web.catalogue.deciding import record_of
from app.web.catalogue.dependencies import ORDER_COOKIE, QueueOrder, source_of
from app.web.sites.site import ThisSite

router = collection_router("/catalogue")

SOON_RANKED = 1_000  # sites
A_YEAR = 365 * 24 * 3600


@router.get("")
def first_in_queue(
    request: Request, db: Db, here: Here, user: SignedIn, order: QueueOrder
) -> Response:
    source = source_of(db, here)
    # A small collection is soon ranked, and her first site should be the queue's first.
    is_soon_ranked = source.job and not rankings(here) and len(site_ids(db, here)) <= SOON_RANKED
    if not (source.is_coming or is_soon_ranked) and (waiting := waiting_sites(db, here, order)):
        first = team.first_for(db, here, waiting, user) or waiting[0]
        response = redirect(request, f"/catalogue/sites/{first}")
    else:
        response = render(
            request, "catalogue/idle.html", source=source, standing=standing(db, here)
        )
    set_cookie(request, response, ORDER_COOKIE, order, A_YEAR)
    return response


@router.get("/sites/{site_id}")
def review(
    request: Request, db: Db, here: Here, user: SignedIn, site: ThisSite, order: QueueOrder
) -> Response:
    source, run = source_of(db, here), current_run(db, here)
    return render(
        request,
        "catalogue/review.html",
        source=source,
        run=run,
        advice=advice_for(db, source.suggester, run, site),
        opening=first_pages(db, here, site, 2),
        account=account(db, site),
        standing=standing(db, here),
        order=order,
        orders=ORDER_NAMES,
        **record_of(db, here, site, user),
    )


@router.post("/sites/{site_id}/next")
def next_site(
    request: Request, db: Db, here: Here, user: SignedIn, site: ThisSite, order: QueueOrder
) -> Response:
    waiting = waiting_sites(db, here, order)
    held, notice = team.held_by_others(db, here, user), ""
    if site.id in waiting and site.id not in held:
        pass_over(db, here, site)
        why = "That site has headings to check" if decisions_of(db, here, site) else "Skipped"
        notice = f"{why}. It will come up again at the end."
    for site_id in waiting:
        if site_id != site.id and site_id not in held and team.hold(db, here, site_id, user):
            return redirect(request, f"/catalogue/sites/{site_id}", notice)
    if not waiting:
        return redirect(request, "/catalogue")
    is_shared = any(site_id in held for site_id in waiting)
    notice = (
        "Colleagues are working on the remaining sites."
        if is_shared
        else "No other site is waiting."
    )
    return redirect(request, f"/catalogue/sites/{site.id}", notice)


@router.get("/sites/{site_id}/next")
def next_to_read(request: Request, db: Db, here: Here, site: ThisSite) -> Response:
    """A reader has no queue to work down, so she goes through the catalogue from A to Z."""
    return redirect(request, f"/catalogue/sites/{site_after(db, here, site)}")


@router.post("/sites/{site_id}/hold")
def hold(db: Db, here: Here, user: SignedIn, site: ThisSite) -> dict[str, bool]:
    return {"held": team.hold(db, here, site.id, user)}
