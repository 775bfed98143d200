"""Coverage, and the public site."""

from typing import Any

from fastapi import Request, Response
from fastapi.responses import FileResponse, HTMLResponse
from pydantic import BaseModel, Field

from app.api.common import Body, Id, collection_router
from app.api.jobs import Job
from app.collections.store import owned
from app.coverage.overview import Coverage as Found
from app.http.access import ApiHere, Db
from app.http.reports import report_file, zip_file
from app.publishing.choices import Choices, choices_of, choose, withheld_ids, withhold
from app.publishing.jobs import start_preview
from app.publishing.publishing import preview_of
from app.sites.models import Site

router = collection_router("Coverage and publishing")


class CoveredHeading(BaseModel):
    id: int
    label: str
    uri: str | None
    group: str | None
    sites: int = Field(description="On which it is accepted.")
    suggested: int = Field(description="On which it is undecided, and among the first three.")


class CoveredPlace(BaseModel):
    label: str
    sites: int = Field(description="Whose accepted headings name it, or a place within it.")
    named: int = Field(description="Whose text names it, or a place within it, most.")


class CoveredLanguage(BaseModel):
    code: str
    label: str
    sites: int


class Share(BaseModel):
    id: int = Field(description="A heading's id, or a topic's number.")
    label: str
    share: float = Field(description="Of the period's text, catalogued sites, or sites.")
    sites: int


class Period(BaseModel):
    first: int
    last: int
    sites: int
    topics: list[Share]
    headings: list[Share]
    suggested: list[Share]


class Gaps(BaseModel):
    unused_headings: list[dict[str, Any]]
    missing_subjects: list[dict[str, Any]] | None = Field(
        description="Null until headings have been proposed for the collection."
    )
    dead_sites: list[dict[str, Any]]
    years_without_captures: list[list[int]]


class Coverage(BaseModel):
    sites: int
    catalogued: int
    headings: list[CoveredHeading]
    places: list[CoveredPlace]
    languages: list[CoveredLanguage]
    years: list[Period]
    gaps: Gaps


class NewChoices(Body, Choices):
    """A key that is left out keeps its value."""


class Made(BaseModel):
    sites: int
    headings: int
    is_as_chosen: bool = Field(description="Otherwise it must be made again to be downloaded.")
    is_current: bool = Field(description="No record has changed since.")


class Publication(BaseModel):
    choices: Choices
    withheld: list[int] = Field(description="The ids of the sites that are kept off it.")
    made: Made | None


class Withholding(Body):
    withheld: bool


@router.get("/coverage", response_model=Coverage)
def get_coverage(db: Db, here: ApiHere) -> Any:
    """Accepted headings and suggested ones are counted apart."""
    return Found.of(db, here).described()


@router.get("/coverage/report", response_class=HTMLResponse)
def get_coverage_report(request: Request, db: Db, here: ApiHere) -> Response:
    return report_file(request, db, here)


@router.get("/publication", response_model=Publication)
def get_publication(db: Db, here: ApiHere) -> Any:
    preview = preview_of(db, here)
    withheld = withheld_ids(db, here)
    return {
        "choices": choices_of(db, here),
        "withheld": withheld,
        "made": preview and vars(preview),
    }


@router.post("/publication", response_model=Job, status_code=202)
def make_publication(db: Db, here: ApiHere, new: NewChoices) -> Any:
    """Keeps the choices, and starts a job that makes the public site."""
    choose(db, here, new.model_dump(exclude_unset=True))
    return start_preview(db, here)


@router.get(
    "/publication/zip",
    response_class=FileResponse,
    responses={200: {"content": {"application/zip": {}}}},
)
def get_publication_zip(db: Db, here: ApiHere) -> Response:
    return zip_file(db, here)


@router.put("/publication/sites/{site_id}", response_model=Withholding)
def withhold_site(db: Db, here: ApiHere, site_id: Id, new: Withholding) -> Any:
    withhold(db, owned(db, here, Site, site_id), new.withheld)
    return new
