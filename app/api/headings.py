from typing import Any

from pydantic import BaseModel, Field

from app.api.common import Body, Id, Paged, Paging, Search, collection_router
from app.api.jobs import Job, start_import
from app.collections.store import owned
from app.headings import models, store
from app.headings.jobs import IMPORT
from app.headings.search import having_words
from app.http.access import ApiHere, Db

router = collection_router("Headings")


class Heading(BaseModel):
    id: int
    uri: str | None
    label: str
    kind: str
    variants: list[str]
    broader: list[str]
    narrower: list[str]
    related: list[str]
    notes: list[str]
    description: str = Field(description="The librarian's own.")
    deprecated: bool


class NewHeading(Body):
    label: str
    uri: str = ""
    variants: list[str] = Field([], fail_fast=True)
    broader: list[str] = Field([], fail_fast=True)
    narrower: list[str] = Field([], fail_fast=True)
    related: list[str] = Field([], fail_fast=True)
    notes: list[str] = Field([], fail_fast=True)


class NewHeadings(Body):
    headings: list[NewHeading] = Field(min_length=1, fail_fast=True)


@router.get("/headings", response_model=Paged[Heading])
def list_headings(db: Db, here: ApiHere, paging: Paging, q: Search = "") -> Any:
    """A search finds the words of labels and of variants, by their first letters."""
    found = store.all_headings(db, here, having_words(q))
    return paging.of(found, store.described)


@router.post("/headings", response_model=Job, status_code=202)
def import_headings(db: Db, here: ApiHere, new: NewHeadings) -> Any:
    """Starts a job. A heading that is already here is brought up to date."""
    return start_import(db, here, IMPORT, "headings", new.headings)


@router.get("/headings/{heading_id}", response_model=Heading)
def get_heading(db: Db, here: ApiHere, heading_id: Id) -> Any:
    return store.described(owned(db, here, models.Heading, heading_id))
