from typing import Annotated, Any

from fastapi import Depends, Path, Query
from pydantic import BaseModel, Field

from app.api.common import Body, Paged, Paging, collection_router
from app.http.access import ApiHere, Db
from app.jobs.queue import start
from app.runs import defaults, launching, models, store
from app.runs.comparing.table_one import statistics_of

router = collection_router("Runs")


def _run(
    db: Db,
    here: ApiHere,
    run: Annotated[str, Path(pattern="^([0-9]{1,9}|latest)$", description="A number, or latest.")],
) -> models.Run:
    return store.find_run(db, here, run)


ThisRun = Annotated[models.Run, Depends(_run)]


class Run(BaseModel):
    run: int
    preset: str
    state: str = Field(description="queued, running, finished, failed or cancelled.")
    iteration: int
    iterations: int
    topics: int | None
    out_of_date: bool = Field(description="Sites, headings, words or pairs have changed since.")
    settings: dict[str, Any]
    job: int | None


class NewRun(Body):
    preset: str = defaults.PRESET
    iterations: int | None = Field(
        None,
        ge=1,
        le=launching.MOST_ITERATIONS,
        description="If not given: until the topics settle, or 200 for the paper's presets.",
    )
    settings: dict[str, bool | int | float | str] = Field({}, description="Such as seed.")


class Statistics(BaseModel):
    topics: int
    vocabulary: int
    ratio: float
    jaccard: float = Field(description="Times 1,000.")
    sites_per_topic: float
    topics_per_site: float
    linked: float
    coherence: float


def _described(run: models.Run) -> dict[str, Any]:
    return store.described(run) | {"job": run.job_id}


@router.get("/runs", response_model=Paged[Run])
def list_runs(db: Db, here: ApiHere, paging: Paging) -> Any:
    """The newest first."""
    return paging.of(store.all_runs(db, here), _described)


@router.post("/runs", response_model=Run, status_code=202)
def start_run(db: Db, here: ApiHere, new: NewRun) -> Any:
    run, job = launching.plan_run(db, here, new.preset, new.iterations, changes=new.settings)
    start(db, job)
    return _described(run)


@router.get("/runs/{run}", response_model=Run)
def get_run(run: ThisRun) -> Any:
    return _described(run)


@router.delete("/runs/{run}", status_code=204)
def delete_run(db: Db, run: ThisRun) -> None:
    """Refused while it is running, or if a study uses it."""
    store.delete_run(db, run)


@router.get("/runs/{run}/statistics", response_model=Statistics)
def get_statistics(
    run: ThisRun,
    threshold: Annotated[
        int, Query(ge=1, le=100, description="The percentage from which a topic is a site's.")
    ] = defaults.PERCENT,
) -> Any:
    """The run's row of the paper's Table 1."""
    return statistics_of(run, threshold)
