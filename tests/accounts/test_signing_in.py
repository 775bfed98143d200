import re
from datetime import timedelta

import pytest
from sqlalchemy import update

from app.accounts import passwords, people
from app.accounts.models import Credential, PasswordAttempt
from app.db import now
from app.http.access import SIGN_IN_COOKIE
from tests.support.installation import PASSWORD, signed_in_client


def sign_in(client, password=PASSWORD, name="librarian", **query):
    form = {"name": name, "password": password}
    return client.post("/sign-in", data=form, params=query, follow_redirects=False)


def is_signed_in(client):
    return client.get("/", follow_redirects=False).status_code == 200


def test_the_first_link_works_once_and_none_is_made_afterwards(db, stranger):
    first, second = people.first_account_secret(db), people.first_account_secret(db)
    db.commit()
    form = {"name": "Ana", "password": "short"}
    assert stranger.post(f"/welcome/{first}", data=form).status_code == 400
    assert stranger.post(f"/welcome/{first}", data=form | {"password": PASSWORD}).status_code == 200
    assert stranger.get("/admin").url.path == "/admin"
    for secret in (first, second):
        assert stranger.get(f"/welcome/{secret}").status_code == 404
    assert people.first_account_secret(db) is None


def test_a_name_may_be_typed_in_any_case(user, stranger):
    assert sign_in(stranger, name=" LIBRARIAN ").status_code == 303
    assert is_signed_in(stranger)


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/c/x/sites?q=a", "/c/x/sites?q=a")]
    + [(f"{start}example.org", "/") for start in ("//", "/\\", "/\t/", "https://")],
)
def test_signing_in_leads_only_to_this_site(user, stranger, wanted, reached):
    assert sign_in(stranger, next=wanted).headers["Location"] == reached


def test_a_sign_in_expires(db, client):
    assert is_signed_in(client)
    db.execute(update(Credential).values(expires_at=now()))
    db.commit()
    assert not is_signed_in(client)


def test_signing_out_ends_the_sign_in_on_the_server(application, client, sign_in_secret):
    client.post("/sign-out")
    assert not is_signed_in(signed_in_client(application, sign_in_secret))


def test_wrong_passwords_are_throttled_for_a_while(db, user, stranger):
    for _ in range(passwords.MOST_FOR_A_NAME_FROM_AN_ADDRESS):
        assert sign_in(stranger, "a wrong guess").status_code == 400
    assert sign_in(stranger).status_code == 429
    assert sign_in(stranger, name="nobody").status_code == 400
    db.execute(update(PasswordAttempt).values(made_at=now() - timedelta(minutes=16)))
    db.commit()
    assert sign_in(stranger).status_code == 303


def test_a_reset_link_works_once_and_signs_the_old_password_out(user, client, stranger):
    page = client.post(f"/admin/people/{user.id}/link").text
    link = re.search(r"/join/\w+", page)[0]
    assert link not in client.get(f"/admin/people/{user.id}").text
    assert stranger.post(link, data={"password": "another long one"}).status_code == 200
    assert stranger.get(link).status_code == 404
    assert is_signed_in(stranger)
    assert not is_signed_in(client)


def test_changing_a_password_needs_the_present_one(client, stranger):
    form = {"current": "not my password", "password": "another long one"}
    assert client.post("/account/password", data=form).status_code == 400
    assert client.post("/account/password", data=form | {"current": PASSWORD}).status_code == 200
    assert sign_in(stranger).status_code == 400
    assert sign_in(stranger, "another long one").status_code == 303


def test_the_cookie_is_secure_behind_https(user, stranger, configure):
    configure(url="https://library.example.org")
    stranger.headers["Host"] = "library.example.org"
    cookie = sign_in(stranger).headers["Set-Cookie"]
    assert cookie.startswith(SIGN_IN_COOKIE)
    assert {"Secure", "HttpOnly", "SameSite=lax"} <= set(cookie.split("; "))


def test_no_secret_is_stored_as_it_is(db, token, sign_in_secret):
    stored = str(db.execute(Credential.__table__.select()).all())
    assert token not in stored
    assert sign_in_secret not in stored
