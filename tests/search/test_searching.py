import pytest
from playwright.sync_api import expect

from app.cataloguing.browsing import accepted_headings
from app.cataloguing.decisions import decide
from app.cataloguing.models import Verdict
from app.errors import InputError
from app.headings.store import heading_named
from app.jobs.progress import Progress
from app.runs.finished import open_run
from app.search.index import update_index
from app.search.places import find_places
from app.search.service import By
from app.sites.listing import find_site
from app.subjects.strings import PLACE, Subdivision
from tests.support.browser import assert_accessible
from tests.support.themes import topic_about

SEARCH = "/c/default/search"
BEES = [f"bees-{number}" for number in range(1, 5)]


def rule(db, collection, key, label, verdict=Verdict.ACCEPTED, **more):
    site, heading = find_site(db, collection, key), heading_named(db, collection, label)
    decide(db, collection, site, heading, verdict, "Ana", **more)
    db.commit()
    return heading.id


def labels(db, collection, key):
    site = find_site(db, collection, key)
    return [one.label for one in accepted_headings(db, collection)[site.id]]


def test_meaning_finds_sites_without_the_words(db, themed, cli, client, find):
    assert "go by words alone" in client.get(SEARCH, params={"q": "insects"}).text
    found = cli("sites", "search", "beekeeping insects", "--limit", 4, "--json").json
    assert sorted(one["site"] for one in found) == BEES
    assert {one["found_by"] for one in found} == {"meaning"}
    assert all(one["score"] < 1 and one["passage"] for one in found)
    assert find("beekeeping insects") == find("tax on divorce lawyers", By.BOTH) == {}
    assert find('"beekeeping insects"', By.BOTH) == {}
    both = cli("sites", "search", "honey", "--json").json
    assert sorted(one["site"] for one in both[:4]) == BEES
    assert [one["score"] for one in both] == sorted((one["score"] for one in both), reverse=True)
    alike = find(like=find_site(db, themed, "bees-1").id)
    assert sorted(list(alike)[:3]) == BEES[1:]


def test_each_filter_keeps_its_sites(db, themed, run, add, find):
    add("dated", "A strike closed the docks of Istanbul, in Turkey.", captured="20190501")
    add("french", "Les abeilles donnent du miel à ceux qui les soignent dans les jardins. " * 3, "")
    detroit = (Subdivision(PLACE, "Michigan"), Subdivision(PLACE, "Detroit"))
    bees = rule(db, themed, "bees-1", "Bees", subdivisions=[detroit])
    rule(db, themed, "bees-2", "Bees", Verdict.REJECTED)
    bread = rule(db, themed, "baking-1", "Bread")
    find_places(db, themed, Progress())
    assert list(find(heading=[bees])) == list(find("honey", state=["catalogued"])) == ["bees-1"]
    assert list(find(heading=[bees, bread])) == ["baking-1", "bees-1"]
    assert (
        list(find(place=["Michigan--Detroit"])) == list(find(place=["United States"])) == BEES[:1]
    )
    assert list(find(named=["Turkey"])) == ["dated"]
    assert (
        find(place=["Turkey"]) == find(year=["2020"]) == find(year=["2019"], heading=[bees]) == {}
    )
    assert list(find(year=["2019"])) == list(find(year=["2010-2019"])) == ["dated"]
    assert list(find(language=["fr"])) == ["french"]
    rule(db, themed, "bees-1", "Bees", Verdict.CLEARED)
    add("dated", "The strike ended.", captured="20200501")
    assert find(heading=[bees]) == find(place=["Michigan"]) == {}
    assert list(find(state=["catalogued"])) == ["baking-1"]
    assert list(find(year=["2020"])) == ["dated"]
    topic = topic_about(open_run(run), "honey")
    assert set(BEES) <= find(topic=[topic]).keys()
    assert "astronomy-1" not in find(topic=[topic])
    for name, value in [("year", "19"), ("state", "odd"), ("heading", 999), ("topic", "x")]:
        with pytest.raises(InputError) as refusal:
            find(**{name: [value]})
        assert refusal.value.field == name


def test_the_api_finds_what_was_just_imported(api, run):
    found = api.get("/api/collections/default/search", params={"q": "bees", "limit": 2}).json()
    assert (found["total"], len(found["items"]), found["lacks_meaning"]) == (8, 2, True)
    assert found["items"][0]["site"] in BEES
    assert "bee" in found["items"][0]["passage"]
    assert [one["label"] for one in found["headings"]] == ["Bees"]
    assert topic_about(open_run(run), "honey") in [one["topic"] for one in found["topics"]]
    refused = api.get("/api/collections/default/search", params={"year": "soon"})
    assert (refused.status_code, refused.json()["field"]) == (400, "year")


def test_a_heading_for_ticked_sites_overturns_nothing(db, themed, client):
    rule(db, themed, "bees-1", "Bees", Verdict.REJECTED)
    ids = [find_site(db, themed, key).id for key in BEES[:3]]
    form = {"site": ids, "label": "Bees--Turkey", "back": "q=honey&year=2019&year=2020"}
    scripted = {"X-Requested-With": "fetch"}
    answer = client.post(f"{SEARCH}/heading", data=form, headers=scripted).json()
    assert "to 2 sites. “Bees” was already rejected for 1 site." in answer["notice"]
    assert answer["location"].startswith(f"{SEARCH}?q=honey&year=2019&year=2020&step=")
    assert [labels(db, themed, key) for key in BEES] == [[], ["Bees--Turkey"], ["Bees--Turkey"], []]
    nobody = client.post(f"{SEARCH}/heading", data={"label": "Wasps"}, headers=scripted)
    assert nobody.json()["message"] == "Tick the sites first."
    table = client.get(f"{SEARCH}/sites.csv", params={"place": "Turkey"}).text
    assert [line.split(",")[0] for line in table.splitlines()[1:]] == BEES[1:3]


def test_from_the_box_to_a_heading_and_back(db, themed, page):
    update_index(db, themed, Progress())
    page.goto("/c/default/headings")
    page.get_by_label("Find in the whole collection").fill('"honey"')
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="8 sites have the words")).to_be_visible()
    expect(page.locator(".found mark").first).to_have_text("honey")
    page.get_by_role("checkbox", name="Bees society 1").check()
    page.get_by_role("checkbox", name="Bees society 2").check()
    page.get_by_label("Heading for the ticked sites").fill("Bees")
    page.get_by_role("option").filter(has_text="In this collection").first.click()
    assert_accessible(page)
    page.get_by_role("button", name="Give it to 2 sites").click()
    expect(page.get_by_text("2 decisions on 2 sites")).to_be_visible()
    page.get_by_label("Heading", exact=True).select_option(label="Bees (2)")
    expect(page.get_by_role("heading", name="2 sites have the words")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Heading", exact=True)).to_have_value("")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Took back")).to_be_visible()
    assert labels(db, themed, "bees-1") == []
