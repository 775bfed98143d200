"""What the pages of a run say of sites, headings and texts is whole, and is true today."""

import re

import numpy as np
import pytest

from app.curation.editing import TopicEditor
from app.heading_list.removing import remove_headings
from app.headings.store import heading_labelled
from app.jobs.queue import cancel
from app.runs.finished import LONGEST_TEXT, open_run
from app.runs.launching import plan_run
from app.runs.topics import topics_of
from app.runs.views import topic_map
from app.sites.listing import find_site
from app.web.runs import downloads
from app.web.topics import overviews
from tests.support.themes import theme_text, topic_about, train

HOME = "/c/default"


def test_sites_by_topics_shows_every_topic_that_a_site_has(client, db, run, monkeypatch):
    monkeypatch.setattr(overviews, "HEAT_TOPICS", 1)
    finished = open_run(run)
    row = finished.snapshot.site_rows[find_site(db, run.collection, "bees-1").id]

    page = client.get(f"{HOME}/runs/{run.id}/heat-map?q=bees society 1").text

    drawing, table = page.split("The heat map as a table")
    theirs = {finished.numbers[at] for at in np.flatnonzero(finished.assigned()[row])}
    assert len(theirs) >= 2
    assert set(map(int, re.findall(r"\?topic=(\d+)", drawing))) == theirs
    assert set(map(int, re.findall(r"/topics/(\d+)", table))) == theirs


@pytest.mark.parametrize("preset", ["recommended", "light"])
def test_read_opens_the_page_with_most_of_the_topic(client, db, themed, preset):
    run = train(db, themed, preset)
    site, trains = find_site(db, themed, "bees-1"), topic_about(open_run(run), "train")

    assert "Page 5 of 5" in client.get(f"{HOME}/runs/{run.id}/sites/{site.id}?topic={trains}").text


def test_a_long_text_is_read_to_its_end_and_a_longer_one_is_refused(client, run):
    text = "— " * 200_000 + theme_text("baking")
    address = f"{HOME}/runs/{run.id}/try"

    page = client.post(address, data={"text": text}).text
    refused = client.post(address, data={"text": "x" * (LONGEST_TEXT + 1)})

    assert "maxlength" not in page[page.index("<main") :]
    assert f'/topics/{topic_about(open_run(run), "bread")}"' in page
    assert f"of all {len(text):,} characters" in page
    assert refused.status_code == 413
    assert "This has 2,000,001." in refused.text
    assert "x" * LONGEST_TEXT in refused.text


def test_removed_and_renamed_headings_and_sites_are_shown_as_they_are_today(
    client, db, run, themed
):
    bees, bread = (heading_labelled(db, themed, label) for label in ("Bees", "Bread"))
    gone, renamed = (find_site(db, themed, key) for key in ("bees-1", "bees-2"))
    dead = f'/headings/{bread.id}"', f'/sites/{gone.id}"', f"/sites/{gone.id}?", "Bees society 1"
    bees.label, renamed.title = "Honeybee", "The hive club"
    remove_headings(db, themed, [bread.id])
    db.delete(gone)
    db.commit()

    topics = [f"topics/{number}" for number in topics_of(db, run)]
    paths = ["topics", "heat-map", "report.html", *topics]
    pages = "".join(client.get(f"{HOME}/runs/{run.id}/{path}").text for path in paths)

    assert [text for text in (*dead, ">Bees<", "Bees society 2") if text in pages] == []
    assert "Honeybee" in pages
    assert "The hive club" in pages


def test_compare_counts_confirmed_headings_and_links_to_table_one(client, db, run, themed):
    other = train(db, themed, seed=1)
    for number in topics_of(db, run):
        TopicEditor(db, run, number, "ana").set_heading(heading_labelled(db, themed, "Bees"))
    db.commit()

    page = client.get(f"{HOME}/runs/{run.id}/changes?since={other.id}").text

    assert "on the right, 100% have a heading" in page
    assert f'<a href="{HOME}/comparisons">Compare the methods in figures</a>' in page


def test_the_report_has_the_largest_clouds_in_order_and_those_she_named(
    client, db, run, monkeypatch
):
    monkeypatch.setattr(downloads, "REPORT_CLOUDS", 3)
    by_size = list(topics_of(db, run))
    TopicEditor(db, run, by_size[-1], "ana").name("Small but hers")
    db.commit()

    report = client.get(f"{HOME}/runs/{run.id}/report.html").text

    assert list(map(int, re.findall(r"Topic (\d+) ·", report))) == [*by_size[:3], by_size[-1]]


def test_the_map_of_very_many_topics_draws_the_largest_and_says_so(client, db, themed, monkeypatch):
    monkeypatch.setattr(topic_map, "MOST_TOPICS", 10)
    run = train(db, themed, "hdp", iterations=1, start_topics=40)

    page = client.get(f"{HOME}/runs/{run.id}/map").text

    drawn = re.findall(r'/topics/(\d+)" tabindex="-1"', page)
    assert list(map(int, drawn)) == list(topics_of(db, run))[:10]
    assert f"the 10 largest of {run.figures['topics']}" in page


def test_home_offers_to_resume_the_only_run(client, db, themed):
    run, job = plan_run(db, themed)
    cancel(db, job)
    db.commit()

    page = client.get(f"{HOME}/").text

    assert f"/runs/{run.id}/resume" in page
    assert "Not found yet" not in page
