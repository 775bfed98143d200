"""Who is asking, and whether they may. Routes get both by naming these types."""

from base64 import b64decode
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Annotated, TypeVar

from anyio import CancelScope, to_thread
from fastapi import APIRouter, Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy.orm import Session

from app.accounts.models import User
from app.accounts.roles import role_of
from app.accounts.signing_in import signed_in_user
from app.accounts.tokens import token_user
from app.collections.models import Collection
from app.collections.store import find_collection
from app.db import new_session
from app.errors import ForbiddenError, NotFoundError, NotSignedInError
from app.faults import explaining
from app.http.admission import Admission
from app.settings import settings

SIGN_IN_COOKIE = "aboutness_sign_in"


# Fewer than there are threads or connections, so that no request holds one and waits for the other.
# Those that only read have their own, and never queue behind writers.
_reading, _writing = Admission(at_once=1, most=16), Admission(at_once=1, most=16)
_reading_postgres = Admission(at_once=2, most=16)  # one works while the other awaits an answer


async def _database(request: Request) -> AsyncIterator[Session]:
    """Only its end can wait, and each move to a thread costs more than a query."""
    reading = _reading_postgres if settings().database_url else _reading
    async with (reading if request.method in ("GET", "HEAD") else _writing).admitted():
        with explaining():
            db = new_session()
            try:
                yield db
            except BaseException:
                with CancelScope(shield=True):
                    await to_thread.run_sync(db.close)
                raise
            await to_thread.run_sync(_commit_and_close, db)


def _commit_and_close(db: Session) -> None:
    with db:
        db.commit()


# Function scope commits before the answer is sent, so what is acknowledged is stored.
Db = Annotated[Session, Depends(_database, scope="function")]


def current_user(request: Request, db: Db) -> User:
    user = signed_in_user(db, request.cookies.get(SIGN_IN_COOKIE, ""))
    if user is None:
        raise NotSignedInError("Please sign in.")
    request.state.user = user
    return user


SignedIn = Annotated[User, Depends(current_user)]


_bearer = HTTPBearer(auto_error=False, description="An API token, made on the account page.")


def optional_api_user(
    request: Request,
    db: Db,
    _documented: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> User | None:
    """The token's owner, or None if no token came. A cookie never counts, so CSRF cannot arise."""
    if not (token := token_in(request)):
        return None
    if (user := token_user(db, token)) is None:
        raise NotSignedInError("This API token is not known. It may have been revoked.")
    request.state.user = user
    return user


def token_in(request: Request) -> str:
    """Annif's client cannot set a header, but it can be given `https://name:TOKEN@host/v1/`."""
    scheme, _, encoded = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return encoded.strip()
    with suppress(ValueError):
        if scheme.lower() == "basic":
            return b64decode(encoded).decode().rpartition(":")[2]
    return ""


MaybeApiUser = Annotated[User | None, Depends(optional_api_user)]


def api_user(user: MaybeApiUser) -> User:
    if user is None:
        raise NotSignedInError("Send an API token, as “Authorization: Bearer TOKEN”.")
    return user


ApiUser = Annotated[User, Depends(api_user)]


def administrator(user: SignedIn) -> User:
    if not user.is_administrator:
        raise ForbiddenError("Only an administrator may do this.")
    return user


Route = TypeVar("Route", bound=Callable[..., object])
_computing: set[object] = set()


def only_computes(route: Route) -> Route:
    """Opens to readers a POST that stores nothing."""
    _computing.add(route)
    return route


def current_collection(request: Request, collection: str, db: Db, user: SignedIn) -> Collection:
    """Readers may look, and curators may change."""
    found = find_collection(db, collection)
    role = role_of(db, user, found)
    if role is None:
        raise NotFoundError(f"There is no collection called “{collection}”.")
    request.state.collection = found
    request.state.may_edit = role == "curator"
    if request.method not in ("GET", "HEAD") and request.scope["endpoint"] not in _computing:
        curator(request, found)
    return found


Here = Annotated[Collection, Depends(current_collection)]


def curator(request: Request, _collection: Here) -> None:
    """A dependency for the pages that readers may not even see."""
    if not request.state.may_edit:
        raise ForbiddenError("You can read this collection, but only its curators can do this.")


def api_collection(request: Request, collection: str, db: Db, user: ApiUser) -> Collection:
    return current_collection(request, collection, db, user)


ApiHere = Annotated[Collection, Depends(api_collection)]


def collection_router(prefix: str = "") -> APIRouter:
    """Routes below a collection's address, closed to those who have no role in it."""
    return APIRouter(prefix="/c/{collection}" + prefix, dependencies=[Depends(current_collection)])
