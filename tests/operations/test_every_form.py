"""Walks every form in Chromium. Nothing typed is lost, and nobody's change is undone unseen."""

import re

import pytest
from playwright.sync_api import expect

from app.collections.store import find_collection
from app.headings.record import HeadingRecord
from app.headings.store import add_heading
from app.study.design.creating import create_study
from app.study.design.plan import Plan
from tests.operations.test_every_page import addresses_of_pages
from tests.support.browser import assert_accessible

HOME = "/c/default"
ANONYMOUS = ("/sign-in", "/take/")  # a participant's answers have tests of their own
DONE = re.compile("^(?!The server has not answered).+")
HAS_FIELDS = re.compile(
    r'method="post"((?!</form>).)*<(textarea|select|input(?! type="hidden"))|<input[^>]* form=',
    re.DOTALL,
)
# Found without the product's own script, so that a field which it overlooks fails the test.
FIELDS = """[...document.querySelectorAll(":is(input, textarea, select)[name]")].filter((f) =>
    f.form?.getAttribute("method") === "post" && !f.readOnly && f.name !== "confirmation" &&
    !["hidden", "password", "file"].includes(f.type))"""
VALUES = f"{FIELDS}.map((f) => ['checkbox', 'radio'].includes(f.type) ? f.checked : f.value)"
CHANGE_ALL = f"""{FIELDS}.forEach((f, at) => {{
    if (f.type === "checkbox") f.checked = !f.checked;
    else if (f.type === "radio") f.checked = !f.defaultChecked || f.checked;
    else if (f.options) f.selectedIndex = (f.selectedIndex + 1) % f.options.length;
    else f.value = f.type === "number" ? 7 + at : `typed ${{at}} <é>`;
    f.dispatchEvent(new Event("input", {{bubbles: true}}));
}})"""
FORMS = f"[...new Set({FIELDS}.map((f) => f.form))].filter((form) => !('native' in form.dataset))"
FILLED_IN = f"""{FIELDS}.filter((f) => f.defaultValue && !["checkbox", "radio"].includes(f.type))
    .map((f) => f.form.getAttribute("action"))"""
SEND = f"""(at) => {{
    const form = {FORMS}[at];
    document.getElementById("form-error")?.remove();
    form.noValidate = true;
    delete form.dataset.confirm;
    form.requestSubmit();
}}"""
# What these forms show at first is a default. A weight is checked against the history of its pair.
NOT_STORED = r"/(runs|extend|comparisons|studies|crawl|pairs/headings/\d+)$"


def stored_values(db, ours):
    """A field of each form that changes what is stored, with two values for it."""
    collection = find_collection(db, "default")
    heading = add_heading(db, collection, HeadingRecord("Local", notes=["A note"])).id
    draft = create_study(db, collection, Plan([str(ours["run_id"])], [("A", 2)], sites=3, topics=3))
    db.commit()
    site, texts = ours["site_id"], ("Her text", "My text")
    return {
        "/settings": ("#description", *texts),
        f"/sites/{site}": ("#description", *texts),
        f"/headings/{heading}": ("#description", *texts),
        f"/headings/{heading}/edit": ("#variants", *texts),
        f"/headings/{ours['heading_id']}/edit": ("#notes", *texts),
        "/pairs/fields": ("#notes", "2.25", "3.75"),
        "/vocabulary/rules": ("#most_sites", "92.25", "93.75"),
        f"/runs/{ours['run_id']}/topics/1": ("#name", *texts),
        f"/catalogue/sites/{site}/record": ("#element-rights", *texts),
        "/catalogue/defaults": ("#element-collector", *texts),
        "/publish": ("#title", *texts),
        f"/studies/{draft.id}/design": ("#consent", *texts),
    }


def visit(page, address):
    page.goto(address)
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def keeps_what_was_typed(page):
    """Through a reload, and the sending of each of the page's forms to a server that is silent."""
    page.evaluate(CHANGE_ALL)
    typed = page.evaluate(VALUES)
    page.reload()
    assert page.evaluate(VALUES) == typed, f"reload of {page.url}"
    page.context.set_offline(True)
    forms = page.evaluate(f"{FORMS}.length")
    for at in range(forms):
        page.evaluate(SEND, at)
        expect(page.locator("#form-error")).to_contain_text("may not have been saved")
    page.context.set_offline(False)
    assert page.evaluate(VALUES) == typed, f"no answer to {page.url}"
    return forms


def enter(page, selector, text):
    field = page.locator(selector)
    field.evaluate("(f) => f.closest('details')?.setAttribute('open', '')")
    field.fill(text)
    return field


def save(page, field):
    with page.expect_response(lambda answer: answer.request.method == "POST") as sent:
        field.evaluate("(f) => f.form.requestSubmit()")
    if sent.value.ok:
        expect(page.locator("#notice")).to_have_text(DONE)
    return sent.value.status


def shows_a_colleagues_change(page, other, address, selector, hers, mine):
    visit(page, address)
    visit(other, address)
    field = enter(page, selector, mine)
    action = field.evaluate("(f) => f.form.getAttribute('action')")
    assert save(other, enter(other, selector, hers)) == 200
    page.reload()  # the draft still knows what it started from
    assert save(page, field) == 409, address
    expect(page.locator(".theirs")).to_contain_text(hers)
    expect(field).to_have_value(mine)
    assert save(page, field) == 200
    assert mine in other.request.get(address).text()
    expect(page.locator(".draft-note")).to_have_count(0)
    for tab in (page, other):  # the end of a job that the form has started reloads its page
        expect(tab.locator("[data-active=true]")).to_have_count(0)
    return action


def test_every_form_keeps_what_was_typed(db, routes, client, ours, page):
    stored, other = stored_values(db, ours), page.context.new_page()
    checked = {shows_a_colleagues_change(page, other, HOME + at, *it) for at, it in stored.items()}

    more = [
        HOME + at for at in (*stored, "/studies/new?task=coverage", "/studies/new?task=headings")
    ]
    addresses = {*addresses_of_pages(routes, client, ours), *more}
    walked, unchecked = 0, set()
    for address in sorted(addresses):
        if not address.startswith(ANONYMOUS) and HAS_FIELDS.search(client.get(address).text):
            visit(page, address)
            unchecked |= set(page.evaluate(FILLED_IN))
            walked += keeps_what_was_typed(page)
    assert walked > 40
    shapes = {re.sub(r"\d+", "1", action) for action in checked}
    left = {action for action in unchecked if re.sub(r"\d+", "1", action) not in shapes}
    assert [action for action in left if not re.search(NOT_STORED, action)] == []


def test_other_buttons_a_stalled_server_and_a_colleague_lose_nothing(ours, client, page):
    site = f"{HOME}/sites/{ours['site_id']}"
    visit(page, site)
    description = enter(page, "#description", "Half a thought")
    page.get_by_role("button", name="Leave out this site").click()
    expect(page.locator(".draft-note")).to_contain_text("not saved yet")
    expect(description).to_have_value("Half a thought")
    page.get_by_role("link", name="Home").click()
    expect(page.locator(".draft-note")).to_contain_text("“Description” is not saved")
    page.go_back()
    expect(description).to_have_value("Half a thought")

    held = []
    page.route(f"**{site}", lambda call: held.append(call), times=1)
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#notice")).to_contain_text("has not answered yet")
    description.fill("A whole thought")
    held[0].continue_()
    expect(page.locator("#notice")).to_have_text("Saved.")
    expect(page.locator(".lede")).to_have_text("Half a thought")
    expect(description).to_have_value("A whole thought")

    client.post(site, data={"title": "Her title", "description": "Half a thought"})
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Her title")
    expect(page.locator(".lede")).to_have_text("A whole thought")

    enter(page, "#description", "A second thought")
    page.reload()
    with page.expect_navigation():
        page.get_by_role("button", name="Discard it").click()
    expect(description).to_have_value("A whole thought")

    visit(page, f"{HOME}/catalogue/source")
    page.get_by_label("Your list alone").check()
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#notice")).to_have_text("Saved.")
    client.post(f"{HOME}/catalogue/source", data={"vocabulary": "lcsh"})
    page.get_by_role("button", name="Save").click()  # she changed nothing, so neither does this
    expect(page.get_by_label("Your list and all of")).to_be_checked()

    visit(page, f"{HOME}/settings")
    page.get_by_label("Language").select_option("de")
    client.post(f"{HOME}/settings", data={"name": "Ours", "language": "fr"})
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".theirs")).to_contain_text("It is now: French")
    assert_accessible(page)
    page.get_by_role("button", name="Keep that instead of mine").click()
    expect(page.get_by_label("Language")).to_have_value("fr")


@pytest.mark.parametrize(
    ("keys", "expected"),
    [(["Control+a"], "7"), (["End"], "17"), (["End", "2", "3", "ArrowLeft"], "1273")],
)
def test_typing_goes_on_at_the_caret_when_the_page_is_renewed(ours, page, keys, expected):
    visit(page, address := f"{HOME}/pairs/fields")
    expect(page.locator("[data-preparing]")).to_have_count(0)
    held = []
    page.route(
        f"**{address}",
        lambda call: held.append(call) if call.request.method == "GET" else call.continue_(),
    )
    with page.expect_request(lambda sent: sent.method == "GET" and sent.url.endswith(address)):
        page.get_by_role("button", name="Save").click()
    for key in keys:
        page.locator("#notes").press(key)
    held[0].continue_()
    expect(page.locator("form[aria-busy=true]")).to_have_count(0)
    page.keyboard.press("7")
    assert page.locator("#notes").input_value() == expected


def test_export_options_are_kept_and_half_a_heading_is_asked_about(ours, page):
    visit(page, f"{HOME}/catalogue/export")
    page.get_by_label("MODS").check()
    since = enter(page, "#since", "2026-03-01")
    page.reload()
    expect(page.get_by_label("MODS")).to_be_checked()
    expect(since).to_be_visible()
    expect(since).to_have_value("2026-03-01")
    expect(page.locator(".draft-note")).to_have_count(0)
    page.get_by_role("link", name="Home").click()
    page.go_back()
    expect(since).to_have_value("2026-03-01")
    other = page.context.new_page()
    visit(other, f"{HOME}/catalogue/export")
    enter(other, "#since", "2026-04-01")
    page.reload()
    expect(since).to_have_value("2026-03-01")

    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    visit(page, f"{HOME}/catalogue/sites/{ours['site_id']}")
    page.locator("#add").press_sequentially("Beekee")
    for leave in ("location.reload()", "history.back()"):
        with page.expect_event("dialog"):
            page.evaluate(f"setTimeout(() => {leave})")
    assert asked == ["beforeunload"] * 2
    expect(page.locator("#add")).to_have_value("Beekee")
