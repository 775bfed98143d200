import csv
import html
import io
import re
from dataclasses import fields

import numpy as np
import pytest

from app.collections.store import create_collection
from app.headings.store import heading_labelled
from app.runs.finished import open_run
from app.runs.store import all_runs
from app.runs.topics import topics_of
from app.sampler.settings import PRESETS, Settings
from app.sites.listing import find_site
from app.web.runs import clouds, wording
from tests.sites.support import add_site
from tests.support.themes import theme_text, topic_about, train

HOME = "/c/default"
SUGGESTED = r'<span class="under suggested">Suggested: <span class="guess" dir="auto">([^<]*)'
MARKUP = "=<script>alert(1)</script>"


def titles(response):
    """Of each card: its suggested heading, or else its title."""
    card = r'<h[23]><a href="[^"]*/topics/\d+" dir="auto">([^<]*)</a></h[23]>\s*'
    found = re.findall(card + f"(?:{SUGGESTED})?", response.text)
    return [suggested or title for title, suggested in found]


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


@pytest.fixture
def bees(run):
    return f"{HOME}/runs/{run.id}/topics/{topic_about(open_run(run), 'bee')}"


def test_every_preset_and_setting_is_explained():
    assert wording.PRESETS.keys() == PRESETS.keys()
    assert {*wording.SETTINGS, "seed"} == {field.name for field in fields(Settings)}


def test_empty_pages_say_what_to_do(client, collection):
    assert "Go to the sites" in client.get(f"{HOME}/topics").text
    assert "No topics have been found" in client.get(f"{HOME}/runs").text
    assert "sites that have text" in client.get(f"{HOME}/runs/new").text
    assert "Train and compare" in client.get(f"{HOME}/comparisons").text
    assert client.get(f"{HOME}/fragments/word/topics?word=bee").text == ""


def test_a_run_is_launched_followed_cancelled_and_resumed(client, db, themed, work):
    form = {"preset": "light", "iterations": 3, "seed": "0", "supervision": "0", "eta": ""}
    assert "Waiting for its turn" in client.post(f"{HOME}/runs", data=form).text
    [run] = all_runs(db, themed)
    assert (run.settings.supervision, run.settings.sup_lag, run.settings.eta) == (0, 20, 0.01)

    client.post(f"/jobs/{run.job_id}/cancel")
    assert "Resume" in client.get(f"{HOME}/runs/{run.id}").text
    client.post(f"{HOME}/runs/{run.id}/resume")
    work()

    assert "too few iterations" in client.get(f"{HOME}/runs/{run.id}").text


def test_a_bad_setting_names_its_field(client, themed):
    refused = client.post(
        f"{HOME}/runs", data={"supervision": "lots"}, headers={"X-Requested-With": "fetch"}
    )

    assert (refused.status_code, refused.json()["field"]) == (400, "supervision")
    assert refused.json()["message"] == "“Supervision, λ” must be a number from 0 to 1."


def test_the_gallery_searches_filters_and_sorts(client, db, run, themed, bees):
    client.post(f"{bees}/verdict", data={"verdict": "good"})
    bread = heading_labelled(db, themed, "Bread").id

    def found(**query):
        return titles(client.get(f"{HOME}/topics", params=query))

    assert "Astronomy" in found(q="Galaxies")
    assert "Bread" not in found(q="Galaxies")
    assert set(found(q="RAIL")) >= {"Railways"}
    assert set(found(heading=bread)) == {"Bread"}
    assert any("loom" in title for title in found(heading="none"))
    assert found(heading="any") + found(heading="none") == found()
    assert found(verdict="good") == ["Bees"]
    by_title = re.findall(r"<h2><a [^>]*>([^<]*)", client.get(f"{HOME}/topics?sort=title").text)
    assert by_title == sorted(topic.title for topic in topics_of(db, run).values())
    for measure in ("coherence", "distinctness"):
        page = client.get(f"{HOME}/topics?sort=-{measure}").text
        values = [float(value) for value in re.findall(rf"· {measure} ([-\d.]+)", page)]
        assert len(values) == run.figures["topics"]
        assert values == sorted(values, reverse=True)
    assert "No topic matches" in client.get(f"{HOME}/topics?q=zebra").text


def test_the_first_screen_of_clouds_comes_with_the_page(client, db, themed, monkeypatch):
    monkeypatch.setattr(clouds, "PATIENCE_SECONDS", 0)
    train(db, themed, "hdp", iterations=1, start_topics=40)

    page = client.get(f"{HOME}/topics").text

    later = re.findall(r'data-fragment="([^"]*/cloud)"', page)
    assert (page.count('<svg class="cloud"'), len(later)) == (8, 16)
    assert client.get(later[0]).text.startswith('<svg class="cloud"')


def test_a_topics_page_has_its_words_headings_sites_and_passages(client, bees):
    page = client.get(bees).text

    assert re.search(r">honey</a>\s*<span class=\"tag accent\">From the heading", page)
    assert not re.search(r">wax</a>\s*<span class=\"tag accent\">From the heading", page)
    assert "<div>None</div>" in page
    assert "Bees society 1" in page
    assert re.search(r"<mark>(bee|honey|hive)</mark>", page)
    assert client.get(f"{bees}/cloud.png").content.startswith(b"\x89PNG")
    assert ">honey</text>" in client.get(f"{bees}/cloud.svg").text


def test_sites_headings_and_words_have_their_topics(client, db, run, themed):
    site, heading = find_site(db, themed, "bees-1"), heading_labelled(db, themed, "Bees")
    late = add_site(db, themed, "late", [theme_text("astronomy", "late")])

    def first_topic(path):
        page = client.get(f"{HOME}/fragments/{path}").text
        return re.search(SUGGESTED, page)[1]

    assert first_topic(f"site/{site.id}/topics") == "Bees"
    assert first_topic(f"site/{late.id}/topics") == "Astronomy"
    assert first_topic(f"heading/{heading.id}/topics") == "Bees"
    assert first_topic("word/topics?word=Locomotives") == "Railways"
    assert client.get(f"{HOME}/runs/{run.id}/sites/{late.id}").status_code == 404


@pytest.mark.parametrize("preset", ["recommended", "light"])
def test_a_sites_text_is_whole_and_coloured_by_topic(client, db, themed, preset):
    run = train(db, themed, preset)
    address = f"{HOME}/runs/{run.id}/sites/{find_site(db, themed, 'bees-1').id}"

    for page, theme, word in ((1, "bees", "bee"), (5, "railways", "train")):
        title = topics_of(db, run)[topic_about(open_run(run), word)].title
        shown = client.get(f"{address}?page={page}").text
        prose = re.search(r'class="prose coloured" dir="auto">(.*?)</div>', shown, re.DOTALL)[1]
        assert re.sub("<[^>]+>", "", prose) == theme_text(theme, ("bees-1", page - 1))
        assert prose.count(f'title="{title}"') > 28


def test_a_new_text_is_read_against_the_run(client, db, run):
    page = client.post(f"{HOME}/runs/{run.id}/try", data={"text": theme_text("baking", 9)}).text

    assert f'title="{topics_of(db, run)[topic_about(open_run(run), "bread")].title}"' in page


def test_a_run_of_one_topic_has_every_page(client, db, themed):
    tiny = {"start_topics": 1, "gamma_shape": 0.001, "gamma_rate": 1e6}
    run = train(db, themed, "hdp", 1, **tiny)
    assert run.figures["topics"] == 1

    for path in ("", "/topics", "/topics/1", "/map", "/heat-map", "/changes", "/report.html"):
        page = client.get(f"{HOME}/runs/{run.id}{path}")
        assert page.status_code == 200
        assert not re.search(r"\b(nan|inf)\b", page.text)


def test_an_update_shows_what_changed(client, run, bees, work):
    client.post(f"{bees}/push", data={"word": "honey"})
    assert "1 edit is waiting" in client.get(f"{HOME}/topics").text

    changes = client.post(f"{HOME}/runs/{run.id}/update").url
    work()

    page = client.get(changes).text
    assert titles(client.get(changes))[:2] == ["Bees", "Bees"]
    assert re.search(r"Lost:</span> <a[^>]*>honey</a>", page)
    assert re.search(r"Pushed out <a[^>]*>honey</a>", page)
    assert "Railways" in titles(client.get(changes, params={"fate": "kept"}))
    assert "There is a newer version" in client.get(bees).text


def test_one_button_gives_table_one(client, themed, work):
    address = client.post(f"{HOME}/comparisons", data={"seeds": 2, "iterations": 2}).url
    work()

    assert client.get(address).text.count("<br><small>") == 4 * 9
    loose, strict = (rows_of(client.get(f"{address}/table-1.csv?threshold={n}")) for n in (1, 60))
    assert [row["preset"] for row in loose] == 2 * ["hdp", "initial", "light", "heavy"]
    assert float(loose[2]["topics_per_site"]) > 1 >= float(strict[2]["topics_per_site"])
    assert client.get(f"{address}?threshold=0").status_code == 400


def test_a_name_stays_text_in_every_page_and_download(client, run, bees):
    client.post(f"{bees}/name", data={"name": MARKUP})
    at = f"{HOME}/runs/{run.id}"

    for address in (bees, at, *(f"{at}/{p}" for p in ("topics", "map", "heat-map", "report.html"))):
        page = client.get(address).text
        assert html.escape(MARKUP) in page
        assert MARKUP not in page
    for name in ("topics.csv", "site-topics.csv"):
        assert f"'{MARKUP}" in [row["name"] for row in rows_of(client.get(f"{at}/{name}"))]


def test_the_report_stands_alone(client, run):
    report = client.get(f"{HOME}/runs/{run.id}/report.html").text

    assert ">honey</text>" in report
    assert not re.search(r"href=|src=|url\(|@import|<script", report)


def test_the_arrays_need_only_numpy_and_agree_with_the_tables(client, run):
    at = f"{HOME}/runs/{run.id}"
    arrays = np.load(io.BytesIO(client.get(f"{at}/arrays.npz").content), allow_pickle=False)
    share = rows_of(client.get(f"{at}/site-topics.csv"))[0]

    site, topic = list(arrays["sites"]).index(share["site"]), int(share["topic"])
    row = list(arrays["topics"]).index(topic)
    assert arrays["site_topics"][site, row] == pytest.approx(float(share["share"]), abs=1e-5)
    top_word = arrays["words"][arrays["topic_words"][row].argmax()]
    assert top_word == open_run(run).top_words(topic)[0][0]


def test_a_run_is_found_only_in_its_own_collection(client, db, run):
    create_collection(db, "other")
    db.commit()

    for path in (f"other/runs/{run.id}/topics", f"default/runs/{run.id}/topics/{10**30}"):
        assert client.get(f"/c/{path}").status_code == 404
