"""Bringing sites in: from files, and from the live web."""

from typing import Annotated, Literal

from fastapi import Depends, Form, Request, Response
from sqlalchemy import select

from app.http.access import Db, Here, collection_router, curator
from app.http.responses import redirect, render, show_job
from app.jobs.models import Job
from app.jobs.queue import add_job, start
from app.sites.crawling.limits import BOUNDS, Limits
from app.sites.crawling.planning import abandon_crawl, count_choices, last_limits, plan_crawl
from app.sites.jobs import CRAWL, IMPORT
from app.web.sites.index import Ticked
from app.web.uploads import Upload

router = collection_router("/sites")

Number = Annotated[int, Form()]


def _recent(db: Db, here: Here, kind: str) -> list[Job]:
    jobs = select(Job).filter_by(collection_id=here.id, kind=kind)
    return list(db.scalars(jobs.order_by(Job.id.desc()).limit(8)))


@router.get("/import", dependencies=[Depends(curator)])
def importing(request: Request, db: Db, here: Here) -> Response:
    return render(request, "sites/import.html", reports=_recent(db, here, IMPORT))


@router.post("/import")
def import_files(request: Request, db: Db, here: Here, upload: Upload) -> Response:
    title = f"Import sites from {upload.title}"
    job = add_job(db, here, IMPORT, title, upload.arguments, "/sites")
    return show_job(request, start(db, job))


@router.get("/crawl", dependencies=[Depends(curator)])
def crawling(request: Request, db: Db, here: Here) -> Response:
    reports = _recent(db, here, CRAWL)
    return render(
        request,
        "sites/crawl.html",
        reports=reports,
        crawlable=count_choices(db, here),
        limits=last_limits(db, here),
        bounds=BOUNDS,
    )


@router.post("/crawl")
def crawl(
    request: Request,
    db: Db,
    here: Here,
    which: Annotated[Literal["unfinished", "empty", "all"], Form()] = "all",
    depth: Number = Limits.depth,
    pages: Number = Limits.pages,
    megabytes: Number = Limits.megabytes,
    page_seconds: Number = Limits.page_seconds,
    site_minutes: Number = Limits.site_minutes,
) -> Response:
    limits = Limits(depth, pages, megabytes, page_seconds, site_minutes)
    return show_job(request, start(db, plan_crawl(db, here, limits, which)))


@router.post("/crawl-again")
def crawl_again(request: Request, db: Db, here: Here, sites: Ticked) -> Response:
    job = plan_crawl(db, here, last_limits(db, here), [site.id for site in sites])
    return show_job(request, start(db, job))


@router.post("/crawl-resume")
def resume(request: Request, db: Db, here: Here) -> Response:
    return show_job(request, start(db, plan_crawl(db, here, last_limits(db, here), "unfinished")))


@router.post("/crawl-abandon")
def abandon(request: Request, db: Db, here: Here) -> Response:
    abandon_crawl(db, here)
    return redirect(request)
