from typing import Any

from pydantic import BaseModel, Field

from app.api.common import Id, Paged, Paging, collection_router
from app.collections.store import owned
from app.study import models
from app.study.results import results
from app.study.store import summaries
from app.web.access import ApiHere, Db

router = collection_router("Studies")


class Study(BaseModel):
    study: int
    title: str
    state: str
    runs: list[int]
    participants: int
    answers: int


class Scores(BaseModel):
    """A figure is null where there is not enough data."""

    group: str = Field(description="A group's name, or all.")
    run: int
    topics_per_site: float | None
    precision: float | None
    recall: float | None
    f: float | None
    coverage_error: float | None
    intervals: dict[str, list[float] | None] = Field(description="95%, for each figure above.")


class Row(Scores):
    model_topics_per_site: float
    alpha: float | None = Field(description="Krippendorff's, between participants.")


class Difference(Scores):
    minus_run: int


class Results(BaseModel):
    study: int
    simulated: bool = Field(description="Some answers were not given by people.")
    participants: int
    answers: int
    rows: list[Row]
    differences: list[Difference]


@router.get("/studies", response_model=Paged[Study])
def list_studies(db: Db, here: ApiHere, paging: Paging) -> Any:
    return paging.of(summaries(db, here))


@router.get("/studies/{study_id}/results", response_model=Results)
def get_results(db: Db, here: ApiHere, study_id: Id) -> Any:
    """The paper's Table 2, with intervals and the differences between conditions."""
    return results(db, owned(db, here, models.Study, study_id))
