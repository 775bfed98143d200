"""The list of a collection's headings, and what is done to many of them at once."""

from typing import Annotated, Literal

from fastapi import Depends, Form, Query, Request, Response
from pydantic import Field
from sqlalchemy import select

from app.db import LARGEST_ID
from app.heading_list.removing import remove_headings
from app.heading_list.rows import dependants
from app.headings.jobs import IMPORT, UPDATE_FROM
from app.headings.models import Heading
from app.headings.readers.fields import LISTED_COLUMNS, as_row
from app.headings.reviewing import count_awaiting_review
from app.headings.search import having_words
from app.headings.store import all_headings, count_headings
from app.http.access import Db, Here, SignedIn, collection_router, curator
from app.http.responses import download_csv, redirect, render, show_job
from app.http.templating import counted
from app.jobs.queue import active_jobs, add_job, start
from app.pairs.jobs import FIND_WORDS
from app.pairs.listing import leading_words
from app.pairs.upkeep import backlog
from app.web.listing import Listing
from app.web.words.preparing import Prepared

router = collection_router("/headings")

Ids = list[Annotated[int, Field(ge=1, le=LARGEST_ID)]]

FILTERS = {
    "records": Heading.uri.is_not(None),
    "local": Heading.uri.is_(None),
    "deprecated": Heading.deprecated,
}
ORDERS = {"label": Heading.key, "vocabulary": Heading.vocabulary, "added": Heading.id}


@router.get("")
def index(
    request: Request, db: Db, here: Here, prepared: Prepared, listing: Listing, show: str = ""
) -> Response:
    wanted = having_words(listing.q)
    query = select(Heading).where(Heading.collection_id == here.id, wanted)
    if show in FILTERS:
        query = query.where(FILTERS[show])
    shown, corpus = listing.of_query(db, query, ORDERS, "label"), prepared.corpus
    ids = [heading.id for heading in shown.rows]
    return render(
        request,
        "headings/index.html",
        shown=shown,
        prepared=prepared,
        words=leading_words(db, here, corpus, ids) if corpus and corpus.digests else {},
        finding=backlog(db, here, FIND_WORDS) if corpus and ids else None,
        show=show,
        total=count_headings(db, here),
        doubtful=count_awaiting_review(db, here),
        jobs=[job for job in active_jobs(db, here) if job.kind in (IMPORT, *UPDATE_FROM.values())],
    )


@router.get("/download.csv")
def download(db: Db, here: Here) -> Response:
    rows = (as_row(heading.as_record()) for heading in all_headings(db, here))
    return download_csv(f"{here.slug}-headings.csv", LISTED_COLUMNS, rows)


@router.get("/remove", dependencies=[Depends(curator)])
def ask_to_remove(
    request: Request,
    db: Db,
    here: Here,
    heading: Annotated[Ids | None, Query(max_length=500)] = None,
) -> Response:
    headings = all_headings(db, here, Heading.id.in_(heading or []))
    if not headings:
        return redirect(request, "/headings", "Tick the headings to remove first.")
    going = dependants(db, [one.id for one in headings])
    return render(request, "headings/remove.html", headings=headings, going=going)


@router.post("/remove")
def remove(
    request: Request, db: Db, here: Here, user: SignedIn, heading: Annotated[Ids, Form()]
) -> Response:
    removed = remove_headings(db, here, heading, user.name)
    return redirect(
        request, "/headings", f"Removed {counted(removed, 'heading')}. History can undo it."
    )


@router.post("/update")
def update(
    request: Request, db: Db, here: Here, source: Annotated[Literal["authority", "loc"], Form()]
) -> Response:
    kind = UPDATE_FROM[source]
    title = "Update headings from " + ("id.loc.gov" if source == "loc" else "the authority file")
    running = active_jobs(db, here, kind)
    job = running[0] if running else start(db, add_job(db, here, kind, title, {}, "/headings"))
    return show_job(request, job)
