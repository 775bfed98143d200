import pytest
from playwright.sync_api import expect

from app.collections.store import create_collection
from app.headings.adding import add_from_authority
from app.headings.record import HeadingRecord
from app.headings.store import add_heading, all_headings
from tests.support.browser import assert_accessible

HEADINGS = "/c/default/headings"
SCRIPTED = {"X-Requested-With": "fetch"}


@pytest.fixture
def post(client, db, collection):
    def send(path, **data):
        db.commit()
        answer = client.post(HEADINGS + path, data=data, headers=SCRIPTED)
        db.expire_all()
        return answer

    return send


def test_a_local_heading_is_made_edited_and_removed(db, collection, client, post):
    assert post("/new", label=" ").json()["field"] == "label"
    post("/new", label="<b>Gaols</b>", variants="Jails\r\n\r\nNicks", description="Cells")
    (heading,) = all_headings(db, collection)
    assert (heading.variants, heading.edited_by) == (["Jails", "Nicks"], "librarian")
    assert post("/new", label="<B>gaols</b>.").status_code == 409
    for path in ("", f"/{heading.id}", f"/{heading.id}/edit", f"/remove?heading={heading.id}"):
        assert "&lt;b&gt;Gaols" in client.get(HEADINGS + path).text
    assert "Your descriptions: 1" in client.get(f"{HEADINGS}/remove?heading={heading.id}").text

    revision = collection.headings_revision
    post(f"/{heading.id}/edit", version=heading.version, label="Prisons", kind="place")
    assert (heading.label, heading.kind, heading.variants) == ("Prisons", "place", [])
    assert "Prisons" in client.get(f"{HEADINGS}?q=pris&show=local").text
    assert "No heading fits" in client.get(f"{HEADINGS}?q=nicks").text
    post("/remove", heading=heading.id)
    assert all_headings(db, collection) == []
    assert collection.headings_revision == revision + 2


def test_the_second_of_two_editors_is_told_and_the_first_edit_stands(db, collection, post):
    heading = add_heading(db, collection, HeadingRecord("Prisons"))
    seen = heading.version
    post(f"/{heading.id}/description", version=seen, description="First")
    second = post(f"/{heading.id}/description", version=seen, description="Second")
    assert (second.status_code, heading.description) == (409, "First")
    assert "librarian" in second.json()["message"]


def test_an_authority_record_takes_a_description_and_a_kind_but_no_rewording(
    db, collection, vocabulary, post
):
    heading = add_from_authority(db, collection, vocabulary["Prisons"])
    assert post(f"/{heading.id}/edit", version=heading.version, label="Jails").status_code == 400
    post(f"/{heading.id}/kind", version=heading.version, kind="place")
    post(f"/{heading.id}/description", version=heading.version, description="Cells")
    assert "Nothing had changed" in post(f"/{heading.id}/refresh", source="authority").text
    assert (heading.label, heading.kind, heading.description) == ("Prisons", "place", "Cells")


def test_another_collections_heading_is_out_of_reach(db, client, post):
    other = create_collection(db, "other")
    theirs = add_heading(db, other, HeadingRecord("Theirs"))
    post("/remove", heading=theirs.id)
    assert all_headings(db, other) == [theirs]
    assert client.get(f"{HEADINGS}/{theirs.id}").status_code == 404
    assert client.get(f"{HEADINGS}/{10**30}").status_code == 404


def test_a_vocabulary_is_uploaded_and_then_fills_in_the_collections_headings(
    db, collection, client, post, work, samples
):
    heading = add_heading(db, collection, HeadingRecord("self-settled trusts"))
    db.commit()
    client.post(
        "/authority",
        files={"files": ("l.mrk", (samples / "converted/lcsh-sample.mrk").read_bytes())},
    )
    work()
    assert "Remove LCSH" in client.get("/authority").text
    post("/update", source="authority")
    work()
    assert (heading.label, heading.variants) == ("Self-settled trusts", ["Asset-protection trusts"])


def test_paste_review_search_and_describe_in_a_browser(db, collection, vocabulary, loc, page):
    page.goto(HEADINGS)
    page.get_by_role("link", name="Add headings").click()
    page.get_by_label("Or paste a list").fill("minorities.\nDeath penalty\nPrisons -- Chad")
    assert_accessible(page)
    page.get_by_role("button", name="Import").click()
    page.get_by_role("link", name="See the result").click()
    page.get_by_role("link", name="Review the doubtful matches").click()
    assert_accessible(page)
    page.get_by_role("button", name="Use Capital punishment").press("Enter")
    expect(page.get_by_role("button", name="Use Prisons")).to_be_focused()
    page.get_by_role("button", name="Keep Prisons--Chad").click()
    expect(page.get_by_text("Nothing is left to review")).to_be_visible()

    page.goto(f"{HEADINGS}/add")
    page.get_by_role("searchbox", name="Search LCSH").press_sequentially("rights of m")
    expect(page.get_by_text("Used for Rights of man")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Add with 2 narrower terms").click()
    expect(page.get_by_role("button", name="Added: Human rights", exact=True)).to_be_visible()

    page.goto(f"{HEADINGS}/loc?q=authority")
    page.get_by_role(
        "button", name="Add Authority files (Information retrieval)", exact=True
    ).click()
    page.get_by_role("link", name="Authority files (Information retrieval)").click()
    page.get_by_label("Your description").fill("Name and subject files")
    page.get_by_role("button", name="Save description").click()
    expect(page.get_by_text("Your description is saved.")).to_be_visible()
    assert [(heading.label, heading.description) for heading in all_headings(db, collection)] == [
        ("Authority files (Information retrieval)", "Name and subject files"),
        *(
            (label, "")
            for label in (
                "Capital punishment",
                "Human rights",
                "Minorities",
                "Prisons--Chad",
                "Right to food",
                "Right to water",
            )
        ),
    ]


def test_the_search_box_works_by_keyboard(db, collection, vocabulary, page):
    add_heading(db, collection, HeadingRecord("Humane societies"))
    db.commit()
    page.goto(HEADINGS)
    box = page.get_by_role("combobox", name="Open or add one heading")
    box.press_sequentially("huma")
    options = page.get_by_role("listbox").get_by_role("option")
    expect(options).to_contain_text(["Humane societies", "Human rights", "workers", "as you typed"])
    assert_accessible(page)
    box.press("Escape")
    expect(box).to_have_attribute("aria-expanded", "false")
    box.press("ArrowDown")
    expect(options).to_contain_text(["Humane societies", "Human rights", "workers", "as you typed"])
    box.press("ArrowDown")
    box.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Human rights")

    page.goto(HEADINGS)
    box.press_sequentially("death pen")
    box.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Capital punishment")
