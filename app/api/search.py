from typing import Annotated, Any

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, Query, Request
from pydantic import BaseModel, Field

from app.api.common import Paged, Paging, collection_router
from app.api.waiting import readable_collection
from app.collections.models import Collection
from app.db import LARGEST_ID, session
from app.http.access import ApiHere, Db
from app.jobs.progress import Progress
from app.search import index
from app.search.analysis import LONGEST_QUERY
from app.search.facets import STATES
from app.search.service import Asked, By, Search

_indexing = CapacityLimiter(2)


async def _indexed(request: Request) -> None:
    """A program finds what it has just imported. It waits before it takes a page's connection."""
    if collection_id := await to_thread.run_sync(_behind, request):
        await to_thread.run_sync(_update, collection_id, limiter=_indexing)


def _behind(request: Request) -> int | None:
    with session() as db:
        here = readable_collection(db, request)
        return here.id if here and index.outdated(here, index.stamps_of(db, here)) else None


def _update(collection_id: int) -> None:
    with session() as db:
        if collection := db.get(Collection, collection_id):
            index.update_index(db, collection, Progress())


router = collection_router("Search", Depends(_indexed))


class FoundSite(BaseModel):
    id: int
    site: str
    title: str
    score: float = Field(description="Above 1 if it has the words, and otherwise a cosine.")
    passage: str = Field(description="The few lines that show best why it was found.")
    found_by: By | None = Field(description="words or meaning; null if it was only filtered.")


class FoundHeading(BaseModel):
    id: int
    label: str


class FoundTopic(BaseModel):
    topic: int
    title: str


class Found(Paged[FoundSite]):
    headings: list[FoundHeading]
    topics: list[FoundTopic]
    lacks_meaning: bool = Field(description="Meaning was wanted, but the sites are not yet read.")


def _filter(description: str) -> Any:
    return Query(default_factory=list, description=f"{description} Repeat it for any of several.")


def _filters(
    heading: Annotated[list[int], _filter("The id of an accepted heading.")],
    suggested: Annotated[list[int], _filter("The id of a heading that is only suggested.")],
    topic: Annotated[list[int], _filter("The number of a current topic.")],
    place: Annotated[list[str], _filter("An accepted place, as Michigan--Detroit.")],
    named: Annotated[list[str], _filter("The place that the text names most.")],
    language: Annotated[list[str], _filter("A code, as fr.")],
    year: Annotated[list[str], _filter("Of capture, as 2019 or 2015-2020.")],
    state: Annotated[list[str], _filter(f"One of {', '.join(STATES)}.")],
) -> dict[str, list[str]]:
    given: dict[str, list[Any]] = {"heading": heading, "suggested": suggested, "topic": topic}
    given |= {"place": place, "named": named, "language": language, "year": year, "state": state}
    return {name: list(map(str, values)) for name, values in given.items() if values}


@router.get("/search", response_model=Found)
def search(
    db: Db,
    here: ApiHere,
    paging: Paging,
    filters: Annotated[dict[str, list[str]], Depends(_filters)],
    q: Annotated[str, Query(max_length=LONGEST_QUERY, description="A phrase is quoted.")] = "",
    like: Annotated[int | None, Query(ge=1, le=LARGEST_ID, description="A site's id.")] = None,
    by: By = By.BOTH,
) -> Any:
    """Sites by their full text, the best first, with the headings and topics that match."""
    found = Search(db, here, Asked(q, like, by, filters))
    page = paging.of(list(found.scores), int)
    return page | {
        "items": [hit.described() for hit in found.hits(page["items"])],
        "headings": [{"id": one.id, "label": one.label} for one in found.headings()],
        "topics": [{"topic": one.number, "title": one.title} for one in found.topics()],
        "lacks_meaning": found.lacks_meaning,
    }
