"""The administrator's list of people, their roles, and their invitation and reset links."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response

from app.accounts import people, roles, tokens
from app.accounts.models import User
from app.collections.store import all_collections, find_collection
from app.http.access import Db, administrator
from app.http.responses import redirect, render
from app.settings import settings
from app.web.accounts.shown_once import redirect_with_secret, render_with_secret
from app.web.accounts.sign_in import Field
from app.web.listing import Listing

router = APIRouter(prefix="/admin/people", dependencies=[Depends(administrator)])

Ticked = Annotated[bool, Form()]


def _person(db: Db, user_id: int) -> User:
    return people.user_by_id(db, user_id)


Person = Annotated[User, Depends(_person)]


def _page_of(person: User) -> str:
    return f"/admin/people/{person.id}"


@router.get("")
def index(request: Request, db: Db, listing: Listing) -> Response:
    found = [each for each in people.everyone(db) if people.folded(listing.q) in each.folded_name]
    orders = {
        "name": lambda each: each.folded_name,
        "seen": lambda each: each.signed_in_at or each.created_at.min,
    }
    return render(
        request,
        "accounts/people.html",
        shown=listing.of_list(found, orders, "name"),
        roles=roles.all_roles(db),
        collections={each.slug: each.name for each in all_collections(db)},
    )


@router.post("")
def invite(request: Request, db: Db, name: Field, role: Field, collection: Field = "") -> Response:
    person = people.create_user(db, name, is_administrator=role == "administrator")
    if not person.is_administrator:
        roles.set_role(db, person, find_collection(db, collection), role)
    return new_link(request, db, person)


@router.get("/{user_id}")
def show(request: Request, db: Db, person: Person) -> Response:
    return render_with_secret(
        request,
        _page_of(person),
        "accounts/person.html",
        person=person,
        address=(settings().url or str(request.base_url)).rstrip("/"),
        link_days=people.LINK_LASTS.days,
        collections=all_collections(db),
        roles=roles.all_roles(db)[person.id],
        tokens=tokens.tokens_of(db, person),
    )


@router.post("/{user_id}/link")
def new_link(request: Request, db: Db, person: Person) -> Response:
    return redirect_with_secret(request, _page_of(person), people.password_link(db, person))


@router.post("/{user_id}/role")
def set_role(request: Request, db: Db, person: Person, collection: Field, role: Field) -> Response:
    roles.set_role(db, person, find_collection(db, collection), role)
    return redirect(request, _page_of(person), "Saved.")


@router.post("/{user_id}/administrator")
def set_administrator(request: Request, db: Db, person: Person, wanted: Ticked) -> Response:
    people.set_administrator(db, person, wanted)
    return redirect(request, _page_of(person) if request.state.user.is_administrator else "/")


@router.post("/{user_id}/tokens/{token_id}/revoke")
def revoke_token(request: Request, db: Db, person: Person, token_id: int) -> Response:
    tokens.revoke_token(db, person, token_id)
    return redirect(request, _page_of(person), "The token no longer works.")


@router.post("/{user_id}/remove")
def remove(request: Request, db: Db, person: Person) -> Response:
    people.remove_user(db, person)
    return redirect(request, "/admin/people", f"{person.name} was removed.")
