import re
from html import unescape
from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from app.coverage import drawing
from app.coverage.change import MOST_PERIODS, Period, Trend, periods_of
from app.coverage.groups import HeadingUse, grouped
from app.coverage.overview import Coverage
from app.coverage.summary import summary
from app.runs.finished import open_run
from app.runs.store import current_run
from tests.support.browser import assert_accessible
from tests.support.showing import MARKUP
from tests.support.themes import topic_about

API = "/api/collections/default"


def test_accepted_and_suggested_are_counted_apart_and_a_rejection_is_neither(archive, api):
    found = api.get(f"{API}/coverage").json()
    counts = {one["label"]: (one["sites"], one["suggested"]) for one in found["headings"]}
    assert (found["sites"], found["catalogued"]) == (25, 3)
    assert counts["Bees"][0] == 2
    assert counts["Railways"][0] == 0
    assert counts["Railways"][1] >= 5
    suggested = Coverage.of(archive.db, archive.collection).holdings.suggested
    bees = {archive.site(f"bees-{number}").id: number for number in range(1, 6)}
    assert sorted(map(bees.get, suggested[archive.heading("Bees").id] & bees.keys())) == [3, 5]
    places = {one["label"]: one["sites"] for one in found["places"] if one["sites"]}
    assert places == {"Detroit (Mich.)": 1, "Michigan": 1, "United States": 1}
    assert found["languages"] == [{"code": "en", "label": "English", "sites": 25}]


def test_a_topic_follows_the_pages_of_each_year_not_the_whole_site(archive):
    coverage = Coverage.of(archive.db, archive.collection)
    finished = open_run(current_run(archive.db, archive.collection))
    trends = {trend.id: trend for trend in coverage.topic_trends}
    bees, looms = (trends[topic_about(finished, word)] for word in ("honey", "loom"))
    assert [(one.first, len(one.sites)) for one in coverage.periods] == [
        *[(2010, 5), (2011, 5), (2012, 5), (2013, 0), (2014, 5), (2015, 5), (2016, 1)]
    ]
    assert bees.shares[0] > 0.8 > 0.1 > bees.shares[-1]
    assert looms.shares[-1] > 0.8 > 0.1 > looms.shares[0]
    assert list(trends).index(bees.id) < list(trends).index(looms.id)
    assert "captured from 2010 to 2016. 3 have subject headings" in summary(coverage)


def test_a_change_is_dated_from_the_last_captures_before_it(archive):
    found = summary(Coverage.of(archive.db, archive.collection))
    assert "has faded most since 2012." in found  # 2010 to 2012, beside 2014 to 2016


def test_a_heading_that_awaits_a_cataloguer_is_no_gap(archive, cli):
    archive.site("weaving-5").lapsed = "20190304"
    archive.db.commit()
    gaps = cli("coverage", "--quick", "--json").json["gaps"]
    unused = {one["label"] for one in gaps["unused_headings"]}
    assert "Volcanoes" in unused
    assert unused.isdisjoint({"Railways", "Astronomy", "Bees"})
    assert [(one["site"], one["since"]) for one in gaps["dead_sites"]] == [
        ("weaving-5", "2019-03-04")
    ]
    assert gaps["years_without_captures"] == [[2013, 2013]]
    assert gaps["missing_subjects"] is None


def test_the_command_finds_the_subject_that_the_list_lacks(archive, cli, tmp_path):
    found = cli("coverage", "--json", "--out", tmp_path / "report.html").json
    missing = " ".join(one["label"] for one in found["gaps"]["missing_subjects"])
    assert re.search("weav|loom|yarn|textile", missing, re.IGNORECASE)
    assert "href=" not in (tmp_path / "report.html").read_text()  # no server's address is known


def test_every_mark_leads_to_as_many_sites_as_it_says(archive, client):
    page = client.get("/c/default/coverage").text
    marks = re.findall(r'<a href="([^"]+)" tabindex="-1"><title>.*?(\d+) (?:site|suggested)', page)
    kinds = {re.search(r"\?(\w+)=", address)[1] for address, _ in marks}
    assert kinds >= {"heading", "suggested", "topic", "year", "place", "language"}
    for address, count in set(marks):
        found = "".join(client.get(f"{unescape(address)}&page={n}").text for n in (1, 2))
        assert len(set(re.findall(r'href="/c/default/sites/(\d+)"', found))) == int(count), address


def test_the_report_is_one_file_in_which_text_stays_text(archive, client_as):
    archive.collection.description = archive.heading("Volcanoes").label = MARKUP
    archive.db.commit()
    answer = client_as("reader", archive.collection).get("/c/default/coverage/report")
    assert "attachment" in answer.headers["Content-Disposition"]
    assert answer.text.count("&lt;/script&gt;&lt;img") == 2
    assert not re.search(r"<(script|link|img)|@import|url\(", answer.text)
    assert 'href="http://localhost/c/default/search?heading=' in answer.text


def test_an_empty_collection_says_what_to_do(collection, client, cli):
    assert "Import sites" in client.get("/c/default/coverage").text
    assert "0 sites" in client.get("/c/default/coverage/report").text
    assert cli("coverage", "--json").json["headings"] == []


def test_headings_go_under_a_shared_broader_term_and_the_rest_by_meaning():
    broader = {
        "Ants": ["Insects"],
        "Bees": ["Insects", "Pets"],
        "Insects--Eggs": [],
        "Cats": ["Pets"],
    }
    labels = [*broader, "Dogs", "Cars", "Buses", "Oaks", "Elms"]
    subjects = [HeadingUse(at, label, None, 1, 0) for at, label in enumerate(labels)]
    records = {one.id: SimpleNamespace(broader=broader.get(one.label, [])) for one in subjects}
    holdings = SimpleNamespace(headings=records, accepted={at: {at} for at in records})
    vectors = {at: np.eye(3)[(at - 3) // 2] for at in range(3, 9)}

    def groups(vectors):
        found = grouped(holdings, subjects, vectors)
        return {one.name: [each.label for each in one.subjects] for one in found}

    assert groups(vectors) == {
        "Insects": labels[:3],
        "Cats and the like": ["Cats", "Dogs"],
        "Cars and the like": ["Cars", "Buses"],
        "Oaks and the like": ["Oaks", "Elms"],
    }
    assert groups({}) == {"Insects": labels[:3], "Other subjects": labels[3:]}


@given(st.sets(st.integers(0, 9999), min_size=1))
def test_any_years_fall_into_few_periods_and_none_is_lost(years):
    periods = periods_of({year: {year} for year in years})
    assert len(periods) <= MOST_PERIODS
    assert set().union(*(one.sites for one in periods)) == years
    assert all(one.first <= year <= one.last for one in periods for year in one.sites)
    assert drawing.ticks(periods)


def test_a_ridge_breaks_off_where_nothing_was_captured():
    periods = [Period(year, year, sites) for year, sites in enumerate([{1}, {2}, set(), {3}])]
    path = drawing.ridge(Trend(1, "", [0.2, 0.4, 0, 0.1], [1, 1, 0, 1]), periods)
    assert re.findall(r"M(\d+)", path) == ["0", str(3 * drawing.STEP)]


def test_from_a_mark_to_its_sites_and_from_the_page_to_a_preview(archive, page):
    page.goto("/c/default/coverage")
    assert_accessible(page)
    page.locator(".trends a[href*='year=2011'][href*='topic=']").first.click()
    page.get_by_role("link", name="Society railways-1").first.wait_for()
    page.go_back()
    page.get_by_role("link", name="Publish a site").click()
    page.get_by_label("Title").fill("Rural societies")
    page.get_by_role("button", name="Make a preview").click()
    page.get_by_role("link", name="Download it as a ZIP").wait_for()
    assert_accessible(page)
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Open the preview").click()
    opened.value.get_by_role("searchbox").fill("astronomy")
    opened.value.keyboard.press("Enter")
    opened.value.get_by_role("link", name="Society astronomy-3").click()
    assert opened.value.title() == "Society astronomy-3 · Rural societies"
