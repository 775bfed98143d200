import io
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy.orm import Session

from app.api.common import Body, Id, collection_router
from app.collections.models import Collection
from app.errors import NotFoundError
from app.http.access import ApiHere, Db
from app.jobs import models, queue
from app.jobs.uploads import store_upload

router = collection_router("Jobs")


class Job(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: int
    title: str
    state: str = Field(description="queued, running, finished, failed or cancelled.")
    stage: str
    fraction: float | None = Field(description="How much of the stage is done.")
    seconds_left: float | None
    error: str
    result: dict[str, Any] | None = Field(description="An import's added, updated and skipped.")


def start_import(
    db: Session, collection: Collection, kind: str, noun: str, records: Sequence[Body]
) -> models.Job:
    """As a JSON Lines file, so that the records are treated just as an upload is."""
    lines = "\n".join(record.model_dump_json(exclude_defaults=True) for record in records)
    arguments = store_upload([(f"{noun}.jsonl", io.BytesIO(lines.encode()))])
    title = f"Import {noun} through the API"
    return queue.start(db, queue.add_job(db, collection, kind, title, arguments, f"/{noun}"))


@router.get("/jobs/{job_id}", response_model=Job)
def get_job(db: Db, here: ApiHere, job_id: Id) -> models.Job:
    """Ask again until its state is no longer queued or running."""
    job = db.get(models.Job, job_id)
    if job is None or job.collection_id != here.id:
        raise NotFoundError(f"“{here.name}” has no job {job_id}.")
    return job


@router.post("/jobs/{job_id}/cancel", response_model=Job, status_code=202)
def cancel_job(db: Db, here: ApiHere, job_id: Id) -> models.Job:
    job = get_job(db, here, job_id)
    queue.cancel(db, job)
    return job
