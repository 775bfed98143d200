"""The list of collections, and each one's settings."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, Request, Response

from app.accounts.roles import collections_of
from app.collections import store
from app.collections.languages import LANGUAGES
from app.errors import InputError
from app.http.access import Db, Here, SignedIn, administrator, curator
from app.http.edits import Edited
from app.http.responses import redirect, redirect_to, render, root
from app.sites.editing import change_settings

router = APIRouter()

Field = Annotated[str, Form()]


@router.get("/")
def index(request: Request, db: Db, user: SignedIn) -> Response:
    found = collections_of(db, user)
    return render(request, "collections/index.html", collections=found, languages=LANGUAGES)


@router.post("/collections", dependencies=[Depends(administrator)])
def create(
    request: Request, db: Db, name: Field, description: Field = "", language: Field = "en"
) -> Response:
    made = store.create_collection(db, name, description, language)
    return redirect(request, f"/c/{quote(made.slug)}/")


@router.get("/c/{collection}/settings", dependencies=[Depends(curator)])
def settings(request: Request) -> Response:
    return render(request, "collections/settings.html", languages=LANGUAGES)


@router.post("/c/{collection}/settings")
def change(
    request: Request,
    db: Db,
    here: Here,
    edit: Edited,
    name: Field,
    language: Field,
    description: Field = "",
) -> Response:
    typed = {"name": name, "description": description, "language": language}
    change_settings(db, here, **edit.merged(typed, {key: getattr(here, key) for key in typed}))
    return redirect(request, "/settings", "Saved.")


@router.post("/c/{collection}/delete", dependencies=[Depends(administrator)])
def delete(request: Request, db: Db, here: Here, confirmation: Field = "") -> Response:
    if store.slug_of(confirmation) != store.slug_of(here.name):
        raise InputError(f"Type “{here.name}” to confirm.", field="confirmation")
    store.delete_collection(db, here)
    return redirect_to(request, f"{root()}/", f"“{here.name}” was deleted.")
