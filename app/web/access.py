"""Who is asking, and whether they may. Routes get both by naming these types."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from sqlalchemy.orm import Session

from app.accounts.models import User
from app.accounts.roles import role_of
from app.accounts.signing_in import signed_in_user
from app.collections.models import Collection
from app.collections.store import find_collection
from app.db import session
from app.errors import ForbiddenError, NotFoundError, NotSignedInError

SIGN_IN_COOKIE = "aboutness_sign_in"


def _database() -> Iterator[Session]:
    with session() as db:
        yield db


# Function scope commits before the answer is sent, so what is acknowledged is stored.
Db = Annotated[Session, Depends(_database, scope="function")]


def current_user(request: Request, db: Db) -> User:
    user = signed_in_user(db, request.cookies.get(SIGN_IN_COOKIE, ""))
    if user is None:
        raise NotSignedInError("Please sign in.")
    request.state.user = user
    return user


SignedIn = Annotated[User, Depends(current_user)]


def administrator(user: SignedIn) -> User:
    if not user.is_administrator:
        raise ForbiddenError("Only an administrator may do this.")
    return user


def current_collection(request: Request, collection: str, db: Db, user: SignedIn) -> Collection:
    """Readers may look, and curators may change."""
    found = find_collection(db, collection)
    role = role_of(db, user, found)
    if role is None:
        raise NotFoundError(f"There is no collection called “{collection}”.")
    request.state.collection = found
    request.state.may_edit = role == "curator"
    if request.method not in ("GET", "HEAD"):
        curator(request, found)
    return found


Here = Annotated[Collection, Depends(current_collection)]


def curator(request: Request, _collection: Here) -> None:
    """A dependency for the pages that readers may not even see."""
    if not request.state.may_edit:
        raise ForbiddenError("You can read this collection, but only its curators can do this.")


def collection_router(prefix: str = "") -> APIRouter:
    """Routes below a collection's address, closed to those who have no role in it."""
    return APIRouter(prefix="/c/{collection}" + prefix, dependencies=[Depends(current_collection)])
