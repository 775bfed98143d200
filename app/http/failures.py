"""Shows each failure in the way that its asker can use: beside a field, as a page, or as JSON."""

from http import HTTPStatus
from urllib.parse import quote, urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy import inspect
from starlette.exceptions import HTTPException

from app.errors import AboutnessError, NotSignedInError
from app.faults import explained
from app.http.edits import StaleEditError
from app.http.responses import is_scripted, redirect_to, render, root


def show_failures(application: FastAPI) -> None:
    for kind in (AboutnessError, RequestValidationError, HTTPException, Exception):
        application.add_exception_handler(kind, show_failure)


def explain(error: Exception) -> tuple[int, str, str | None]:
    """The status, the message and the field at fault."""
    # FastAPI calls any failure to read a form a bad request, even a full disk.
    cause = error.__cause__ if isinstance(error.__cause__, OSError) else None
    match explained(cause if cause and isinstance(error, HTTPException) else error):
        case AboutnessError() as known:
            return known.status, str(known), known.field
        case RequestValidationError() as invalid:
            first = invalid.errors()[0]
            field = next(str(part) for part in reversed(first["loc"]) if isinstance(part, str))
            fault = "this is needed" if first["type"] == "missing" else first["msg"].lower()
            return 400, f"{field.replace('_', ' ').capitalize()}: {fault}.", field
        case HTTPException(status_code=404):
            return 404, "There is nothing at this address.", None
        case HTTPException() as refusal:
            return refusal.status_code, refusal.detail, None
    return 500, "Something unexpected went wrong. The server's log has the details.", None


def own_path(request: Request) -> str:
    """The request's path without the installation's prefix."""
    return request.scope["path"].removeprefix(root())


def is_for_programs(request: Request) -> bool:
    return f"{own_path(request)}/".startswith(("/api/", "/v1/", "/reconcile/"))


def show_failure(request: Request, error: Exception) -> Response:
    response = _answer(request, error)
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    return response


def _answer(request: Request, error: Exception) -> Response:
    status, message, field = explain(error)
    if is_for_programs(request):
        return _problem(status, message, field)
    if is_scripted(request):
        stored = {"stored": error.stored} if isinstance(error, StaleEditError) else {}
        return JSONResponse({"message": message, "field": field} | stored, status)
    if isinstance(error, NotSignedInError) and request.method == "GET":
        wanted = quote(own_path(request)) + (f"?{request.url.query}" if request.url.query else "")
        query = "" if wanted == "/" else "?" + urlencode({"next": wanted})
        return redirect_to(request, f"{root()}/sign-in{query}")
    title = "That did not work" if status in (400, 409) else HTTPStatus(status).phrase.capitalize()
    _forget_expired_rows(request)
    return render(request, "failure.html", status, title=title, message=message)


def _forget_expired_rows(request: Request) -> None:
    """A failed write expires them and their session has closed, so the page must do without."""
    for name in ("user", "collection"):
        if (row := getattr(request.state, name, None)) and inspect(row).expired_attributes:
            delattr(request.state, name)


def _problem(status: int, message: str, field: str | None) -> Response:
    """As RFC 9457 lays it out."""
    title = HTTPStatus(status).phrase
    problem = {"type": "about:blank", "title": title, "status": status, "detail": message}
    return JSONResponse(
        problem | ({"field": field} if field else {}),
        status,
        {"WWW-Authenticate": "Bearer"} if status == 401 else None,
        "application/problem+json",
    )
