"""A site's captures: the list of them, and her say in which describe it."""

from typing import Annotated

from fastapi import Form, Request, Response

from app.http.access import Db, Here, collection_router
from app.http.edits import Edited
from app.http.responses import download_csv, redirect, render
from app.sites import editing
from app.sites.captures import said
from app.sites.timeline import captures_of, timeline
from app.web.listing import Listing
from app.web.sites.index import CHOICES, Choice
from app.web.sites.site import ThisSite

router = collection_router("/sites/{site_id:int}")

Day = Annotated[str, Form(pattern=r"^\d{4,8}$")]

_ORDERS = {
    "date": lambda capture: capture.date,
    "url": lambda capture: capture.url,
    "words": lambda capture: capture.words,
    "used": lambda capture: capture.reason,
}
_COLUMNS = ["url", "date", "words", "used", "reason"]


@router.get("/captures")
def index(request: Request, db: Db, site: ThisSite, listing: Listing, year: str = "") -> Response:
    wanted = listing.q.casefold()
    captures = [
        capture
        for capture in captures_of(db, site)
        if capture.date.startswith(year) and wanted in capture.url.casefold()
    ]
    shown = listing.of_list(captures, _ORDERS, "date")
    return render(request, "sites/captures.html", site=site, shown=shown, year=year, said=said)


@router.get("/captures.csv")
def table(db: Db, site: ThisSite) -> Response:
    captures = (capture.described() for capture in captures_of(db, site))
    rows = ([capture[column] for column in _COLUMNS] for capture in captures)
    return download_csv(f"site-{site.id}-captures.csv", _COLUMNS, rows)


@router.post("/captures")
def choose(
    request: Request, db: Db, here: Here, site: ThisSite, first: Day, last: Day, choice: Choice
) -> Response:
    editing.choose_captures(db, here, site, (first, last), CHOICES[choice])
    return redirect(request, f"/sites/{site.id}", "Saved.")


@router.post("/years")
def pick_years(
    request: Request,
    db: Db,
    here: Here,
    site: ThisSite,
    edit: Edited,
    year: Annotated[list[str] | None, Form()] = None,
    every: Annotated[bool, Form()] = False,
) -> Response:
    offered = [one.year for one in timeline(db, site)]
    typed = {"year": offered if every else year or []}
    picked = edit.merged(typed, {"year": site.years or offered})["year"]
    editing.pick_years(db, here, site, None if every else picked)
    span = "the ticked years" if site.years else "all years"
    return redirect(request, f"/sites/{site.id}", f"The captures of {span} are used.")
