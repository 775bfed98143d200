from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.accounts.roles import collections_of
from app.api.common import Body, Paged, Paging
from app.collections import store
from app.http.access import ApiHere, ApiUser, Db, administrator

router = APIRouter(prefix="/collections", tags=["Collections"])


class NewCollection(Body):
    name: str
    description: str = ""
    language: str = Field("en", description="A two-letter code.")


class Collection(BaseModel):
    collection: str = Field(description="Its name in addresses.")
    name: str
    description: str
    language: str


@router.get("", response_model=Paged[Collection])
def list_collections(db: Db, user: ApiUser, paging: Paging) -> Any:
    """The collections in which the token's owner has a role."""
    return paging.of(collections_of(db, user), store.described)


@router.post("", response_model=Collection, status_code=201)
def create_collection(db: Db, user: ApiUser, new: NewCollection) -> Any:
    """Needs an administrator's token."""
    administrator(user)
    return store.described(store.create_collection(db, new.name, new.description, new.language))


@router.get("/{collection}", response_model=Collection)
def get_collection(here: ApiHere) -> Any:
    return store.described(here)
