"""Reviewing the doubtful matches between typed headings and records."""

from typing import Annotated

from fastapi import Form, Request, Response

from app.collections.store import owned
from app.headings.models import Heading
from app.headings.reviewing import (
    awaiting_review,
    keep_all_local,
    keep_local,
    use_main_headings,
    use_record,
)
from app.headings.search import having_words
from app.web.access import Db, Here, collection_router
from app.web.listing import Listing
from app.web.responses import redirect, render
from app.web.templating import counted

router = collection_router("/headings")


@router.get("/review")
def review(request: Request, db: Db, here: Here, listing: Listing) -> Response:
    waiting = awaiting_review(here).where(having_words(listing.q))
    shown = listing.of_query(db, waiting, {"label": Heading.key}, "label")
    return render(request, "headings/review.html", shown=shown)


@router.post("/review/shorten")
def shorten_the_rest(request: Request, db: Db, here: Here) -> Response:
    settled = counted(use_main_headings(db, here), "heading")
    return redirect(request, "/headings/review", f"Dropped the subdivisions of {settled}.")


@router.post("/review/keep")
def keep_the_rest(request: Request, db: Db, here: Here) -> Response:
    keep_all_local(db, here)
    return redirect(request, "/headings", "They stay as local headings.")


@router.post("/{heading_id:int}/review")
def decide(
    request: Request, db: Db, here: Here, heading_id: int, uri: Annotated[str, Form()] = ""
) -> Response:
    heading = owned(db, here, Heading, heading_id)
    typed = heading.label
    if not uri:
        keep_local(heading)
        return redirect(request, notice=f"“{typed}” stays as a local heading.")
    record = use_record(db, here, heading, uri)
    return redirect(request, notice=f"“{typed}” is now “{record.label}”.")
