"""The three ways to answer: a page, a move to another page, or a download."""

from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import quote, unquote

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse

from app.files.tables import write_csv
from app.http.csrf import CSRF_COOKIE, csrf_token
from app.http.templating import templates
from app.jobs.models import Job
from app.settings import settings

NOTICE_COOKIE = "aboutness_notice"


def root() -> str:
    return settings().path_prefix.rstrip("/")


def home(request: Request) -> str:
    """The address of the request's collection, or the root where it has none."""
    collection = getattr(request.state, "collection", None)
    return f"{root()}/c/{quote(collection.slug)}" if collection else root()


def is_scripted(request: Request) -> bool:
    return request.headers.get("X-Requested-With") == "fetch"


def set_cookie(
    request: Request, response: Response, name: str, value: str, seconds: int | None = None
) -> None:
    secure = request.url.scheme == "https"
    response.set_cookie(name, value, seconds, path=root() or "/", secure=secure, httponly=True)


def render(request: Request, template: str, status: int = 200, **context: Any) -> Response:
    token = csrf_token(request)
    notice = "" if is_scripted(request) else unquote(request.cookies.get(NOTICE_COOKIE, ""))
    page = templates.get_template(template).render(
        {
            "request": request,
            "root": root(),
            "home": home(request),
            "user": getattr(request.state, "user", None),
            "collection": getattr(request.state, "collection", None),
            "may_edit": getattr(request.state, "may_edit", False),
            "csrf_token": token,
            "notice": notice,
            "components": {},
        }
        | context
    )
    response = HTMLResponse(page, status, {"Cache-Control": "no-store"})
    if CSRF_COOKIE not in request.cookies:
        set_cookie(request, response, CSRF_COOKIE, token)
    if notice:
        set_cookie(request, response, NOTICE_COOKIE, "", seconds=0)
    return response


def redirect(request: Request, path: str | None = None, notice: str = "") -> Response:
    """Go to `path` below `home`, or without one back to the same page, and say `notice` there."""
    location = request.headers.get("Referer", "") if path is None else home(request) + path
    return redirect_to(request, location or f"{home(request)}/", notice)


def redirect_to(request: Request, location: str, notice: str = "") -> Response:
    if is_scripted(request) and request.method != "GET":
        return JSONResponse({"location": location, "notice": notice})
    response = RedirectResponse(location, 303)
    if notice:
        set_cookie(request, response, NOTICE_COOKIE, quote(notice[:300]))
    return response


def download(name: str, content: bytes | str, media_type: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})


def download_csv(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Response:
    return download(name, write_csv(header, rows), "text/csv")


def show_job(request: Request, job: Job) -> Response:
    return redirect_to(request, f"{root()}/jobs/{job.id}")
