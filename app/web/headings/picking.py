"""The server's side of the search box in `headings/picker.html`, which other pages embed."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import Depends, Form, Query, Request, Response

from app.headings.adding import picked_heading
from app.headings.models import Heading
from app.headings.search import search_collection, search_headings
from app.http.access import Db, Here, SignedIn, collection_router
from app.http.responses import redirect

router = collection_router("/headings")

SHOWN = 8


@router.get("/search.json")
def search(
    db: Db, here: Here, q: Annotated[str, Query(max_length=500)] = "", authority: bool = True
) -> list[dict[str, Any]]:
    find = search_headings if authority else search_collection
    return [asdict(hit) for hit in find(db, here, q, SHOWN)]


def _picked(
    db: Db,
    here: Here,
    user: SignedIn,
    heading_id: Annotated[int | None, Form()] = None,
    uri: Annotated[str, Form()] = "",
    label: Annotated[str, Form()] = "",
) -> Heading:
    return picked_heading(db, here, heading_id, uri, label, user.name)


# The heading that the box named, which by now is in the collection.
Picked = Annotated[Heading, Depends(_picked)]


@router.post("/open")
def open_picked(request: Request, heading: Picked) -> Response:
    return redirect(request, f"/headings/{heading.id}")
