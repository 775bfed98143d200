"""The ways in: the first account's link, an invitation or reset link, and a password."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from app.accounts import credentials, people, signing_in
from app.accounts.models import User
from app.accounts.passwords import SHORTEST_PASSWORD
from app.http.access import SIGN_IN_COOKIE, Db
from app.http.responses import redirect, render, set_cookie

router = APIRouter()

Field = Annotated[str, Form()]

PASSWORD_HINT = f"At least {SHORTEST_PASSWORD} characters. A few unrelated words make a good one."


def enter(request: Request, db: Db, user: User, path: str = "/", notice: str = "") -> Response:
    response = redirect(request, path, notice)
    lasts = int(signing_in.sign_in_lasts().total_seconds())
    set_cookie(request, response, SIGN_IN_COOKIE, signing_in.sign_in(db, user), lasts)
    return response


def client_address(request: Request) -> str:
    return request.client.host if request.client else ""


def _on_this_site(path: str) -> str:
    """Browsers read `//host` and `/\\host` as another site, and skip tabs and newlines."""
    return path if re.fullmatch(r"/(?![/\\])[^\x00-\x20]*", path) else "/"


@router.get("/welcome/{secret}")
def welcome(request: Request, db: Db, secret: str) -> Response:
    credentials.check_link(db, "welcome", secret)
    return render(request, "accounts/welcome.html", hint=PASSWORD_HINT)


@router.post("/welcome/{secret}")
def create_first(request: Request, db: Db, secret: str, name: Field, password: Field) -> Response:
    return enter(request, db, people.create_first_user(db, secret, name, password))


@router.get("/join/{secret}")
def invitation(request: Request, db: Db, secret: str) -> Response:
    person = people.invited(db, secret)
    return render(request, "accounts/join.html", person=person, hint=PASSWORD_HINT)


@router.post("/join/{secret}")
def choose_password(request: Request, db: Db, secret: str, password: Field) -> Response:
    return enter(request, db, people.follow_password_link(db, secret, password))


@router.get("/sign-in")
def sign_in_page(request: Request, db: Db) -> Response:
    return render(request, "accounts/sign_in.html", is_new=not people.administrators(db))


@router.post("/sign-in")
def sign_in(request: Request, db: Db, name: Field, password: Field, next: str = "/") -> Response:
    user = signing_in.check_password(db, name, password, client_address(request))
    return enter(request, db, user, _on_this_site(next))


@router.post("/sign-out")
def sign_out(request: Request, db: Db) -> Response:
    signing_in.sign_out(db, request.cookies.get(SIGN_IN_COOKIE, ""))
    response = redirect(request, "/sign-in")
    set_cookie(request, response, SIGN_IN_COOKIE, "", seconds=0)
    return response
