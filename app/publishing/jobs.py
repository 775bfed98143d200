"""The kinds of job that this package does."""

from typing import Any

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.jobs.models import Job
from app.jobs.progress import Progress
from app.jobs.queue import active_jobs, add_job, start
from app.jobs.running import Work

PREVIEW = "publishing.preview"


def start_preview(db: Session, collection: Collection) -> Job:
    """A job reads the choices when it starts, so one that is still waiting will do."""
    waiting = [job for job in active_jobs(db, collection, PREVIEW) if job.state == "queued"]
    if waiting:
        return waiting[0]
    return start(db, add_job(db, collection, PREVIEW, "Make the public site", {}, "/publish"))


def _preview(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    from app.publishing.publishing import make_preview

    return make_preview(db, db.get_one(Collection, job.collection_id), progress)


JOBS: dict[str, Work] = {PREVIEW: _preview}
