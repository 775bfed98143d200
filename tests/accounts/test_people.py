import io

from playwright.sync_api import expect

from app.accounts.tokens import token_user
from tests.support.browser import assert_accessible
from tests.support.installation import PASSWORD


def test_an_invited_reader_joins_and_is_made_a_curator(page, new_page, collection):
    page.goto("/admin/people")
    assert_accessible(page)
    page.get_by_label("Name", exact=True).fill("Ben")
    page.get_by_label("Reader").check()
    page.get_by_role("button", name="Make an invitation link").click()
    link = page.get_by_label("Invitation link").input_value()
    assert_accessible(page)

    ben = new_page()
    ben.goto(link)
    ben.get_by_label("Password").fill(PASSWORD)
    ben.get_by_role("button", name="Save and sign in").click()
    expect(ben.get_by_role("heading", name="default")).to_be_visible()
    assert ben.goto("/c/default/settings").status == 403

    page.get_by_role("button", name="Curator").click()
    expect(page.get_by_role("button", name="Curator", pressed=True)).to_be_visible()
    ben.get_by_text("Signed in as").locator("..").click()
    ben.get_by_role("button", name="Sign out").click()
    ben.wait_for_url("**/sign-in")
    ben.goto("/c/default/settings")
    ben.get_by_label("Name").fill("ben")
    ben.get_by_label("Password").fill(PASSWORD)
    ben.get_by_role("button", name="Sign in").click()
    expect(ben.get_by_role("heading", name="Settings")).to_be_visible()

    ben.goto("/account")
    ben.get_by_label("What is it for?").fill("Koha")
    ben.get_by_role("button", name="Make a token").click()
    expect(ben.get_by_label("Your new token")).not_to_be_empty()
    assert_accessible(ben)


def test_the_last_administrator_stays(user, client, stranger, cli):
    assert client.post(f"/admin/people/{user.id}/remove").status_code == 409
    assert "only administrator" in cli("users", "administrator", "librarian", "--end").err
    link = cli("users", "add", "Ana", "--administrator", "--json").json["link"]
    assert "until Ana takes up the invitation" in cli("users", "remove", "librarian").err
    stranger.post(link, data={"password": PASSWORD})
    assert cli("users", "remove", "librarian").status == 0
    assert client.get("/account").url.path == "/sign-in"


def test_accounts_by_command(cli, stranger, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{PASSWORD}\n"))
    cli("users", "add", "Ben", "--password-stdin")
    assert "already someone" in cli("users", "add", "BEN").err
    assert "A role is" in cli("users", "role", "ben", "owner").err
    cli("users", "role", "ben", "reader")
    assert cli("users", "list", "--json").json == [
        {"name": "Ben", "administrator": False, "invited": False, "roles": ["reader of default"]}
    ]
    stranger.post("/sign-in", data={"name": "Ben", "password": PASSWORD})
    assert stranger.get("/c/default/").url.path == "/c/default/"
    cli("users", "role", "ben", "none")
    assert stranger.get("/c/default/").status_code == 404
    link = cli("users", "reset", "ben", "--json").json["link"]
    assert "Choose a new password" in stranger.get(link).text


def test_a_token_is_revoked_only_by_its_owner(cli, db, user, client_as, collection):
    token = cli("users", "token", "librarian", "--json").json["token"]
    [listed] = cli("users", "tokens", "librarian", "--json").json
    revoke = f"/account/tokens/{listed['number']}/revoke"
    assert client_as("curator", collection).post(revoke).status_code == 404
    assert token_user(db, token) == user
    cli("users", "revoke", "librarian", listed["number"])
    assert token_user(db, token) is None
