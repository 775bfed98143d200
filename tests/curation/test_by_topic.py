import re

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from app.cataloguing.decisions import decide, in_force
from app.cataloguing.models import Decision, Verdict
from app.curation.editing import TopicEditor
from app.headings.store import heading_labelled
from app.runs.finished import open_run
from app.sites.listing import find_site
from app.sites.models import Site
from tests.support.browser import assert_accessible
from tests.support.themes import topic_about

SCRIPTED = {"X-Requested-With": "fetch"}


@pytest.fixture
def trains(run):
    return f"/c/default/runs/{run.id}/topics/{topic_about(open_run(run), 'train')}"


def decided(db, collection):
    query = select(Site.key, Decision.verdict).join(Decision).where(*in_force(collection))
    return dict(db.execute(query).all())


def test_confirming_shows_the_sites_surest_first_with_shares_and_passages(client, db, run, trains):
    heading = heading_labelled(db, run.collection, "Railways")
    assert "Confirm this topic’s heading first" in client.get(f"{trains}/sites").text

    page = client.post(f"{trains}/heading", data={"heading_id": heading.id}).text

    titles = re.findall(r'<label for="site-\d+" dir="auto">(\w+)', page)
    shares = list(map(int, re.findall(r"</svg>(\d+)%", page)))
    assert titles == 4 * ["Railways"] + 4 * ["Bees"]
    assert shares == sorted(shares, reverse=True)
    passages = re.findall(r"<blockquote.*?</blockquote>", page, re.DOTALL)
    assert [bool(re.search("<mark>(railway|train|locomotive)", one)) for one in passages] == 8 * [
        True
    ]


def test_what_a_colleague_decided_or_changed_meanwhile_is_not_overturned(client, db, run, trains):
    here = run.collection
    heading, bread = (heading_labelled(db, here, label) for label in ("Railways", "Bread"))
    sites = [find_site(db, here, f"railways-{number}") for number in (1, 2)]
    client.post(f"{trains}/heading", data={"heading_id": heading.id})
    decide(db, here, sites[0], heading, Verdict.REJECTED, "ben")
    db.commit()
    form = {"heading_id": heading.id, "site": [site.id for site in sites]}

    answer = client.post(f"{trains}/sites", data=form, headers=SCRIPTED).json()

    assert answer["notice"] == "Accepted for 1 site. Left 1 site as someone had already decided."
    assert decided(db, here) == {"railways-1": "rejected", "railways-2": "accepted"}
    TopicEditor(db, run, int(trains.rpartition("/")[2]), "ben").set_heading(bread)
    db.commit()
    refused = client.post(f"{trains}/sites", data=form, headers=SCRIPTED)
    assert "heading is now “Bread”" in refused.json()["message"]


def test_she_unticks_some_accepts_the_rest_with_one_key_and_undoes_it(page, db, run, trains):
    page.goto(trains)
    page.get_by_role("button", name="Confirm Railways").click()
    expect(page.get_by_role("checkbox").first).to_be_focused()
    assert_accessible(page)
    for _ in range(7):
        page.keyboard.press("ArrowDown")
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Accept for 7 sites")).to_be_visible()

    page.keyboard.press("a")

    expect(page.get_by_role("link", name="Next to review")).to_be_focused()
    assert sorted(decided(db, run.collection).values()) == 7 * ["accepted"] + ["rejected"]
    assert_accessible(page)
    page.keyboard.press("u")
    expect(page.get_by_role("checkbox")).to_have_count(8)
    assert decided(db, run.collection) == {}
