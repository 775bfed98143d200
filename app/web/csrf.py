"""A form counts only if it repeats a cookie that no other site can read."""

import secrets

from fastapi import Request

from app.errors import ForbiddenError

CSRF_COOKIE = "aboutness_csrf"


def csrf_token(request: Request) -> str:
    return request.cookies.get(CSRF_COOKIE) or secrets.token_urlsafe(24)


async def check_csrf(request: Request) -> None:
    if request.method in ("GET", "HEAD"):
        return
    expected = request.cookies.get(CSRF_COOKIE, "")
    given = request.headers.get("X-CSRF-Token") or str((await request.form()).get("csrf", ""))
    # A neighbour on another port or subdomain could plant the cookie; the browser tells on it.
    from_here = request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"
    if not (from_here and expected and secrets.compare_digest(expected.encode(), given.encode())):
        raise ForbiddenError("This form has expired. Reload the page and try again.")
