from playwright.sync_api import expect
from pymarc import MARCReader

from app.accounts.people import create_user
from app.accounts.roles import set_role
from app.accounts.signing_in import sign_in
from app.http.access import SIGN_IN_COOKIE
from tests.support.browser import assert_accessible


def test_three_sites_are_reviewed_by_keyboard_and_downloaded(catalogue, page):
    title, accepted = page.locator("h1"), page.locator("#record ol .name")

    def press(*keys):
        expect(page.locator("#desk:not([aria-busy]) li :focus")).to_have_count(1)
        for key in keys:
            page.keyboard.press(key)

    page.goto("/c/default/catalogue?order=title")
    expect(title).to_have_text("Astronomy society 1")
    press("a", "r")
    expect(page.locator("#record [data-state=rejected] .name")).to_have_text("Bread")
    press("2")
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
    page.route("**/decide", lambda route: route.abort())
    press("1", "n")
    expect(page.locator("#unsaved")).to_contain_text("Waiting to be saved")
    expect(page.locator("[aria-pressed=true]")).to_have_count(0)
    expect(title).to_have_text("Astronomy society 3")
    page.unroute("**/decide")
    press("n")  # which tries it again
    expect(title).to_have_text("Astronomy society 4")
    expect(page.locator("#unsaved")).to_be_hidden()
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


def test_quick_keys_subdivide_and_a_stalled_server_loses_nothing(db, catalogue, server, page):
    site = catalogue.site("bees-1")
    site.title = "Beekeepers of Detroit"
    db.commit()
    accepted, keys = page.locator("#record ol .name"), page.keyboard
    page.goto(f"/c/default/catalogue/sites/{site.id}")
    expect(page.locator("#named")).to_contain_text("Detroit (Mich.)")
    keys.type("apshistory\nstatis\n\n")
    expect(accepted).to_have_text(["Bees--Michigan--Detroit--History--Statistics"])

    keys.type("/Taxation\nm")  # the M is for the new heading, and stays out of the box
    expect(accepted).to_have_text(["Taxation", "Bees--Michigan--Detroit--History--Statistics"])
    keys.type("sWaggling sorts\n")
    expect(page.locator("#subdivide .parts")).to_contain_text("To check")
    assert_accessible(page)
    page.get_by_label("What “Waggling sorts” is").select_option("v")
    expect(page.locator("#subdivide .marc-field")).to_have_text(
        "650 #0 $a Taxation $v Waggling sorts."
    )
    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog"):
        page.evaluate("setTimeout(() => location.reload())")
    expect(page.locator("#subdivide .marc-field")).to_contain_text("Waggling sorts")
    keys.press("Escape")
    keys.type("/Taxattion")
    keys.press("Escape")
    expect(page.locator("#add")).to_have_value("")

    label = page.locator(".suggestions > li").nth(1).get_attribute("data-label")
    other = page.locator(f'.suggestions > li[data-label="{label}"]')
    other.locator(".name").click()
    keys.press("r")
    expect(page.locator("#record [data-state=rejected] .name")).to_have_text(label)
    page.reload()
    keys.press("u")
    expect(other).to_have_attribute("data-state", "cleared")

    page.route("**/decide", lambda route: None)
    other.locator(".name").click()
    keys.type("an")
    expect(page.locator("#unsaved")).to_contain_text(f"Not saved yet: “{label}”")
    page.on("dialog", lambda dialog: dialog.accept())
    page.route("**/decide", lambda route: route.continue_())
    page.reload()
    expect(accepted.last).to_have_text(label)
    assert catalogue.decided("bees-1") == ["Taxation", "Bees", label]

    ruth = create_user(db, "Ruth")
    set_role(db, ruth, catalogue.collection, "reader")
    secret = sign_in(db, ruth)
    db.commit()
    page.context.add_cookies([{"name": SIGN_IN_COOKIE, "value": secret, "url": server.url}])
    page.reload()
    expect(page.locator("#named")).to_contain_text("Detroit (Mich.)")
    expect(page.locator("#add")).to_have_count(0)
    keys.press("n")
    expect(page.locator("h1")).to_have_text("Bees society 2")
