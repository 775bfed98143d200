"""One heading's page: its record and description around the pair editor."""

from typing import Annotated, Literal

from fastapi import Depends, Form, Request, Response

from app.collections.store import owned
from app.db import LARGEST_ID
from app.headings.authority.loaded import loaded_file
from app.headings.identifiers import is_lc_uri
from app.headings.models import Heading
from app.headings.neighbours import neighbours_of
from app.headings.record import Kind
from app.headings.refreshing import refresh_from_authority, refresh_from_loc
from app.headings.store import either_side, merged_into
from app.pairs.heading_editing import edit_heading
from app.web.access import Db, Here, SignedIn, collection_router, curator
from app.web.headings.fields import HeadingFields, Text
from app.web.listing import Listing
from app.web.pairs.editor import editor_context
from app.web.responses import redirect, render
from app.web.words.preparing import Prepared

router = collection_router("/headings/{heading_id:int}")

Version = Annotated[int, Form()]


def _this_heading(db: Db, here: Here, heading_id: int) -> Heading:
    return owned(db, here, Heading, heading_id)


This = Annotated[Heading, Depends(_this_heading)]


@router.get("")
def show(
    request: Request, db: Db, here: Here, heading_id: int, prepared: Prepared, listing: Listing
) -> Response:
    if db.get(Heading, min(heading_id, LARGEST_ID)) is None and (
        kept := merged_into(db, here).get(heading_id)
    ):
        return redirect(request, f"/headings/{kept.id}", f"That heading is now “{kept.label}”.")
    heading = owned(db, here, Heading, heading_id)
    with loaded_file() as loaded:
        in_authority_file = loaded.with_uri(heading.uri or "") is not None
    return render(
        request,
        "headings/heading.html",
        heading=heading,
        neighbours=neighbours_of(db, heading),
        either_side=either_side(db, heading),
        in_authority_file=in_authority_file,
        at_loc=is_lc_uri(heading.uri),
        **editor_context(db, here, heading, prepared, listing),
    )


@router.post("/description")
def describe(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    heading: This,
    version: Version,
    description: Text = "",
) -> Response:
    edit_heading(db, here, heading, version, user.name, description=description)
    return redirect(request, f"/headings/{heading.id}", "Your description is saved.")


@router.post("/kind")
def set_kind(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    heading: This,
    version: Version,
    kind: Annotated[Kind, Form()],
    with_own: Annotated[bool, Form()] = False,
    variants: Text = "",
    notes: Text = "",
) -> Response:
    """All that can be changed in an authority record: its kind, and her own additions to it."""
    sourced = heading.as_record().sourced_lists()
    typed = {"variants": variants, "notes": notes} if with_own else {}
    lists = {name: sourced[name] + text.splitlines() for name, text in typed.items()}
    edit_heading(db, here, heading, version, user.name, kind=kind, **lists)
    return redirect(request, f"/headings/{heading.id}", "Saved.")


@router.get("/edit", dependencies=[Depends(curator)])
def edit_form(request: Request, heading: This) -> Response:
    return render(request, "headings/edit.html", heading=heading)


@router.post("/edit")
def edit(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    heading: This,
    version: Version,
    fields: HeadingFields,
) -> Response:
    edit_heading(db, here, heading, version, user.name, **fields)
    return redirect(request, f"/headings/{heading.id}", "Saved.")


@router.post("/refresh")
def refresh(
    request: Request,
    db: Db,
    here: Here,
    heading: This,
    source: Annotated[Literal["authority", "loc"], Form()],
) -> Response:
    changed = (refresh_from_loc if source == "loc" else refresh_from_authority)(db, here, heading)
    notice = "The record is updated. Your edits are kept." if changed else "Nothing had changed."
    return redirect(request, f"/headings/{heading.id}", notice)
