"""The kinds of job that this package does."""

from typing import Any

from sqlalchemy.orm import Session

from app.jobs.models import Job
from app.jobs.progress import Progress
from app.jobs.running import Work
from app.operations.backing_up import keep_backup


def _back_up(_db: Session, _job: Job, progress: Progress) -> dict[str, Any]:
    return {"backup": keep_backup("aboutness", progress).name}


JOBS: dict[str, Work] = {"backup": _back_up}
