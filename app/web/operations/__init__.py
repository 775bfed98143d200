"""The administrator's pages: jobs, workers, disk use and backups."""

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import FileResponse
from sqlalchemy import select

from app.collections.models import Collection
from app.http.access import Db, administrator
from app.http.responses import redirect, render
from app.jobs.models import ACTIVE, Job
from app.jobs.queue import add_job, start
from app.jobs.recovery import live_workers
from app.operations import backing_up, status
from app.web.listing import Listing

router = APIRouter(prefix="/admin", dependencies=[Depends(administrator)])


@router.get("")
def overview(request: Request, db: Db, listing: Listing) -> Response:
    jobs = select(Job, Collection.name).outerjoin(Collection)
    jobs = jobs.where(Job.title.icontains(listing.q, autoescape=True))
    orders = {"started": Job.id, "title": Job.title, "state": Job.state}
    return render(
        request,
        "operations/overview.html",
        workers=live_workers(db),
        active=db.scalars(select(Job).where(Job.state.in_(ACTIVE))).all(),
        disk=status.disk_use(db),
        shown=listing.of_query(db, jobs, orders, "-started"),
    )


@router.get("/backups")
def backups(request: Request, db: Db) -> Response:
    job = db.scalar(select(Job).filter_by(kind="backup").order_by(Job.id.desc()).limit(1))
    return render(request, "operations/backups.html", backups=backing_up.kept_backups(), job=job)


@router.post("/backups")
def make_backup(request: Request, db: Db) -> Response:
    start(db, add_job(db, None, "backup", "Make a backup", {}, "/admin/backups"))
    return redirect(request, "/admin/backups")


@router.get("/backups/{name}")
def download_backup(name: str) -> Response:
    path = backing_up.find_backup(name)
    return FileResponse(path, filename=path.name, headers={"Cache-Control": "no-store"})


@router.post("/backups/{name}/delete")
def delete_backup(request: Request, name: str) -> Response:
    backing_up.find_backup(name).unlink(missing_ok=True)
    return redirect(request, "/admin/backups", "The backup was deleted.")
