"""Shows each failure in the way that its asker can use: beside a field, as a page, or as JSON."""

from http import HTTPStatus
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from app.errors import AboutnessError, NotSignedInError
from app.web.responses import is_scripted, redirect_to, render, root


def show_failures(application: FastAPI) -> None:
    for kind in (AboutnessError, RequestValidationError, HTTPException, Exception):
        application.add_exception_handler(kind, _show)


def explain(error: Exception) -> tuple[int, str, str | None]:
    """The status, the message and the field at fault."""
    match error:
        case AboutnessError():
            return error.status, str(error), error.field
        case RequestValidationError():
            first = error.errors()[0]
            field = next(str(part) for part in reversed(first["loc"]) if isinstance(part, str))
            cause = "this is needed" if first["type"] == "missing" else first["msg"].lower()
            return 400, f"{field.replace('_', ' ').capitalize()}: {cause}.", field
        case HTTPException(status_code=404):
            return 404, "There is nothing at this address.", None
        case HTTPException():
            return error.status_code, error.detail, None
    return 500, "Something unexpected went wrong. The server's log has the details.", None


def _show(request: Request, error: Exception) -> Response:
    status, message, field = explain(error)
    if is_scripted(request):
        return JSONResponse({"message": message, "field": field}, status)
    if isinstance(error, NotSignedInError) and request.method == "GET":
        wanted = request.url.path.removeprefix(root())
        wanted += f"?{request.url.query}" if request.url.query else ""
        return redirect_to(request, f"{root()}/sign-in?{urlencode({'next': wanted})}")
    title = "That did not work" if status in (400, 409) else HTTPStatus(status).phrase.capitalize()
    return render(request, "failure.html", status, title=title, message=message)
