"""How far the suggestions can be trusted, and accepting at once those that can."""

from itertools import groupby
from typing import Annotated

from fastapi import Depends, Form, Query, Request, Response

from app.cataloguing import in_bulk
from app.cataloguing.models import StepKind
from app.cataloguing.steps import batches_of
from app.http.access import Db, Here, SignedIn, collection_router, curator
from app.http.responses import redirect, render
from app.suggest import evaluation
from app.suggest.loading import rankings
from app.web.catalogue.dependencies import source_of
from app.web.listing import Listing

router = collection_router("/catalogue")

THRESHOLDS = (95, 90, 80, 70, 60, 50)


@router.get("/quality")
def show_quality(request: Request, db: Db, here: Here) -> Response:
    return render(request, "catalogue/quality.html", source=source_of(db, here), limits=evaluation)


@router.get("/bulk", dependencies=[Depends(curator)])
def preview(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    listing: Listing,
    least: Annotated[int, Query(ge=0, le=100)] = 90,
) -> Response:
    source = source_of(db, here)
    known = source.suggester
    found = []
    if known and known.is_calibrated and rankings(here):
        found = in_bulk.proposals(db, here, known, least / 100)
    sites = [list(ones) for _, ones in groupby(found, lambda one: one.site_id)]
    return render(
        request,
        "catalogue/bulk.html",
        source=source,
        least=least,
        thresholds=sorted({least, *THRESHOLDS}, reverse=True),
        found=found,
        shown=listing.of_list(sites, {"title": lambda ones: ones[0].site_title.lower()}, "title"),
        previewed=in_bulk.fingerprint(found),
        batches=batches_of(db, here, user.name, StepKind.BULK),
        limits=evaluation,
    )


@router.post("/bulk")
def accept_all(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    least: Annotated[int, Form(ge=0, le=100)],
    previewed: Annotated[str, Form()],
) -> Response:
    count = in_bulk.accept_all(db, here, least / 100, previewed, user.name)
    return redirect(request, f"/catalogue/bulk?least={least}", f"Headings accepted: {count:,}.")
