from typing import Annotated, Any

from fastapi import Query
from pydantic import BaseModel, Field
from sqlalchemy import select

from app.api.common import Body, Id, Paged, Paging, collection_router
from app.api.runs import ThisRun
from app.cataloguing import decisions
from app.cataloguing.learner import current_suggestions
from app.cataloguing.models import Verdict
from app.cataloguing.reviewing import advice_for
from app.cataloguing.suggestions import LISTED
from app.collections.store import owned
from app.headings.models import Heading
from app.sites.models import Site
from app.web.access import ApiHere, ApiUser, Db

router = collection_router("Suggestions and subjects")

Count = Annotated[int, Query(ge=1, le=50, description="The most headings to suggest.")]


class Suggestion(BaseModel):
    label: str
    uri: str | None
    score: float
    confidence: float | None = Field(description="The score, once it is calibrated.")
    accepted: bool


class SiteSuggestions(BaseModel):
    id: int
    site: str
    headings: list[Suggestion] = Field(description="The best first, without the rejected.")
    too_little_evidence: bool


class TopicShare(BaseModel):
    topic: int
    share: float


class ExplainedSuggestion(Suggestion):
    id: int = Field(description="The heading's.")
    share: float = Field(description="Of the site, in the topics that speak for the heading.")
    topics: list[TopicShare]
    passages: list[str]


class NewText(Body):
    text: str
    title: str = ""


class Subject(BaseModel):
    id: int = Field(description="The heading's.")
    label: str
    uri: str | None
    decision: str = Field(description="accepted or rejected.")
    origin: str = Field(description="suggested, bulk, typed or imported.")
    author: str
    strings: list[str] = Field(description="With its subdivisions: one for each MARC field.")


class NewDecision(Body):
    decision: Verdict = Field(description="accepted, rejected, or cleared to take one back.")


@router.get("/runs/{run}/suggestions", response_model=Paged[SiteSuggestions])
def list_suggestions(
    db: Db, here: ApiHere, run: ThisRun, paging: Paging, count: Count = LISTED
) -> Any:
    """For every site of the run. They follow every decision so far."""
    known = current_suggestions(db, run)
    sites = db.execute(select(Site.id, Site.key).filter_by(collection_id=here.id).order_by(Site.id))
    return paging.of(
        [site for site in sites if site.id in known.rows],
        lambda site: {"id": site.id} | known.described(site.id, site.key, count),
    )


@router.get("/runs/{run}/sites/{site_id}/suggestions", response_model=Paged[ExplainedSuggestion])
def explain_suggestions(
    db: Db, here: ApiHere, run: ThisRun, site_id: Id, paging: Paging, count: Count = LISTED
) -> Any:
    """One site's suggestions, each with its evidence."""
    site = owned(db, here, Site, site_id)
    offers = advice_for(db, run, current_suggestions(db, run), site, count).offers
    return paging.of([{"id": heading.id} | evidence.described() for heading, evidence in offers])


@router.post("/runs/{run}/suggest", response_model=Paged[Suggestion])
def suggest_for_text(
    db: Db, run: ThisRun, new: NewText, paging: Paging, count: Count = LISTED
) -> Any:
    """For a text that is not in the collection. Nothing is stored."""
    found = current_suggestions(db, run).of_text(new.text, count, new.title)
    return paging.of([one.described() for one in found])


@router.get("/sites/{site_id}/subjects", response_model=Paged[Subject])
def list_subjects(db: Db, here: ApiHere, site_id: Id, paging: Paging) -> Any:
    """The decisions on a site. Of the accepted headings, the main subject comes first."""
    decided = decisions.decisions_of(db, here, owned(db, here, Site, site_id))
    return paging.of([decisions.described(*pair) for pair in decided])


@router.put("/sites/{site_id}/subjects/{heading_id}", status_code=204)
def decide_on_subject(
    db: Db, here: ApiHere, user: ApiUser, site_id: Id, heading_id: Id, new: NewDecision
) -> None:
    """It counts as typed by hand, so its MARC field gets no 883."""
    site, heading = owned(db, here, Site, site_id), owned(db, here, Heading, heading_id)
    decisions.decide(db, here, site, heading, new.decision, user.name)
