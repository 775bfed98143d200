from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, Field
from sqlalchemy import select

from app.api.common import Body, Id, Paged, Paging, collection_router
from app.api.runs import ThisRun
from app.api.waiting import WAIT
from app.cataloguing import decisions
from app.cataloguing.models import Verdict
from app.cataloguing.reviewing import advice_for
from app.cataloguing.suggesting import described, suggester
from app.collections.store import owned
from app.headings.models import Heading
from app.http.access import ApiHere, ApiUser, Db, only_computes
from app.runs.models import Run
from app.runs.store import current_run, require_finished
from app.sites.models import Site
from app.suggest.scope import Scope, default_scope
from app.suggest.service import LISTED, Suggester
from app.suggest.state import is_suggested_for

TAG = "Suggestions and subjects"
suggesting, deciding = collection_router(TAG, WAIT), collection_router(TAG)

Count = Annotated[int, Query(ge=1, le=50, description="The most headings to suggest.")]
From = Annotated[
    Scope | None,
    Query(alias="from", description="By default the collection's list, or all if it has none."),
]


class Suggestion(BaseModel):
    label: str
    uri: str | None
    score: float
    confidence: float | None = Field(description="The score, once it is calibrated.")
    accepted: bool
    in_collection: bool


class SiteSuggestions(BaseModel):
    id: int
    site: str
    headings: list[Suggestion] = Field(description="The best first, without the rejected.")
    too_little_evidence: bool


class TopicShare(BaseModel):
    topic: int
    share: float


class ExplainedSuggestion(Suggestion):
    id: int | None = Field(description="The heading's, if it is in the collection.")
    share: float = Field(description="Of the site's text, that is about the heading.")
    topics: list[TopicShare] = Field(description="The site's topics that have the heading.")
    passages: list[str]
    similar_sites: list[int] = Field(description="The ids of some that have the heading.")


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


def _suggester(db: Db, here: ApiHere, scope: From = None) -> Suggester:
    return suggester(db, here, scope or default_scope(db, here))


def _finished(run: ThisRun) -> Run:
    require_finished(run)
    return run


Known = Annotated[Suggester, Depends(_suggester)]
FinishedRun = Annotated[Run, Depends(_finished)]


@suggesting.get("/suggestions", response_model=Paged[SiteSuggestions])
def suggest_for_sites(
    db: Db, here: ApiHere, known: Known, paging: Paging, count: Count = LISTED
) -> Any:
    """For every site. They need no run, and follow every decision so far."""
    sites = db.execute(select(Site.id, Site.key).where(is_suggested_for(here)).order_by(Site.id))
    page = paging.of(sites.all(), tuple)
    keys = dict(page["items"])
    found = known.of_sites(keys, count)
    return page | {"items": [{"id": at} | described(keys[at], own) for at, own in found]}


@suggesting.get("/sites/{site_id}/suggestions", response_model=Paged[ExplainedSuggestion])
def suggest_for_site(
    db: Db, here: ApiHere, known: Known, site_id: Id, paging: Paging, count: Count = LISTED
) -> Any:
    """One site's suggestions, each with its evidence."""
    site = owned(db, here, Site, site_id)
    return paging.of(_explained(db, known, current_run(db, here), site, count))


@suggesting.post("/suggest", response_model=Paged[Suggestion])
@only_computes
def suggest_for_new_text(known: Known, new: NewText, paging: Paging, count: Count = LISTED) -> Any:
    """For a text that is not in the collection. Nothing is stored."""
    return paging.of([one.described() for one in known.of_text(new.text, count, new.title)])


@suggesting.get("/runs/{run}/suggestions", response_model=Paged[SiteSuggestions])
def list_suggestions(
    db: Db, here: ApiHere, _run: FinishedRun, known: Known, paging: Paging, count: Count = LISTED
) -> Any:
    """The same as without a run."""
    return suggest_for_sites(db, here, known, paging, count)


@suggesting.get(
    "/runs/{run}/sites/{site_id}/suggestions", response_model=Paged[ExplainedSuggestion]
)
def explain_suggestions(
    db: Db,
    here: ApiHere,
    run: FinishedRun,
    known: Known,
    site_id: Id,
    paging: Paging,
    count: Count = LISTED,
) -> Any:
    """The same as without a run, but with this run's topics."""
    return paging.of(_explained(db, known, run, owned(db, here, Site, site_id), count))


@suggesting.post("/runs/{run}/suggest", response_model=Paged[Suggestion])
@only_computes
def suggest_for_text(
    _run: FinishedRun, known: Known, new: NewText, paging: Paging, count: Count = LISTED
) -> Any:
    """The same as without a run."""
    return suggest_for_new_text(known, new, paging, count)


def _explained(
    db: Db, known: Suggester, run: Run | None, site: Site, count: int
) -> list[dict[str, Any]]:
    return [
        evidence.suggestion.described()
        | {
            "id": evidence.suggestion.heading.id,
            "share": round(evidence.suggestion.share, 3),
            "topics": [{"topic": one.number, "share": round(part, 3)} for one, part in topics],
            "passages": ["".join(text for text, _ in evidence.passage)] if evidence.passage else [],
            "similar_sites": [site_id for site_id, _ in evidence.similar_sites],
        }
        for evidence, _, topics in advice_for(db, known, run, site, count).offers
    ]


@deciding.get("/sites/{site_id}/subjects", response_model=Paged[Subject])
def list_subjects(db: Db, here: ApiHere, site_id: Id, paging: Paging) -> Any:
    """The decisions on a site. Of the accepted headings, the main subject comes first."""
    decided = decisions.decisions_of(db, here, owned(db, here, Site, site_id))
    return paging.of([decisions.described(*pair) for pair in decided])


@deciding.put("/sites/{site_id}/subjects/{heading_id}", status_code=204)
def decide_on_subject(
    db: Db, here: ApiHere, user: ApiUser, site_id: Id, heading_id: Id, new: NewDecision
) -> None:
    """It counts as typed by hand, so its MARC field gets no 883."""
    site, heading = owned(db, here, Site, site_id), owned(db, here, Heading, heading_id)
    decisions.decide(db, here, site, heading, new.decision, user.name)


router = APIRouter()
router.include_router(suggesting)
router.include_router(deciding)
