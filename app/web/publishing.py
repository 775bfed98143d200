"""Choosing what the public site shows, looking at it, and downloading it."""

import mimetypes
from typing import Annotated

from fastapi import Form, Request, Response
from sqlalchemy import func, select

from app.collections.store import owned
from app.http.access import Db, Here, collection_router
from app.http.edits import Edited
from app.http.reports import zip_file
from app.http.responses import redirect, render
from app.http.security import HEADERS
from app.jobs.models import Job
from app.metadata.defaults import wayback_of
from app.publishing.choices import choices_of, choose, may_be_shown, withheld_ids, withhold
from app.publishing.jobs import PREVIEW, start_preview
from app.publishing.models import Withheld
from app.publishing.publishing import preview_of, previewed_file
from app.sites.listing import mentioning
from app.sites.models import Site
from app.web.listing import Listing

router = collection_router("/publish")

# The preview has our origin, so it keeps our policy. Pagefind's search is WebAssembly.
PREVIEW_POLICY = HEADERS["Content-Security-Policy"] + "; script-src 'self' 'wasm-unsafe-eval'"

Typed = Annotated[str, Form()]


@router.get("")
def show(request: Request, db: Db, here: Here) -> Response:
    ours = select(Job).filter_by(collection_id=here.id, kind=PREVIEW)
    return render(
        request,
        "publishing/publish.html",
        choices=choices_of(db, here),
        job=db.scalar(ours.order_by(Job.id.desc()).limit(1)),
        preview=preview_of(db, here),
        sites=db.scalar(select(func.count(Site.id)).where(may_be_shown(here))),
        withheld=len(withheld_ids(db, here)),
        wayback=wayback_of(db, here),
    )


@router.post("")
def make_preview(
    request: Request,
    db: Db,
    here: Here,
    edit: Edited,
    title: Typed = "",
    introduction: Typed = "",
    institution: Typed = "",
    sites: Typed = "all",
    topics: Typed = "all",
    text: Typed = "none",
    unchecked: Typed = "",
) -> Response:
    wording = {"title": title, "introduction": introduction, "institution": institution}
    shown = {"sites": sites, "topics": topics, "text": text, "unchecked": unchecked}
    typed = {name: words.strip() for name, words in wording.items()} | shown
    before = choices_of(db, here)
    stored = before.model_dump() | {"unchecked": "true" if before.unchecked else ""}
    chosen = edit.merged(typed, stored)
    choose(db, here, chosen | {"unchecked": bool(chosen["unchecked"])})
    start_preview(db, here)
    return redirect(request, "/publish", "Your choices are saved.")


@router.get("/sites")
def list_sites(request: Request, db: Db, here: Here, listing: Listing, show: str = "") -> Response:
    query = select(Site.id, Site.title, Site.url, Withheld.site_id.label("is_withheld"))
    query = query.outerjoin(Withheld).where(may_be_shown(here), mentioning(listing.q))
    if show == "withheld":
        query = query.where(Withheld.site_id.is_not(None))
    shown = listing.of_query(db, query, {"title": func.lower(Site.title)}, "title")
    return render(request, "publishing/sites.html", shown=shown, show=show)


@router.post("/sites/{site_id}")
def show_or_withhold(
    request: Request, db: Db, here: Here, site_id: int, withheld: Annotated[bool, Form()]
) -> Response:
    site = owned(db, here, Site, site_id)
    withhold(db, site, withheld)
    done = "kept off" if withheld else "allowed on"
    return redirect(request, notice=f"“{site.title}” is {done} the next public site that you make.")


@router.get("/preview/{rest:path}")
def preview(here: Here, rest: str) -> Response:
    name = rest or "index.html"
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    headers = {"Content-Security-Policy": PREVIEW_POLICY, "Cache-Control": "no-store"}
    return Response(previewed_file(here, name), media_type=kind, headers=headers)


@router.get("/zip")
def download_site(db: Db, here: Here) -> Response:
    return zip_file(db, here)
