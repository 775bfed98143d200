"""The server's side of the desk's search box."""

from typing import Annotated, Any

from fastapi import Depends, Form, Query

from app.cataloguing.models import Verdict
from app.cataloguing.outsiders import outsider
from app.cataloguing.picking import picked_subject, search_subjects
from app.cataloguing.statements import Resolved
from app.http.access import Db, Here, SignedIn, collection_router

router = collection_router("/catalogue")


@router.get("/search.json")
def search(
    db: Db, here: Here, q: Annotated[str, Query(max_length=400)] = ""
) -> list[dict[str, Any]]:
    return search_subjects(db, here, q)


def _picked(
    db: Db,
    here: Here,
    user: SignedIn,
    heading_id: Annotated[int | None, Form()] = None,
    uri: Annotated[str, Form()] = "",
    label: Annotated[str, Form()] = "",
    verdict: Annotated[Verdict, Form()] = Verdict.ACCEPTED,
) -> Resolved:
    """Only to accept a heading puts it on the list."""
    if verdict != Verdict.ACCEPTED and uri and not heading_id:
        return Resolved(outsider(db, here, uri), ())
    return picked_subject(db, here, heading_id, uri, label, user.name)


PickedSubject = Annotated[Resolved, Depends(_picked)]
