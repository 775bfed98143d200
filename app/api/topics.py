from typing import Any

from pydantic import BaseModel, Field

from app.api.common import Body, Id, Paged, Paging, collection_router
from app.api.runs import ThisRun
from app.errors import NotFoundError
from app.http.access import Db, only_computes
from app.runs import topics
from app.runs.finished import open_run

router = collection_router("Topics")


class Word(BaseModel):
    word: str
    probability: float


class Offer(BaseModel):
    label: str
    uri: str | None
    score: float = Field(description="Higher is better. It is no probability.")


class Topic(BaseModel):
    topic: int
    share: float = Field(description="Of the collection's words.")
    heading: str | None
    words: list[Word] = Field(description="The top twenty.")
    name: str | None
    verdict: str | None = Field(description="good, mixed or junk.")
    coherence: float
    kind: str = Field(description="subject, place or boilerplate.")
    offers: list[Offer] = Field(description="Up to five headings, from the list and from LCSH.")


class Share(BaseModel):
    topic: int
    share: float


class Text(Body):
    text: str


@router.get("/runs/{run}/topics", response_model=Paged[Topic])
def list_topics(db: Db, run: ThisRun, paging: Paging) -> Any:
    """The largest first."""
    return paging.of(topics.described_topics(db, run))


@router.get("/runs/{run}/sites/{site_id}/topics", response_model=Paged[Share])
def list_topics_of_site(db: Db, run: ThisRun, site_id: Id, paging: Paging) -> Any:
    """Those that make up at least 1% of the site."""
    finished = open_run(run)
    if (row := finished.snapshot.site_rows.get(site_id)) is None:
        raise NotFoundError(f"Run {run.id} did not model site {site_id}.")
    shares = finished.site_shares[row]
    found = topics.ranked(finished, topics.topics_of(db, run), shares, topics.LEAST_SHARE)
    return paging.of([{"topic": topic.number, "share": share} for topic, share in found])


@router.post("/runs/{run}/infer", response_model=Paged[Share])
@only_computes
def find_topics_of_text(db: Db, run: ThisRun, new: Text, paging: Paging) -> Any:
    """Those that make up at least 1% of a new text. The run does not change."""
    return paging.of(topics.topics_of_text(db, run, new.text))
