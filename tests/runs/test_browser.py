import json
import re

import pytest
from playwright.sync_api import expect

from app.runs.finished import open_run
from app.runs.store import current_run
from app.runs.topics import topics_of
from tests.support.browser import assert_accessible
from tests.support.installation import PASSWORD
from tests.support.themes import HEADINGS, THEMES, theme_text, topic_about
from tests.support.waiting import eventually


def upload(page, path, rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    page.locator("input[type=file]").first.set_input_files(path)
    page.get_by_role("button", name="Import").first.click()
    expect(page.get_by_role("link", name="See the result")).to_be_visible()


def go_to(page, section):
    page.get_by_role("navigation", name="Collection").get_by_role("link", name=section).click()


@pytest.mark.processes
def test_from_an_empty_installation_to_a_topics_cloud(server, new_page, tmp_path):
    page = new_page()
    page.goto(re.search(r"http://\S+/\S{20,}", server.log.read_text())[0])
    page.get_by_label("Name").fill("ana")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_text("No collections yet")).to_be_visible()
    page.get_by_label("Name").fill("Pastimes")
    page.keyboard.press("Enter")

    sites = [(f"{theme} {number}", theme) for theme in THEMES for number in range(4)]
    pages = [{"site": s, "text": theme_text(theme, (s, n))} for s, theme in sites for n in range(3)]
    upload(page, tmp_path / "sites.jsonl", pages)
    go_to(page, "Headings")
    page.get_by_role("link", name="Add headings").first.click()
    headings = [{"label": label, "notes": [note]} for label, note in HEADINGS.values()]
    upload(page, tmp_path / "headings.jsonl", headings)

    go_to(page, "Topics")
    page.get_by_role("link", name="Advanced").click()
    page.get_by_label("Heavy supervision").check()
    expect(page.get_by_label("Supervision, λ")).to_have_attribute("placeholder", "0.5")
    assert_accessible(page)
    page.get_by_label("Recommended").check()
    page.get_by_role("button", name="Find the topics").click()

    expect(page.get_by_text("Suggested from LCSH").first).to_be_visible()
    page.locator(".topic-card", has_text="Suggested: Astronomy").get_by_role("link").first.click()
    cloud = page.locator("#picture svg")
    largest, smallest = cloud.locator("text").first, cloud.locator("text").last
    expect(cloud.get_by_text("telescope", exact=True)).to_be_visible()
    assert largest.bounding_box()["height"] > 1.5 * smallest.bounding_box()["height"]


def test_clouds_appear_and_change_while_a_run_samples(page, themed):
    page.goto("/c/default/runs/new?advanced=true")
    page.get_by_label("Iterations", exact=True).fill("100000")
    page.get_by_role("button", name="Find the topics").click()

    so_far = page.get_by_role("region", name="The topics so far")
    expect(so_far.get_by_text("telescope", exact=True).first).to_be_visible()
    expect(so_far).not_to_have_attribute("data-iteration", so_far.get_attribute("data-iteration"))
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()


def test_a_word_pushed_out_leaves_its_topic_and_the_others_stay(page, db, themed, run):
    before, bees = topics_of(db, run), topic_about(open_run(run), "bee")
    page.goto(f"/c/default/runs/{run.id}/topics/{bees}")
    page.get_by_role("slider").fill("100")
    expect(page).to_have_url(re.compile("distinctive=100"))
    page.get_by_role("slider").fill("0")
    expect(page.locator("#word-table tbody th").first).to_contain_text(before[bees].words[0])
    page.get_by_role("button", name="Good").click()
    expect(page.get_by_role("button", name="Good")).to_have_attribute("aria-pressed", "true")

    page.get_by_role("button", name="Push out honey").click()
    expect(page.get_by_text("1 edit is waiting")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Update topics").click()

    expect(page.locator("#match-1")).to_contain_text("Lost: honey")
    assert_accessible(page)
    page.locator("#match-1").locator("h3 a").last.click()
    expect(page).to_have_url(re.compile(f"/runs/{run.id + 1}/topics/"))
    listed = page.locator("#word-table tbody th a").all_inner_texts()
    assert (len(listed), "honey" in listed, "hive" in listed) == (20, False, True)
    after = topics_of(db, current_run(db, themed))
    for number in (topic_about(open_run(run), word) for word in ("train", "star", "bread", "loom")):
        assert len(set(before[number].words) & set(after[number].words)) >= 17
        assert before[number].heading == after[number].heading


def test_a_discovery_gets_a_heading_in_a_step_and_the_pictures_are_clickable(page, run):
    at, weaving = f"/c/default/runs/{run.id}", topic_about(open_run(run), "loom")
    page.goto(f"{at}/discoveries")
    assert_accessible(page)
    page.get_by_label(f"heading for topic {weaving}", exact=False).first.fill("Handicraft")
    page.get_by_role("option", name="Handicraft").first.click()
    page.keyboard.press("Enter")
    expect(page.get_by_role("status").last).to_contain_text("has the heading “Handicraft”")

    page.goto(f"{at}/map")
    assert_accessible(page)
    page.locator(f".topic-map a[href$='/topics/{weaving}'] circle").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Handicraft")

    page.goto(f"{at}/heat-map")
    assert_accessible(page)
    page.locator(f".heat-map a[href$='topic={weaving}']").first.click()
    expect(page.locator(".coloured mark").first).to_have_attribute("title", "Handicraft")
    assert_accessible(page)


def test_a_typed_name_survives_whatever_she_presses_next(page, db, run):
    bees = topic_about(open_run(run), "bee")
    address, name = f"/c/default/runs/{run.id}/topics/{bees}", page.get_by_label("Name", exact=True)
    page.goto(address)
    page.get_by_label("Another word").fill("clover")
    name.fill("First")
    page.get_by_role("button", name="Good").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("First")
    expect(page.get_by_role("button", name="Good")).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_label("Another word")).to_have_value("clover")

    name.fill("Second")
    page.get_by_role("link", name="Next to review").click()
    expect(page).not_to_have_url(address)
    assert topics_of(db, run)[bees].note.name == "Second"

    page.goto(address)
    name.fill("Third")
    page.go_back()
    eventually(lambda: topics_of(db, run)[bees].note.name == "Third")
