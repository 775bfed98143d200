from sqlalchemy import select

import app.worker  # noqa: F401 (it maps the kinds of job to their functions)
from app.cataloguing.upkeep import TITLES, UPKEEP
from app.jobs.models import Job
from app.jobs.running import run_queued
from app.upkeep import keep_up


def catch_up(db):
    """Bring every collection's suggestions up to date in this process, as a worker would."""
    queued = select(Job.id).where(Job.state == "queued", Job.kind.in_(TITLES))
    db.commit()
    while keep_up(db, UPKEEP) or (job_ids := db.scalars(queued).all()):
        for job_id in job_ids:
            run_queued(job_id)
    db.expire_all()
