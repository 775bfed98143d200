"""The kinds of job that this package does."""

from typing import Any

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.errors import ConflictError
from app.jobs.models import Job
from app.jobs.progress import Progress
from app.jobs.queue import active_jobs, add_job, start
from app.jobs.running import Work

COPY = "languages.copy"


def plan_topics(db: Session, copy: Collection) -> Job:
    """For the collection of one language. The job copies the sites, and then starts a run."""
    waiting = active_jobs(db, copy, COPY)
    return waiting[0] if waiting else add_job(db, copy, COPY, "Copy the sites", {}, "/runs")


def _copy(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    from app.languages.copying import bring_up_to_date, original_of
    from app.runs.launching import JOB_KIND, plan_run

    copy = db.get_one(Collection, job.collection_id)
    if (original := original_of(db, copy)) is None:
        raise ConflictError("The collection that these sites came from has been deleted.")
    progress.update("Copying the sites")
    bring_up_to_date(db, copy, original)
    if not active_jobs(db, copy, JOB_KIND):
        start(db, plan_run(db, copy)[1])
    return {}


JOBS: dict[str, Work] = {COPY: _copy}
