"""The kinds of job that this package does."""

from typing import Any

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.jobs.models import Job
from app.jobs.progress import Progress
from app.jobs.running import Work
from app.jobs.uploads import job_paths
from app.sites.crawling.limits import Limits

IMPORT, CRAWL = "sites.import", "sites.crawl"


def _import(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    from app.sites.importing import import_sites

    with job_paths(job) as paths:
        return import_sites(
            db, db.get_one(Collection, job.collection_id), paths, progress
        ).as_json()


def _crawl(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    from app.sites.crawling.crawl import crawl

    collection = db.get_one(Collection, job.collection_id)
    only = set(job.arguments["sites"]) if "sites" in job.arguments else None
    return crawl(db, collection, Limits.among(job.arguments), progress, only).as_json()


JOBS: dict[str, Work] = {IMPORT: _import, CRAWL: _crawl}
