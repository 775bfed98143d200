"""The kinds of job that this package does."""

from typing import Any

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.errors import ConflictError
from app.jobs.models import Job
from app.jobs.progress import Progress
from app.jobs.queue import add_job
from app.jobs.running import Work
from app.suggest import state

PROPOSE = "headings.propose"


def add_proposing_job(db: Session, collection: Collection, whole: bool) -> Job:
    if not state.site_ids(db, collection):
        raise ConflictError(f"“{collection.name}” has no sites to read. Import some first.")
    arguments = {"whole": whole}
    return add_job(db, collection, PROPOSE, "Propose headings", arguments, "/headings/propose")


def _propose(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    from app.heading_list.proposals.tally import Tally

    collection = db.get_one(Collection, job.collection_id)
    tally = Tally.of(db, collection, progress, job.arguments["whole"])
    tally.save(collection)
    return {"sites": len(tally.site_ids)}


JOBS: dict[str, Work] = {PROPOSE: _propose}
