"""The kinds of job that this package does."""

from typing import Any

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.jobs.models import Job
from app.jobs.progress import Progress
from app.jobs.running import Work
from app.jobs.uploads import job_paths

IMPORT = "study.import"


def _import(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    from app.study.store import find_study
    from app.study.taking.paper import import_answers

    with job_paths(job) as paths:
        study = find_study(db, db.get_one(Collection, job.collection_id), job.arguments["study"])
        replace = job.arguments.get("replace", False)
        return import_answers(db, study, paths, progress, replace).as_json()


JOBS: dict[str, Work] = {IMPORT: _import}
