from playwright.sync_api import expect

from app.runs.finished import open_run
from app.runs.store import find_run
from tests.support.browser import assert_accessible

RECORD = r"""=LDR  00000nz  a2200000n  4500
=001  local-1
=150  \\$aWeaving
=450  \\$aLooms
=680  \\$iHere are entered works on yarn, wool, coal and the telescope.
"""


def test_a_record_is_imported_and_edited_and_the_run_reflects_the_edits(db, themed, page, tmp_path):
    (tmp_path / "weaving.mrk").write_text(RECORD)
    page.goto("/c/default/headings/import")
    page.locator("input[type=file]").set_input_files(tmp_path / "weaving.mrk")
    page.get_by_role("button", name="Import").click()
    page.get_by_role("link", name="See the result").click()
    page.get_by_role("link", name="Weaving", exact=True).click()
    press, latest = page.keyboard.press, page.locator("#latest")

    page.get_by_label("Add words or phrases").fill("Tapestries")
    page.get_by_label("Your description").fill("And so on.")
    page.get_by_role("button", name="Save description").click()
    expect(page.get_by_text("Your description is saved.")).to_be_visible()
    page.get_by_label("Add words or phrases").press("Enter")  # what was typed is still there
    expect(latest).to_contain_text("Added “tapestry” to Weaving")
    page.get_by_label("Select coal").press("b")
    expect(latest).to_contain_text("Blocked “coal”")
    press("ArrowDown")
    press("b")
    expect(latest).to_contain_text("Blocked “loom”")
    press("u")
    expect(latest).to_contain_text("Blocked “coal”")

    # The first weight is saved while she is halfway through typing the second.
    press("ArrowDown")
    press("w")
    page.keyboard.type("0")
    press("ArrowDown")
    page.keyboard.type("0.")
    expect(latest).to_contain_text("Set “telescope” to 0")
    page.keyboard.type("9\n")
    expect(latest).to_contain_text("Set “wool” to 0.9")
    page.get_by_label("Weight of yarn").fill("7")
    press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("between 0 and 1")
    press("Escape")
    press("p")
    expect(page.locator(".shown-passages mark").first).to_have_text("yarn")
    press("ArrowDown")
    press("a")
    expect(latest).to_contain_text("Added")
    press("d")
    expect(latest).to_contain_text("Dismissed")
    assert_accessible(page)

    page.goto("/c/default/runs/new?advanced=true")
    page.get_by_label("Iterations", exact=True).fill("30")
    page.get_by_role("button", name="Find the topics").click()
    page.locator(".topic-card", has_text="Weaving").first.get_by_role("link").first.click()
    expect(page.locator("#top")).to_contain_text("Suggested: Weaving")
    expect(page.locator("#picture").get_by_text("tapestry", exact=True)).to_be_visible()
    finished = open_run(find_run(db, themed, "latest"))
    weaving = finished.snapshot.pairs.toarray()[:, -1]
    weights = {"tapestry": 1, "coal": 0, "loom": 1, "telescope": 0, "wool": 0.9, "yarn": 1}
    assert {word: weaving[finished.analyser.find(word)] for word in weights} == weights
