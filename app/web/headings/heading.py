"""One heading's page: its record and description around the pair editor."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal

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
from app.http.access import Db, Here, SignedIn, collection_router, curator
from app.http.edits import Edited
from app.http.responses import redirect, render
from app.pairs.heading_editing import edit_heading
from app.web.headings.fields import HeadingFields, Text
from app.web.listing import Listing
from app.web.pairs.editor import editor_context
from app.web.words.preparing import Prepared

router = collection_router("/headings/{heading_id:int}")

# Pages send what each field showed. A script written for release 1 sends the version that it read.
Version = Annotated[int | None, Form()]


def _this_heading(db: Db, here: Here, heading_id: int) -> Heading:
    return owned(db, here, Heading, heading_id)


This = Annotated[Heading, Depends(_this_heading)]


@dataclass(frozen=True)
class _Saving:
    db: Db
    here: Here
    user: SignedIn
    heading: This
    edit: Edited
    version: Version = None

    def changes(self, typed: dict[str, Any], **stored: Any) -> dict[str, Any]:
        stored = asdict(self.heading.as_record()) | stored
        return self.edit.changes(typed, stored, self.heading.edited_by or "")

    def save(self, changes: dict[str, Any]) -> None:
        version = self.heading.version if self.version is None else self.version
        edit_heading(self.db, self.here, self.heading, version, self.user.name, **changes)


Saving = Annotated[_Saving, Depends()]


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
    heading: This,
    saving: Saving,
    description: Text = "",
) -> Response:
    saving.save(saving.changes({"description": description}))
    return redirect(request, f"/headings/{heading.id}", "Your description is saved.")


@router.post("/kind")
def set_kind(
    request: Request,
    heading: This,
    saving: Saving,
    kind: Annotated[Kind, Form()],
    with_own: Annotated[bool, Form()] = False,
    variants: Text = "",
    notes: Text = "",
) -> Response:
    """All that can be changed in an authority record: its kind, and her own additions to it."""
    record = heading.as_record()
    own = {"variants": variants.splitlines(), "notes": notes.splitlines()} if with_own else {}
    changes = saving.changes({"kind": kind} | own, **record.own_lists())
    lists = {name: record.sourced_lists()[name] + own[name] for name in own if name in changes}
    saving.save(changes | lists)
    return redirect(request, f"/headings/{heading.id}", "Saved.")


@router.get("/edit", dependencies=[Depends(curator)])
def edit_form(request: Request, heading: This) -> Response:
    return render(request, "headings/edit.html", heading=heading)


@router.post("/edit")
def edit(
    request: Request,
    heading: This,
    saving: Saving,
    fields: HeadingFields,
) -> Response:
    saving.save(saving.changes(fields))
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
