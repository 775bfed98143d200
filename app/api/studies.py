from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from app.api.common import Id, Paged, Paging, collection_router
from app.collections.store import owned
from app.http.access import ApiHere, Db
from app.study import models
from app.study.results.report import results
from app.study.store import summaries

router = collection_router("Studies")


class Study(BaseModel):
    study: int
    title: str
    state: str
    task: str
    runs: list[int]
    sources: list[str] = Field(description="Of a study of headings.")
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


class Figures(BaseModel):
    """Of any task but coverage: a `run` or a `source`, and the task's own measures."""

    model_config = ConfigDict(extra="allow")

    group: str = Field(description="A group's name, or all.")
    intervals: dict[str, list[float] | None] = Field(description="95%, for each measure.")


class Results(BaseModel):
    study: int
    task: str
    simulated: bool = Field(description="Some answers were not given by people.")
    participants: int
    answers: int
    rows: list[Annotated[Row | Figures, Field(union_mode="left_to_right")]]
    differences: list[Annotated[Difference | Figures, Field(union_mode="left_to_right")]]


@router.get("/studies", response_model=Paged[Study])
def list_studies(db: Db, here: ApiHere, paging: Paging) -> Any:
    return paging.of(summaries(db, here))


@router.get("/studies/{study_id}/results", response_model=Results)
def get_results(db: Db, here: ApiHere, study_id: Id) -> Any:
    """Each condition's scores, with intervals and the differences between them."""
    return results(db, owned(db, here, models.Study, study_id))
