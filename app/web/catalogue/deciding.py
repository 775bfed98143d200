"""Saving decisions. Each is answered with the site's headings as they now stand."""

from typing import Annotated, Any

from fastapi import Form, Request, Response

from app.accounts.models import User
from app.cataloguing import decisions, steps
from app.cataloguing.decisions import TYPED, Provenance
from app.cataloguing.models import Verdict
from app.sites.models import Site
from app.web.access import Db, Here, SignedIn, collection_router
from app.web.catalogue.describing import its_record
from app.web.catalogue.finding import source_of
from app.web.headings.picking import Picked
from app.web.responses import redirect, render
from app.web.sites.site import ThisSite

router = collection_router("/catalogue")


def record_of(db: Db, here: Here, site: Site, user: User) -> dict[str, Any]:
    """What `catalogue/record.html` shows."""
    decided = decisions.decisions_of(db, here, site)
    step = steps.last_step(db, here, user.name)
    return {
        "site": site,
        "decided": decided,
        "step": step,
        "its_record": its_record(db, here, site),
    }


def _saved(request: Request, db: Db, here: Here, site: Site, user: User) -> Response:
    db.commit()
    response = render(request, "catalogue/record.html", **record_of(db, here, site, user))
    source_of(db, here, patience=0)  # sets the learning going while she reads on
    return response


@router.post("/sites/{site_id}/decide")
def decide(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    site: ThisSite,
    heading: Picked,
    verdict: Annotated[Verdict, Form()] = Verdict.ACCEPTED,
    run: Annotated[int | None, Form(ge=1)] = None,
    confidence: Annotated[float | None, Form(ge=0, le=1)] = None,
) -> Response:
    """A suggestion's `run` and `confidence` are those that she saw, which may since have moved."""
    provenance = Provenance.suggested(run, confidence) if run else TYPED
    decisions.decide(db, here, site, heading, verdict, user.name, provenance)
    return _saved(request, db, here, site, user)


@router.post("/sites/{site_id}/move")
def move(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    site: ThisSite,
    heading: Picked,
    places: Annotated[int, Form()],
) -> Response:
    decisions.move(db, here, site, heading, places, user.name)
    return _saved(request, db, here, site, user)


@router.post("/undo")
def undo(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    step: Annotated[str, Form()],
    stay: Annotated[bool, Form()] = False,
) -> Response:
    undone = steps.undo(db, here, step, user.name)
    db.commit()
    source_of(db, here)  # a heading that is no longer rejected is to be suggested again
    is_one_site = len(undone.site_ids) == 1 and not stay
    where = f"/catalogue/sites/{undone.site_ids[0]}" if is_one_site else None
    return redirect(request, where, undone.message)
