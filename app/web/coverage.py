"""The coverage page, and the report that is made of it."""

from fastapi import Request, Response

from app.coverage.overview import Coverage
from app.heading_list.jobs import PROPOSE, add_proposing_job
from app.http.access import Db, Here, collection_router
from app.http.reports import findings_of, report_file
from app.http.responses import redirect, render
from app.jobs.queue import active_jobs, start

router = collection_router("/coverage")


@router.get("")
def show(request: Request, db: Db, here: Here) -> Response:
    job = next(iter(active_jobs(db, here, PROPOSE)), None)
    findings = findings_of(Coverage.of(db, here))
    return render(request, "coverage/page.html", job=job, is_report=False, **findings)


@router.post("/read")
def read_the_sites(request: Request, db: Db, here: Here) -> Response:
    if not active_jobs(db, here, PROPOSE):
        start(db, add_proposing_job(db, here, whole=False))
    return redirect(request)


@router.get("/report")
def download_report(request: Request, db: Db, here: Here) -> Response:
    return report_file(request, db, here)
