"""Shows a new link or token once. Only its hash is stored, so a cookie carries it to the page."""

from typing import Any

from fastapi import Request, Response

from app.http.responses import redirect, render, set_cookie

ONCE_COOKIE = "aboutness_once"


def redirect_with_secret(request: Request, path: str, secret: str) -> Response:
    response = redirect(request, path)
    set_cookie(request, response, ONCE_COOKIE, f"{path}:{secret}", seconds=60)
    return response


def render_with_secret(request: Request, path: str, template: str, **context: Any) -> Response:
    meant_for, _, secret = request.cookies.get(ONCE_COOKIE, "").partition(":")
    response = render(request, template, secret=secret if meant_for == path else "", **context)
    if meant_for == path:
        set_cookie(request, response, ONCE_COOKIE, "", seconds=0)
    return response
