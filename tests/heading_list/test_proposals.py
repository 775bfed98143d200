"""Proposing a list: the choice from a tally, and the whole way from sites to headings."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import sparse

from app.heading_list.proposals import answering
from app.heading_list.proposals.selection import proposals
from app.heading_list.proposals.tally import Tally
from app.headings.record import HeadingRecord
from app.headings.store import add_heading, all_headings
from app.suggest.queries import Concept
from tests.sites.support import add_site
from tests.support.browser import assert_accessible
from tests.support.themes import theme_text

PAGE = "/c/default/headings/propose"


@pytest.fixture
def tally(vocabulary):
    """Six sites. The second heading says the same as the first, and the third has their sites."""
    chances = {
        "Human rights": [0.8, 0.9, 0.7, 0, 0, 0],
        "Human rights workers": [0, 0, 0, 0, 0, 0.8],
        "Right to food": [0.4, 0.4, 0.4, 0, 0, 0],
        "Prisons": [0, 0, 0, 0.5, 0.6, 0],
    }
    concepts = [Concept(None, label, vocabulary[label]) for label in chances]
    table = sparse.csr_array(np.array(list(chances.values())))
    return Tally("", "", concepts, np.arange(1, 7), table, np.eye(4)[[0, 0, 1, 2]])


def test_the_list_is_varied_and_skips_what_she_has_or_has_dismissed(db, collection, tally):
    def labels():
        return [one.label for one in proposals(db, collection, tally, 9)]

    assert labels() == ["Human rights", "Prisons", "Right to food", "Human rights workers"]
    first, second, *_ = found = proposals(db, collection, tally, 9)
    assert (first.sites, first.examples) == (3, [2, 1])
    assert answering.with_context(db, found)[0].narrower == ["Right to food", "Right to water"]
    add_heading(db, collection, HeadingRecord("human rights"))
    assert labels() == ["Prisons", "Right to food", "Human rights workers"]
    answering.dismiss(db, collection, [second.uri])
    assert "Prisons" not in labels()
    answering.bring_back(db, collection, second.uri)
    assert labels()[0] == "Prisons"


def test_with_no_sites_it_says_so(cli, client, collection):
    assert "no sites to read" in cli("headings", "propose").err
    assert "no sites to read" in client.get(PAGE).text


def test_from_home_to_a_list_and_on_after_a_new_crawl(db, collection, page):
    def crawl(theme):
        for number in range(2):
            add_site(db, collection, f"{theme}-{number}", [theme_text(theme, number)])
        db.commit()

    crawl("bees")
    page.goto("/c/default/")
    page.get_by_role("button", name="Propose headings").click()
    rows = page.locator(".proposals tbody th")
    expect(rows.first).to_contain_text(re.compile("bee|honey", re.I), timeout=120_000)
    assert_accessible(page)
    first, second = (rows.nth(place).inner_text().strip() for place in (0, 1))
    page.get_by_label(first, exact=True).check()
    page.reload()
    page.get_by_role("button", name="Add to the list").click()
    expect(page.locator("#proposals")).to_contain_text("Your list has 1 heading")
    page.get_by_label(second, exact=True).check()
    page.get_by_role("button", name="Do not propose again").click()
    expect(page.get_by_text("1 dismissed heading")).to_be_visible()
    assert [(one.label, one.vocabulary) for one in all_headings(db, collection)] == [
        (first, "lcsh")
    ]

    crawl("railways")
    page.reload()
    page.get_by_role("button", name="Read the sites again").click()
    expect(rows.first).to_contain_text(re.compile("rail|train|locomotive", re.I), timeout=60_000)


def test_a_broad_heading_gives_way_to_a_narrower_on_the_same_sites(db, collection):
    concepts = [Concept(None, label, f"urn:x:{label}") for label in ("Food", "Right to food")]
    chances = sparse.csr_array(np.array([[0.5, 0.5, 0.2], [0.4, 0.4, 0]]))
    tally = Tally("", "", concepts, np.arange(3), chances, np.eye(2))
    assert [one.label for one in proposals(db, collection, tally, 9)] == ["Right to food", "Food"]
