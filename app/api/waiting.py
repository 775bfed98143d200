"""Requests wait for suggestions here, before they take a thread or a connection from any page."""

import time
from collections.abc import AsyncIterator
from contextlib import suppress

from anyio import CapacityLimiter, Semaphore, sleep, to_thread
from fastapi import Depends, Request
from sqlalchemy.orm import Session

from app.accounts.roles import annif_collections, role_of
from app.cataloguing.readiness import LONGEST_WAIT, Readiness, readiness_of
from app.cataloguing.suggesting import prepared_suggester
from app.collections.models import Collection
from app.collections.store import find_collection
from app.db import session
from app.errors import AboutnessError
from app.http.access import optional_api_user
from app.suggest.scope import Scope, default_scope

SECONDS_BETWEEN_LOOKS = 0.25

_looking = CapacityLimiter(2)
_preparing = CapacityLimiter(1)
_ranking = Semaphore(4)


def scope_asked(db: Session, collection: Collection, request: Request) -> Scope:
    asked = request.query_params.get("from", "")
    return Scope(asked) if asked in list(Scope) else default_scope(db, collection)


async def _wait(request: Request) -> AsyncIterator[None]:
    began = time.monotonic()
    while (waited := time.monotonic() - began) < LONGEST_WAIT:
        found = await to_thread.run_sync(_look, request, waited, limiter=_looking)
        if isinstance(found, tuple):
            await to_thread.run_sync(_prepare, *found, limiter=_preparing)
        if found:
            break
        await sleep(SECONDS_BETWEEN_LOOKS)
    async with _ranking:
        yield


def _look(request: Request, waited: float) -> bool | tuple[int, Scope]:
    """Whether to go on. Or what to prepare here, where no worker is going to."""
    with session() as db:
        collection = readable_collection(db, request)
        if collection is None:
            return True
        scope = scope_asked(db, collection, request)
        readiness = readiness_of(db, collection, scope, waited)
        return (
            (collection.id, scope)
            if readiness is Readiness.UNATTENDED
            else readiness is Readiness.READY
        )


def readable_collection(db: Session, request: Request) -> Collection | None:
    """None unless the caller may read it. The route itself then says what is wrong."""
    named = request.path_params
    with suppress(AboutnessError):
        user = optional_api_user(request, db, None)
        if "project_id" in named:
            found = find_collection(db, named["project_id"].partition("_")[0])
            return found if found in annif_collections(db, user) else None
        found = find_collection(db, named["collection"])
        return found if user and role_of(db, user, found) else None
    return None


def _prepare(collection_id: int, scope: Scope) -> None:
    with session() as db:
        prepared_suggester(db, db.get_one(Collection, collection_id), scope)


# It must come first among a route's dependencies.
WAIT = Depends(_wait, scope="function")
