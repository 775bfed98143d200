from typing import Any

from pydantic import BaseModel, Field

from app.api.common import Body, Id, Paged, Paging, Search, collection_router
from app.api.jobs import Job, start_import
from app.collections.store import owned
from app.http.access import ApiHere, Db
from app.sites import listing, models
from app.sites.jobs import IMPORT

router = collection_router("Sites")


class Site(BaseModel):
    id: int
    site: str = Field(description="The name that its source gave, or its address.")
    title: str
    url: str | None
    description: str
    pages: int
    words: int
    language: str | None
    included: bool = Field(description="Whether topics are learnt from it.")
    reason: str | None = Field(description="Why they are not.")
    in_scope: bool = Field(description="Whether it is catalogued, in whatever language it is.")
    first_capture: str | None
    last_capture: str | None = Field(description="The last in which it was itself.")
    lapsed: str | None = Field(description="When it stopped being itself, if it did.")


class Page(BaseModel):
    url: str | None
    title: str | None
    text: str


class NewPage(Body):
    site: str
    text: str
    site_title: str = ""
    url: str = ""
    title: str = ""


class NewPages(Body):
    pages: list[NewPage] = Field(min_length=1, fail_fast=True)


def _described(site: models.Site) -> dict[str, Any]:
    return {"id": site.id} | listing.described(site)


@router.get("/sites", response_model=Paged[Site])
def list_sites(db: Db, here: ApiHere, paging: Paging, q: Search = "") -> Any:
    sites = db.scalars(listing.search_sites(here, q).order_by(models.Site.id)).all()
    return paging.of(sites, _described)


@router.post("/sites", response_model=Job, status_code=202)
def import_sites(db: Db, here: ApiHere, new: NewPages) -> Any:
    """Starts a job. A page that is already here is not added again."""
    return start_import(db, here, IMPORT, "sites", new.pages)


@router.get("/sites/{site_id}", response_model=Site)
def get_site(db: Db, here: ApiHere, site_id: Id) -> Any:
    return _described(owned(db, here, models.Site, site_id))


@router.get("/sites/{site_id}/pages", response_model=Paged[Page])
def list_pages(db: Db, here: ApiHere, site_id: Id, paging: Paging) -> Any:
    """The site's text, exactly as it is modelled."""
    return paging.of(listing.modelled_text(db, here, owned(db, here, models.Site, site_id)))
