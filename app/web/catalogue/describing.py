"""A site's whole record, the defaults for all, and the subjects that a record came with."""

from typing import Annotated, Any

from fastapi import Depends, Form, Request, Response
from sqlalchemy import select
from starlette.datastructures import FormData

from app.cataloguing.exporting import one_record
from app.cataloguing.marc.fields import displayed
from app.cataloguing.marc.matching import field_key, thesaurus_of
from app.cataloguing.own_subjects import accept_own, own_subjects, strike_out
from app.headings.identifiers import LOCAL, vocabulary_name
from app.http.access import Db, Here, SignedIn, collection_router
from app.http.edits import Edited, FormEdit, saved
from app.http.responses import redirect, render
from app.metadata import editing
from app.metadata.defaults import defaults_of, wayback_of
from app.metadata.describing import describe
from app.metadata.elements import ELEMENTS, ORIGIN_NAMES, Values
from app.metadata.models import Edit
from app.metadata.wayback import archived_copy
from app.sites.models import Site
from app.web.sites.site import ThisSite

router = collection_router("/catalogue")


async def _posted(request: Request) -> FormData:
    return await request.form()


Posted = Annotated[FormData, Depends(_posted)]


def _changes(edit: FormEdit, posted: FormData, stored: Values) -> dict[str, str]:
    return edit.changes({name: str(posted[name]) for name in stored if name in posted}, stored)


@router.get("/sites/{site_id}/record")
def show_record(request: Request, db: Db, here: Here, site: ThisSite) -> Response:
    return render(
        request,
        "catalogue/site_record.html",
        site=site,
        about=describe(db, here, site),
        elements=ELEMENTS,
        origins=ORIGIN_NAMES,
        edits={one.element: one for one in db.scalars(select(Edit).filter_by(site_id=site.id))},
        fields=list(map(displayed, one_record(db, here, site.id).fields)),
    )


@router.post("/sites/{site_id}/record")
def edit_record(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    site: ThisSite,
    edit: Edited,
    posted: Posted,
) -> Response:
    held = describe(db, here, site)
    typed = _changes(edit, posted, {name: held.all(name) for name in ELEMENTS})
    restored = [str(name) for name in posted.getlist("restore")]
    count = editing.edit_site(db, here, site, typed, user.name, restored)
    return redirect(request, f"/catalogue/sites/{site.id}/record", saved(count))


@router.get("/defaults")
def show_defaults(request: Request, db: Db, here: Here) -> Response:
    defaults = defaults_of(db, here)
    return render(request, "catalogue/defaults.html", defaults=defaults, elements=ELEMENTS)


@router.post("/defaults")
def edit_defaults(request: Request, db: Db, here: Here, edit: Edited, posted: Posted) -> Response:
    held = defaults_of(db, here)
    typed = _changes(edit, posted, {name: held.get(name, []) for name in editing.DEFAULTS})
    count = editing.edit_defaults(db, here, typed)
    return redirect(request, "/catalogue/defaults", saved(count))


def its_record(db: Db, here: Here, site: Site) -> dict[str, Any]:
    """What `catalogue/its_record.html` shows."""
    own = [
        (field, fate, field_key(field), vocabulary_name(thesaurus_of(field) or LOCAL))
        for field, fate in own_subjects(db, here, site)
    ]
    return {"subjects": own, "archived": archived_copy(wayback_of(db, here), site.url)}


@router.post("/sites/{site_id}/own-subjects")
def strike_out_subject(
    request: Request,
    db: Db,
    here: Here,
    site: ThisSite,
    key: Annotated[str, Form()],
    struck: Annotated[bool, Form()] = True,
) -> Response:
    text = strike_out(db, site, key, struck)
    notice = f"“{text}” {'will be removed from' if struck else 'stays in'} the record."
    return redirect(request, None, notice)


@router.post("/sites/{site_id}/own-subjects/accept")
def accept_subject(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    site: ThisSite,
    key: Annotated[str, Form()],
) -> Response:
    return redirect(request, None, f"Accepted “{accept_own(db, here, site, key, user.name)}”.")
