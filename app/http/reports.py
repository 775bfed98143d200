"""The coverage report and the public site, as files to download."""

from functools import partial
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from fastapi import Request, Response
from fastapi.responses import FileResponse
from markupsafe import Markup
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.coverage import drawing
from app.coverage.overview import Coverage
from app.coverage.summary import summary
from app.db import now
from app.http.responses import download, root
from app.http.templating import templates
from app.publishing.publishing import previewed_zip
from app.settings import bundled, settings
from app.sites.captures import said

REPORT_STYLES = ("base", "layout", "components", "coverage")


def report_file(request: Request, db: Session, collection: Collection) -> Response:
    page = report(collection, Coverage.of(db, collection), str(request.url))
    return download(f"{collection.slug}-coverage.html", page, "text/html")


def report(collection: Collection, coverage: Coverage, asked_at: str = "") -> str:
    """One HTML file. Its marks are links only where this installation's address is known."""
    server = urlsplit(settings().url or asked_at)
    home = f"{server.scheme}://{server.netloc}{root()}/c/{quote(collection.slug)}"
    sheets = (bundled("static") / f"css/{name}.css" for name in REPORT_STYLES)
    return templates.get_template("coverage/report.html").render(
        findings_of(coverage),
        collection=collection,
        home=home if server.netloc else "",
        styles=Markup("\n".join(sheet.read_text("utf-8") for sheet in sheets)),
        today=said(f"{now():%Y%m%d}"),
        is_report=True,
    )


def findings_of(coverage: Coverage) -> dict[str, Any]:
    helpers = {"drawing": drawing, "said": said, "query": partial(urlencode, doseq=True)}
    return {"coverage": coverage, "summary": summary(coverage)} | helpers


def zip_file(db: Session, collection: Collection) -> Response:
    name, headers = f"{collection.slug}-site.zip", {"Cache-Control": "no-store"}
    return FileResponse(previewed_zip(db, collection), filename=name, headers=headers)
