"""Places, names and subdivisions on the desk."""

from typing import Annotated, Any, Literal

from fastapi import Form, Query, Request, Response
from pydantic import Field, TypeAdapter, ValidationError

from app.cataloguing import subdividing
from app.cataloguing.places_and_names import Gazette
from app.cataloguing.subdivision_offers import offers, typed_offers
from app.collections.store import owned
from app.errors import InputError
from app.headings.labels import SUBDIVIDER, clean_text
from app.headings.models import Heading
from app.http.access import Db, Here, SignedIn, collection_router
from app.http.responses import render
from app.subjects.checking import shown_field
from app.subjects.strings import CODE_NAMES, Chain, Subdivision
from app.subjects.subdivisions import with_added
from app.web.catalogue.deciding import Seen, saved
from app.web.catalogue.picking import PickedSubject
from app.web.sites.site import ThisSite

router = collection_router("/catalogue")

MOST_SUBDIVISIONS = 12
Part = tuple[
    Literal["v", "x", "y", "z"], Annotated[str, Field(pattern=r"\w", max_length=200)], bool
]
_PARTS: TypeAdapter[list[Part]] = TypeAdapter(
    Annotated[list[Part], Field(max_length=MOST_SUBDIVISIONS)]
)


def _chain(text: str) -> Chain:
    try:
        parts = _PARTS.validate_json(text)
    except ValidationError as error:
        limit = f"up to {MOST_SUBDIVISIONS} subdivisions of up to 200 characters"
        raise InputError(f"A field may have {limit}.") from error
    return tuple(Subdivision(code, clean_text(text), settled) for code, text, settled in parts)


@router.get("/sites/{site_id}/named")
def named(request: Request, db: Db, here: Here, site: ThisSite) -> Response:
    gazette = Gazette(db, here)
    places, names = gazette.places(site), gazette.names(site)
    return render(request, "catalogue/named.html", places=places, names=names)


@router.get("/sites/{site_id}/subdivisions.json")
def subdivisions(
    db: Db,
    here: Here,
    site: ThisSite,
    heading_id: int,
    chain: str = "[]",
    q: Annotated[str, Query(max_length=400)] = "",
) -> dict[str, Any]:
    """The field as it would be written, and what might be added to it, each with its result."""
    heading, so_far = owned(db, here, Heading, heading_id), _chain(chain)
    found = typed_offers(q, heading) if q.strip() else offers(db, here, site, heading, so_far)
    shown = shown_field(heading, so_far)
    return {
        "field": shown.field.written,
        "parts": [part._asdict() for part in shown.parts[len(shown.parts) - len(so_far) :]],
        "offers": [
            {
                "text": SUBDIVIDER.join(part.text for part in one.chain),
                "kind": ", ".join(dict.fromkeys(CODE_NAMES[part.code] for part in one.chain)),
                "reason": one.reason,
                "chain": with_added(so_far, one.chain),
            }
            for one in found
        ],
    }


@router.post("/sites/{site_id}/field")
def change_field(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    site: ThisSite,
    subject: PickedSubject,
    field: Annotated[str | None, Form()] = None,
    chain: Annotated[str | None, Form()] = None,
) -> Response:
    new = _chain(chain) if chain else None
    subdividing.change_field(db, here, site, subject.heading, field, new, user.name)
    return saved(request, db, here, site, user, subject.heading)


@router.post("/sites/{site_id}/place")
def add_place(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    site: ThisSite,
    subject: PickedSubject,
    provenance: Seen,
    place: Annotated[str, Form(pattern=r"^\w", max_length=300)],
    field: Annotated[str | None, Form()] = None,
) -> Response:
    heading = subject.heading
    subdividing.add_place(db, here, site, heading, clean_text(place), field, user.name, provenance)
    return saved(request, db, here, site, user, heading)
