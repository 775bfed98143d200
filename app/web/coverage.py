"""The coverage page, and the report that is made of it."""

from functools import partial
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from fastapi import Request, Response
from markupsafe import Markup
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.coverage import drawing
from app.coverage.overview import Coverage
from app.coverage.summary import summary
from app.db import now
from app.heading_list.jobs import PROPOSE, add_proposing_job
from app.jobs.queue import active_jobs, start
from app.settings import bundled, settings
from app.sites.captures import said
from app.web.access import Db, Here, collection_router
from app.web.responses import download, redirect, render, root
from app.web.templating import templates

router = collection_router("/coverage")

REPORT_STYLES = ("base", "layout", "components", "coverage")


@router.get("")
def show(request: Request, db: Db, here: Here) -> Response:
    job = next(iter(active_jobs(db, here, PROPOSE)), None)
    findings = _findings(Coverage.of(db, here))
    return render(request, "coverage/page.html", job=job, is_report=False, **findings)


@router.post("/read")
def read_the_sites(request: Request, db: Db, here: Here) -> Response:
    if not active_jobs(db, here, PROPOSE):
        start(db, add_proposing_job(db, here, whole=False))
    return redirect(request)


@router.get("/report")
def download_report(request: Request, db: Db, here: Here) -> Response:
    return report_file(request, db, here)


def report_file(request: Request, db: Session, collection: Collection) -> Response:
    page = report(collection, Coverage.of(db, collection), str(request.url))
    return download(f"{collection.slug}-coverage.html", page, "text/html")


def report(collection: Collection, coverage: Coverage, asked_at: str = "") -> str:
    """One HTML file. Its marks are links only where this installation's address is known."""
    server = urlsplit(settings().url or asked_at)
    home = f"{server.scheme}://{server.netloc}{root()}/c/{quote(collection.slug)}"
    sheets = (bundled("static") / f"css/{name}.css" for name in REPORT_STYLES)
    return templates.get_template("coverage/report.html").render(
        _findings(coverage),
        collection=collection,
        home=home if server.netloc else "",
        styles=Markup("\n".join(sheet.read_text("utf-8") for sheet in sheets)),
        today=said(f"{now():%Y%m%d}"),
        is_report=True,
    )


def _findings(coverage: Coverage) -> dict[str, Any]:
    helpers = {"drawing": drawing, "said": said, "query": partial(urlencode, doseq=True)}
    return {"coverage": coverage, "summary": summary(coverage)} | helpers
