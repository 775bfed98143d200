from pathlib import Path

from playwright.sync_api import expect

from tests.support.browser import assert_accessible


def test_from_the_desk_to_an_amended_record(described, page):
    page.goto("/c/default/catalogue/defaults")
    page.get_by_label("Wayback address").fill("our archive")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Give a web address")
    page.get_by_label("Wayback address").fill("archive-it.org/collections/7")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_label("Wayback address")).to_have_value("https://wayback.archive-it.org/7/")
    assert_accessible(page)

    page.goto(f"/c/default/catalogue/sites/{described.site('own').id}")
    archived = "https://wayback.archive-it.org/7/*/http://own.example/"
    expect(page.get_by_role("link", name="Archived copy")).to_have_attribute("href", archived)
    page.get_by_role("button", name="Remove Bees--History").click()
    expect(page.get_by_text("To be removed")).to_be_visible()

    page.get_by_role("link", name="Edit the whole record").click()
    page.get_by_label("Rights").fill("Mine")
    described.edit("own", rights="A colleague’s")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".theirs")).to_contain_text("It is now: A colleague’s")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("540 ## $a Mine.")).to_be_visible()
    assert_accessible(page)

    page.goto("/c/default/catalogue/export")
    assert_accessible(page)
    page.get_by_label("MARC as text").check()
    page.get_by_role("button", name="See what will change").click()
    expect(page.locator(".marc .removed")).to_contain_text("$a Bees $x History.")
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download records").click()
    text = Path(download.value.path()).read_text()
    assert ("$aBees$xHistory" in text, "$aMine." in text) == (False, True)
