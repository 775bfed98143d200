from playwright.sync_api import expect
from pymarc import MARCReader

from tests.support.browser import assert_accessible


def test_three_sites_are_reviewed_by_keyboard_and_downloaded(catalogue, page):
    title, accepted = page.locator("h1"), page.locator("#record ol .name")

    def press(*keys):
        expect(page.locator("#desk:not([aria-busy]) .suggestions :focus")).to_have_count(1)
        for key in keys:
            page.keyboard.press(key)

    page.goto("/c/default/catalogue?order=title")
    expect(title).to_have_text("Astronomy society 1")
    press("a", "a", "r", "ArrowUp")
    expect(accepted).to_have_text(["Astronomy", "Bread"])
    press("2", "m")  # the second is taken back, and so cannot be made the main subject
    expect(accepted).to_have_text(["Astronomy"])
    assert_accessible(page)
    press("u")
    expect(accepted).to_have_text(["Astronomy", "Bread"])
    press("Shift+ArrowUp", "n")

    expect(title).to_have_text("Astronomy society 2")
    press("1", "/")
    page.keyboard.type("rail")
    page.keyboard.press("Enter")
    expect(accepted).to_have_text(["Astronomy", "Railways"])
    press("n")

    expect(title).to_have_text("Astronomy society 3")
    press("b")
    expect(title).to_have_text("Astronomy society 2")
    press("n")
    expect(title).to_have_text("Astronomy society 3")
    page.route("**/decide", lambda route: route.abort(), times=1)
    press("1", "n")
    expect(page.locator("#unsaved")).to_contain_text("Not saved")
    expect(page.locator("[aria-pressed=true]")).to_have_count(0)
    expect(title).to_have_text("Astronomy society 3")
    press("1", "n")
    expect(title).to_have_text("Astronomy society 4")
    expect(page.locator("#progress")).to_have_text("3 of 36 sites reviewed")

    page.get_by_role("link", name="Export").press("Enter")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download records").press("Enter")
    records = MARCReader(download.value.path().read_bytes())
    assert [[(f["a"], "8" in f) for f in one.get_fields("650")] for one in records] == [
        [("Bread.", True), ("Astronomy.", True)],
        [("Astronomy.", True), ("Railways.", False)],
        [("Astronomy.", True)],
    ]
