from playwright.sync_api import expect

from tests.sites.lives import lived, three_years
from tests.support.browser import assert_accessible

SITE = "/c/default/sites/1"


def test_she_reads_the_timeline_overrules_it_and_picks_years(page, db, collection):
    lived(db, collection, *three_years())
    page.goto(SITE)
    expect(page.get_by_text("Described from its captures of 2012 and 2016.")).to_be_visible()
    expect(page.locator(".timeline circle.lapsed")).to_have_count(1)
    assert_accessible(page)
    page.get_by_role("button", name="Use anyway: the captures of 11 March 2024").click()
    expect(page.get_by_text("A curator put these back.")).to_be_visible()
    page.get_by_role("checkbox", name="2012").uncheck()
    page.get_by_role("button", name="Use only the ticked years").click()
    expect(page.get_by_text("its captures of 2016 and 2024, as a curator picked")).to_be_visible()
    page.get_by_role("button", name="Use all years").click()
    expect(page.locator(".timeline circle.used")).to_have_count(3)


def test_the_lists_show_what_lapsed(client, db, collection):
    lived(db, collection, *three_years())
    listed = client.get("/c/default/sites", params={"show": "lapsed"}).text
    assert "taken over since 11 March 2024" in listed
    of_2024 = client.get(f"{SITE}/captures", params={"year": "2024"}).text
    assert "parked or for-sale page" in of_2024
    assert "3 May 2012" not in of_2024
    assert len(client.get(f"{SITE}/captures.csv").text.splitlines()) == 4
