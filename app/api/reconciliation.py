"""The Reconciliation Service API, version 0.2, by which OpenRefine matches a column to headings.

A collection has two services, since a service has one space of identifiers: its list, and LCSH.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, Field, TypeAdapter, ValidationError
from sqlalchemy.orm import Session

from app import __version__
from app.accounts.models import User
from app.accounts.roles import annif_collections
from app.collections.models import Collection
from app.errors import InputError, LimitError, NotFoundError, NotSignedInError
from app.headings.authority.file import authority_file
from app.http.access import Db, MaybeApiUser
from app.http.responses import render
from app.http.security import framed_by_allowed_origins
from app.http.service_keys import address_of, key_for
from app.search.reconciling import Entity, Lcsh, OwnList, Vocabulary, candidates, completions
from app.vocabulary.builtin import LCSH_URI

Json = dict[str, Any]

router = APIRouter(prefix="/reconcile/{collection}/{vocabulary}")

BATCH_SIZE = 50
LONGEST_BATCH = 200_000  # characters
MOST_CANDIDATES = 50
SUGGESTED = 10
CONCEPT = {"id": "http://www.w3.org/2004/02/skos/core#Concept", "name": "Subject heading"}


class Asked(BaseModel):
    """Every heading is of the one type and has no properties, so those narrow nothing."""

    query: str = ""
    limit: int = Field(5, ge=1)


_BATCH = TypeAdapter(dict[str, Asked])


class Service(NamedTuple):
    db: Session
    collection: Collection
    is_lcsh: bool
    address: str
    key: str  # as it came, to be handed on in the manifest's addresses

    @contextmanager
    def vocabulary(self) -> Iterator[Vocabulary]:
        """Opened by the route itself, since the authority file belongs to one thread."""
        with authority_file() as authority:
            yield Lcsh(authority) if self.is_lcsh else OwnList(self.db, self.collection)


def _service(
    request: Request, db: Db, user: MaybeApiUser, collection: str, vocabulary: str, key: str = ""
) -> Service:
    if key:
        number = key.partition("-")[0]
        user = db.get(User, int(number)) if number.isdecimal() and len(number) < 10 else None
    here = next((one for one in annif_collections(db, user) if one.slug == collection), None)
    if key and not (
        user and here and secrets.compare_digest(key_for(user, here).encode(), key.encode())
    ):
        raise NotSignedInError("This key is not known. Copy the address from Aboutness again.")
    if here is None and user is None:
        raise NotSignedInError("A collection that is not open needs an API token or a key.")
    if here is None or vocabulary not in ("headings", "lcsh"):
        raise NotFoundError("There is no such service. Its address ends in /headings or /lcsh.")
    address = f"{address_of(request, 'reconcile', here)}/{vocabulary}"
    return Service(db, here, vocabulary == "lcsh", address, key)


ThisService = Annotated[Service, Depends(_service)]


async def _posted(request: Request, _service: ThisService) -> str:
    """Read only once the sender is known."""
    form = await request.form(max_files=0, max_fields=10)
    return str(form.get("queries", request.query_params.get("queries", "")))


@router.get("")
def describe_or_reconcile(request: Request, service: ThisService, queries: str = "") -> Json:
    return reconcile(service, queries) if queries else _manifest(request, service)


@router.post("")
def reconcile(service: ThisService, queries: Annotated[str, Depends(_posted)]) -> Json:
    too_many = LimitError(f"Send at most {BATCH_SIZE} short queries at once.", field="queries")
    if len(queries) > LONGEST_BATCH:
        raise too_many
    try:
        batch = _BATCH.validate_json(queries)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(["queries", *(str(part)[:40] for part in fault["loc"])])
        raise InputError(f"{where}: {fault['msg']}.", field="queries") from None
    if len(batch) > BATCH_SIZE:
        raise too_many
    with service.vocabulary() as vocabulary:
        return {name: {"result": _results(vocabulary, asked)} for name, asked in batch.items()}


def _results(vocabulary: Vocabulary, asked: Asked) -> list[Json]:
    found = candidates(vocabulary, asked.query, min(asked.limit, MOST_CANDIDATES))
    return [
        _described(one.entity) | {"score": one.score, "match": one.is_certain, "type": [CONCEPT]}
        for one in found
    ]


def _described(entity: Entity) -> Json:
    record = entity.record
    note = "No longer in use." if record.deprecated else next(iter(record.notes), "")
    return {"id": entity.id, "name": record.label} | ({"description": note} if note else {})


def _manifest(request: Request, service: Service) -> Json:
    here, is_lcsh = service.collection, service.is_lcsh
    space = LCSH_URI if is_lcsh else f"{address_of(request, 'c', here)}/headings/"
    key = f"?key={service.key}" if service.key else ""
    return {
        "versions": ["0.2"],
        "name": "LCSH (Aboutness)" if is_lcsh else f"Headings of {here.name} (Aboutness)",
        "identifierSpace": space,
        "schemaSpace": CONCEPT["id"],
        "serviceVersion": __version__,
        "defaultTypes": [CONCEPT],
        "batchSize": BATCH_SIZE,
        "view": {"url": space + "{{id}}"},
        "preview": {
            "url": f"{service.address}/preview{key}{'&' if key else '?'}id={{{{id}}}}",
            "width": 420,
            "height": 220,
        },
        "suggest": {"entity": {"service_url": service.address, "service_path": f"/suggest{key}"}},
    }


@router.get("/suggest")
def suggest(
    service: ThisService,
    prefix: Annotated[str, Query(max_length=500)] = "",
    cursor: Annotated[int, Query(ge=0, le=1000)] = 0,
) -> Json:
    with service.vocabulary() as vocabulary:
        found = completions(vocabulary, prefix, cursor + SUGGESTED)[cursor:]
    return {"result": [_described(one) | {"notable": [CONCEPT]} for one in found]}


@router.get("/preview")
def preview(
    request: Request, service: ThisService, heading: Annotated[str, Query(alias="id")]
) -> Response:
    with service.vocabulary() as vocabulary:
        record = vocabulary.with_id(heading).record
    return framed_by_allowed_origins(render(request, "search/preview.html", record=record))
