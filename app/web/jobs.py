"""A job's page: its progress while it works, and its report afterwards."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Request, Response
from sqlalchemy import select

from app.collections.models import Collection
from app.db import LARGEST_ID
from app.errors import NotFoundError
from app.files.report import skips_by_reason
from app.http.access import Db, Here, SignedIn, administrator, current_collection
from app.http.responses import download_csv, redirect, render
from app.jobs import queue
from app.jobs.models import Job
from app.web.listing import Listing
from app.workflow import workflow_status

router = APIRouter()


def _permitted_job(
    request: Request, job_id: Annotated[int, Path(le=LARGEST_ID)], db: Db, user: SignedIn
) -> Job:
    job = db.get(Job, job_id)
    if job is None:
        raise NotFoundError(f"There is no job {job_id}.")
    if job.collection_id is None:
        administrator(user)
    else:
        current_collection(request, db.get_one(Collection, job.collection_id).slug, db, user)
    return job


ThisJob = Annotated[Job, Depends(_permitted_job)]


def _skipped(job: Job) -> list[dict[str, Any]]:
    return (job.result or {}).get("skipped", [])


@router.get("/c/{collection}/activity")
def activity(request: Request, db: Db, here: Here, listing: Listing) -> Response:
    jobs = select(Job).where(
        Job.collection_id == here.id, Job.title.icontains(listing.q, autoescape=True)
    )
    orders = {"started": Job.id, "title": Job.title, "state": Job.state}
    shown = listing.of_query(db, jobs, orders, "-started")
    return render(request, "jobs/activity.html", shown=shown)


@router.get("/jobs/{job_id}")
def show(request: Request, db: Db, job: ThisJob, listing: Listing) -> Response:
    skipped = _skipped(job)
    here = None if job.is_active else getattr(request.state, "collection", None)
    wanted = listing.q.casefold()
    found = [skip for skip in skipped if wanted in f"{skip['item']} {skip['reason']}".casefold()]
    return render(
        request,
        "jobs/job.html",
        job=job,
        standing=here and workflow_status(db, here),
        reasons=skips_by_reason(skipped),
        shown=listing.of_list(found, {"place": lambda _: 0}, "place"),
    )


@router.get("/jobs/{job_id}/progress")
def progress(request: Request, job: ThisJob) -> Response:
    return render(request, "jobs/progress.html", job=job)


@router.get("/jobs/{job_id}/skipped.csv")
def skipped_csv(job: ThisJob) -> Response:
    rows = [(skip["item"], skip["reason"]) for skip in _skipped(job)]
    return download_csv(f"skipped-{job.id}.csv", ["item", "reason"], rows)


@router.post("/jobs/{job_id}/cancel")
def cancel(request: Request, db: Db, job: ThisJob) -> Response:
    queue.cancel(db, job)
    return redirect(request)
