"""A form counts only if it carries a token that no other site can know."""

import secrets

from fastapi import Request

from app.accounts.secret import signature
from app.errors import ForbiddenError
from app.http.access import SIGN_IN_COOKIE
from app.http.long_forms import whole_form

CSRF_COOKIE = "aboutness_csrf"


def token_for(sign_in_secret: str) -> str:
    return signature("form", sign_in_secret)


def csrf_token(request: Request) -> str:
    """Signed for the sign-in. Someone who has none repeats a cookie instead."""
    if sign_in_secret := request.cookies.get(SIGN_IN_COOKIE):
        return token_for(sign_in_secret)
    return request.cookies.get(CSRF_COOKIE) or secrets.token_urlsafe(24)


async def check_csrf(request: Request) -> None:
    if request.method in ("GET", "HEAD"):
        return
    given = request.headers.get("X-CSRF-Token") or str((await whole_form(request)).get("csrf", ""))
    # A neighbour on another port or subdomain could plant a cookie; the browser tells on it.
    from_here = request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"
    if not (from_here and secrets.compare_digest(csrf_token(request).encode(), given.encode())):
        raise ForbiddenError("This form has expired. Reload the page and try again.")
