"""Reviewing the doubtful matches between typed headings and records."""

from typing import Annotated

from fastapi import Form, Request, Response

from app.collections.store import owned
from app.heading_list.settling import keep_local, use_record, use_records
from app.headings.matching import Fit
from app.headings.models import Heading
from app.headings.reviewing import awaiting_review
from app.headings.search import having_words
from app.http.access import Db, Here, SignedIn, collection_router
from app.http.responses import redirect, render
from app.http.templating import counted
from app.web.listing import Listing

router = collection_router("/headings")


@router.get("/review")
def review(request: Request, db: Db, here: Here, listing: Listing) -> Response:
    waiting = awaiting_review(here).where(having_words(listing.q))
    shown = listing.of_query(db, waiting, {"label": Heading.key}, "label")
    offers = db.scalars(awaiting_review(here).with_only_columns(Heading.candidates))
    fits = {candidates[0]["fit"] for candidates in offers if candidates and len(candidates) == 1}
    return render(request, "headings/review.html", shown=shown, fits=fits)


@router.post("/review/shorten")
def shorten_the_rest(request: Request, db: Db, here: Here, user: SignedIn) -> Response:
    settled = counted(use_records(db, here, [Fit.SHORTENED], user.name), "heading")
    return redirect(request, "/headings/review", f"Dropped the subdivisions of {settled}.")


@router.post("/review/variants")
def use_the_records_of_variants(request: Request, db: Db, here: Here, user: SignedIn) -> Response:
    settled = counted(use_records(db, here, [Fit.PUNCTUATION, Fit.VARIANT], user.name), "heading")
    return redirect(request, "/headings/review", f"Used the records of {settled}.")


@router.post("/review/keep")
def keep_the_rest(request: Request, db: Db, here: Here, user: SignedIn) -> Response:
    keep_local(db, here, db.scalars(awaiting_review(here)).all(), user.name)
    return redirect(request, "/headings", "They stay as local headings.")


@router.post("/{heading_id:int}/review")
def decide(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    heading_id: int,
    uri: Annotated[str, Form()] = "",
) -> Response:
    """From the heading's own page, she is sent back to it, and that leads on to the one kept."""
    heading = owned(db, here, Heading, heading_id)
    typed = heading.label
    if not uri:
        keep_local(db, here, [heading], user.name)
        return redirect(request, notice=f"“{typed}” stays as a local heading.")
    record = use_record(db, here, heading, uri, user.name)
    return redirect(request, notice=f"“{typed}” is now “{record.label}”.")
