"""Merging two headings: choosing the other, and which of the two is kept."""

from typing import Annotated

from fastapi import Depends, Form, Query, Request, Response

from app.collections.store import owned
from app.errors import InputError, NotFoundError
from app.heading_list.merging import merge_headings
from app.heading_list.rows import dependants
from app.headings.models import Heading
from app.headings.store import all_headings, heading_labelled
from app.http.access import Db, Here, SignedIn, collection_router, curator
from app.http.responses import redirect, render
from app.web.headings.index import Ids

router = collection_router("/headings/merge")
router.dependencies.append(Depends(curator))


@router.get("")
def ask(
    request: Request,
    db: Db,
    here: Here,
    heading: Annotated[Ids | None, Query(max_length=500)] = None,
) -> Response:
    headings = all_headings(db, here, Heading.id.in_(heading or []))
    if len(headings) not in (1, 2):
        return redirect(request, "/headings", "Tick the two headings to merge.")
    # The likelier to be kept comes first.
    headings = sorted(headings, key=lambda one: (one.deprecated, not one.uri, not one.complete))
    work = {one.id: dependants(db, [one.id]) for one in headings}
    return render(request, "headings/merge.html", headings=headings, work=work)


@router.post("/with")
def choose_other(
    request: Request,
    db: Db,
    here: Here,
    first: Annotated[int, Form()],
    heading_id: Annotated[int | None, Form()] = None,
    label: Annotated[str, Form(max_length=500)] = "",
) -> Response:
    one = owned(db, here, Heading, first)
    other = (
        owned(db, here, Heading, heading_id) if heading_id else heading_labelled(db, here, label)
    )
    if other is None or other is one:
        raise InputError("Choose another heading of this collection from the list.", field="label")
    return redirect(request, f"/headings/merge?heading={one.id}&heading={other.id}")


@router.post("")
def merge(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    heading: Annotated[Ids, Form()],
    keep: Annotated[int, Form()],
) -> Response:
    both = all_headings(db, here, Heading.id.in_(heading))
    if len(both) != 2 or keep not in heading:
        raise NotFoundError("One of these headings has been merged or removed meanwhile.")
    kept, other = sorted(both, key=lambda one: one.id != keep)
    change = merge_headings(db, here, kept, other, user.name)
    return redirect(request, f"/headings/{kept.id}", f"{change.summary}. History can undo it.")
