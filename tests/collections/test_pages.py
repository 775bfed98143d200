from playwright.sync_api import expect

from tests.support.browser import assert_accessible


def test_a_form_without_its_token_is_refused(client):
    del client.headers["X-CSRF-Token"]
    assert client.post("/collections", data={"name": "Forged"}).status_code == 403
    assert "Forged" not in client.get("/").text


def test_deleting_needs_the_name_and_frees_the_files(client, collection):
    folder = collection.folder("runs")
    assert client.post("/c/default/delete", data={"confirmation": "no"}).status_code == 400
    assert folder.exists()
    client.post("/c/default/delete", data={"confirmation": "default"})
    assert not folder.exists()
    assert client.get("/c/default/").status_code == 404


def test_an_error_stands_beside_its_field_and_keeps_what_was_typed(page, collection):
    page.goto("/")
    page.get_by_label("Name").fill("Default")
    page.get_by_label("Description").fill("<b>Kept</b>")
    page.get_by_role("button", name="Create collection").click()
    expect(page.locator("#name + .error")).to_contain_text("already a collection")
    assert_accessible(page)

    page.get_by_label("Name").fill("Human rights")
    page.get_by_role("button", name="Create collection").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Human rights")
    expect(page.get_by_text("<b>Kept</b>")).to_be_visible()
    assert_accessible(page)
