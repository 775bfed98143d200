"""Saving decisions. Each is answered with the site's headings as they now stand."""

from typing import Annotated, Any

from fastapi import Depends, Form, Request, Response

from app.accounts.models import User
from app.cataloguing import decisions, steps, team
from app.cataloguing.decisions import TYPED, Provenance
from app.cataloguing.models import Decision, Verdict
from app.cataloguing.subdividing import add_string
from app.collections.store import owned
from app.errors import InputError
from app.headings.models import Heading
from app.http.access import Db, Here, SignedIn, collection_router
from app.http.responses import redirect, render
from app.sites.models import Site
from app.subjects.checking import shown_fields
from app.web.catalogue.describing import its_record
from app.web.catalogue.picking import PickedSubject
from app.web.headings.picking import Picked
from app.web.sites.site import ThisSite

router = collection_router("/catalogue")


def record_of(db: Db, here: Here, site: Site, user: User) -> dict[str, Any]:
    """What `catalogue/record.html` shows."""
    decided = decisions.decisions_of(db, here, site)
    overruled = set(db.scalars(team.clashing_sites(here, user.name)))
    return {
        "site": site,
        "decided": decided,
        "fields": {
            heading.id: shown_fields(heading, decision.subdivisions)
            for decision, heading in decided
            if decision.verdict == Verdict.ACCEPTED
        },
        "clashes": team.clashes_on(db, here, site),
        "overruled_elsewhere": len(overruled - {site.id}),
        "holder": team.held_by_others(db, here, user).get(site.id),
        "step": steps.last_step(db, here, user.name),
        "its_record": its_record(db, here, site),
    }


def saved(
    request: Request, db: Db, here: Here, site: Site, user: User, touched: Heading
) -> Response:
    db.commit()
    shown = record_of(db, here, site, user)
    return render(request, "catalogue/record.html", touched=touched, **shown)


def _provenance(
    suggested: Annotated[bool, Form()] = False,
    confidence: Annotated[float | None, Form(ge=0, le=1)] = None,
) -> Provenance:
    """A suggestion's `confidence` is the one that she saw, which may since have moved."""
    return Provenance.suggested(None, confidence) if suggested else TYPED


Seen = Annotated[Provenance, Depends(_provenance)]


@router.get("/sites/{site_id}/headings")
def show_headings(request: Request, db: Db, here: Here, user: SignedIn, site: ThisSite) -> Response:
    return render(request, "catalogue/record.html", **record_of(db, here, site, user))


@router.post("/sites/{site_id}/decide")
def decide(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    site: ThisSite,
    subject: PickedSubject,
    provenance: Seen,
    verdict: Annotated[Verdict, Form()] = Verdict.ACCEPTED,
    seen: Annotated[Verdict | None, Form()] = None,
) -> Response:
    heading, chain = subject
    if not chain:
        decisions.decide(db, here, site, heading, verdict, user.name, provenance, seen=seen)
    elif verdict == Verdict.ACCEPTED:
        add_string(db, here, site, heading, chain, user.name, provenance)
    else:
        raise InputError("A heading is rejected or cleared without its subdivisions.")
    return saved(request, db, here, site, user, heading)


@router.post("/sites/{site_id}/clash")
def settle_clash(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    site: ThisSite,
    decision: Annotated[int, Form()],
) -> Response:
    heading = db.get_one(Heading, owned(db, here, Decision, decision).heading_id)
    team.side_with(db, here, site, heading, decision, user.name)
    return saved(request, db, here, site, user, heading)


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
    return saved(request, db, here, site, user, heading)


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
    is_one_site = len(undone.site_ids) == 1 and not stay
    where = f"/catalogue/sites/{undone.site_ids[0]}" if is_one_site else None
    return redirect(request, where, undone.message)
