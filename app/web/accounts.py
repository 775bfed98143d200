"""The first account, signing in and signing out."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from app.accounts import people, signing_in
from app.accounts.models import User
from app.web.access import SIGN_IN_COOKIE, Db
from app.web.responses import redirect, render, set_cookie

router = APIRouter()

Field = Annotated[str, Form()]


def _enter(request: Request, db: Db, user: User, path: str = "/") -> Response:
    response = redirect(request, path)
    lasts = int(signing_in.sign_in_lasts().total_seconds())
    set_cookie(request, response, SIGN_IN_COOKIE, signing_in.sign_in(db, user), lasts)
    return response


@router.get("/welcome/{secret}")
def welcome(request: Request) -> Response:
    return render(request, "accounts/sign_in.html", first=True)


@router.post("/welcome/{secret}")
def create_first(request: Request, db: Db, secret: str, name: Field, password: Field) -> Response:
    return _enter(request, db, people.create_first_user(db, secret, name, password))


@router.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    return render(request, "accounts/sign_in.html", first=False)


@router.post("/sign-in")
def sign_in(request: Request, db: Db, name: Field, password: Field) -> Response:
    return _enter(request, db, signing_in.check_password(db, name, password, ""))


@router.post("/sign-out")
def sign_out(request: Request, db: Db) -> Response:
    signing_in.sign_out(db, request.cookies.get(SIGN_IN_COOKIE, ""))
    return redirect(request, "/sign-in")
