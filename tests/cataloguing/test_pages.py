import re

import pytest
from sqlalchemy import select

from app.cataloguing import decisions
from app.cataloguing.models import Verdict
from app.pairs.models import Candidate
from app.sites.importing import add_entries
from app.sites.reading.entries import Capture, Origin
from tests.support.themes import theme_text
from tests.support.upkeep import catch_up

HOME = "/c/default"
HERE = f"{HOME}/catalogue"
TABS = ("", "/sites", "/headings", "/quality", "/bulk", "/import", "/export")


def text(client, path, **query):
    return client.get(path, params=query).raise_for_status().text


def desk(catalogue, key):
    return f"{HERE}/sites/{catalogue.site(key).id}"


def suggested(page):
    return re.findall(r'id="suggestion-\d+"[^>]*>([^<\n]+)', page)


def test_every_page_of_an_empty_collection_says_what_to_do(client, collection):
    for tab in set(TABS) - {"/import"}:
        assert 'class="empty"' in text(client, HERE + tab)


def test_sites_can_be_catalogued_by_hand_with_no_worker(client, themed):
    page = client.get(HERE)
    assert "No worker is running" in page.text
    assert "Looms" in client.post(f"{page.url}/decide", data={"label": "Looms"}).text
    assert "Looms" in text(client, f"{HERE}/records", form="mrk", since="")
    assert "$a Looms." in text(client, f"{HERE}/export")


def test_a_suggestion_comes_with_its_evidence(client, catalogue):
    catalogue.decide("bees-2", "Bees")
    catalogue.suggestions()
    page = text(client, desk(catalogue, "bees-1"))
    first = page.split('class="evidence"')[1].split("</blockquote>")[0]
    assert suggested(page)[0] == "Bees"
    assert 70 <= int(re.search(r"</svg>(\d+)%", first)[1]) <= 90  # four pages in five
    assert "Honey, the hive" in first
    assert re.search("<mark>(bee|honey|hive)</mark>", first)
    assert "Bees society 2" in page
    assert "data-confidence" not in page


@pytest.mark.parametrize(
    ("words", "first", "note"),
    [(theme_text("baking"), ["Bread"], "closest passage"), ("Hello", [], "too little evidence")],
)
def test_a_site_that_came_after_the_run_is_read_afresh(db, client, catalogue, words, first, note):
    add_entries(db, catalogue.collection, [Capture(Origin("new"), words, "new", "<i>New</i>")])
    db.commit()
    catalogue.suggestions()
    page = text(client, desk(catalogue, "new"))
    assert (suggested(page)[:1], note in page, "<i>" in page) == (first, True, False)


def test_only_a_suggested_heading_keeps_its_confidence(db, client, catalogue):
    address, bees = f"{desk(catalogue, 'bees-1')}/decide", catalogue.heading("Bees")
    client.post(address, data={"heading_id": bees.id, "suggested": "true", "confidence": 0.75})
    client.post(address, data={"label": "bread", "heading_id": "", "uri": ""})
    assert (
        client.post(address, data={"heading_id": bees.id, "confidence": "nan"}).status_code == 400
    )
    held = decisions.decisions_of(db, catalogue.collection, catalogue.site("bees-1"))
    assert [(one.origin, one.confidence) for one, _ in held] == [
        ("suggested", 0.75),
        ("typed", None),
    ]


def test_the_order_of_the_queue_is_remembered(client, catalogue):
    catalogue.suggestions()
    assert client.get(HERE, params={"order": "title"}).url.path == desk(catalogue, "astronomy-1")
    assert client.post(f"{desk(catalogue, 'astronomy-1')}/next").url.path == desk(
        catalogue, "astronomy-2"
    )
    assert client.get(HERE).url.path == desk(catalogue, "astronomy-2")


def test_a_site_that_she_worked_on_is_not_called_skipped(db, client, catalogue):
    site, bulk = catalogue.site("bees-1"), decisions.Provenance("bulk")
    assert "Skipped." in client.post(f"{desk(catalogue, 'bees-1')}/next").text
    bees = catalogue.heading("Bees")
    decisions.decide(db, catalogue.collection, site, bees, Verdict.ACCEPTED, "Ada", bulk)
    db.commit()
    assert "has headings to check" in client.post(f"{desk(catalogue, 'bees-1')}/next").text


def test_a_reader_looks_and_exports_but_decides_nothing(client_as, catalogue):
    catalogue.decide("bees-1", "Bees")
    catalogue.suggestions()
    reader, address = client_as("reader", catalogue.collection), desk(catalogue, "bees-1")
    page = text(reader, address)
    assert (suggested(page)[0], 'data-act="toggle"' in page) == ("Bees", False)
    assert "Bees." in text(reader, f"{HERE}/records", form="xml")
    assert reader.post(f"{address}/decide", data={"label": "Bread"}).status_code == 403


def test_browsing_shows_what_is_used_and_what_is_not(client, catalogue):
    catalogue.decide("bees-1", "Bees")
    catalogue.decide("bees-2", "Bread", "rejected")
    catalogue.suggestions()
    bees, site = catalogue.heading("Bees").id, catalogue.site("bees-1").id

    def listed(name, **query):
        rows = text(client, f"{HERE}/{name}.csv", **query).splitlines()[1:]
        assert text(client, f"{HERE}/{name}", **query).count('scope="row"') == len(rows)
        return [row.split(",")[0] for row in rows]

    assert listed("headings", show="unused") == ["Astronomy", "Bread", "Railways"]
    assert listed("sites", heading=bees) == listed("sites", show="catalogued") == ["bees-1"]
    assert listed("sites", show="none", q="Bees society") == ["bees-2", "bees-3", "bees-4"]
    assert listed("sites", show="waiting", q="Bees society") == ["bees-3", "bees-4"]
    assert ">Bees</a></li>" in text(client, f"{HOME}/fragments/site/{site}/subjects")
    has, likely = text(client, f"{HOME}/fragments/heading/{bees}/sites").split("Suggested for")
    assert ("Bees society 1" in has, "Bees society 1" in likely) == (True, False)
    assert "Bees society 3" in likely


def test_quality_and_bulk_acceptance_wait_for_calibration(client, catalogue):
    catalogue.suggestions()
    assert "Too few sites" in text(client, f"{HERE}/quality")
    assert "too early to accept" in text(client, f"{HERE}/bulk")
    catalogue.calibrate()
    assert "<dd>100%</dd>" in text(client, f"{HERE}/quality")
    assert "data-confidence" in text(client, desk(catalogue, "bees-7"))
    previewed = re.search(r'"previewed" value="(\w+)', text(client, f"{HERE}/bulk", least=70))[1]
    after = client.post(f"{HERE}/bulk", data={"least": 70, "previewed": previewed}).text
    assert catalogue.decided("bees-7") == ["Bees"]
    client.post(f"{HERE}/undo", data={"step": re.search(r'"step" value="(\w+)', after)[1]})
    assert catalogue.decided("bees-7") == []


def test_an_uploaded_table_is_imported(client, catalogue, work):
    client.post(f"{HERE}/import", files={"files": ("old.csv", b"site,heading\nbees-1,Bees\n")})
    work()
    assert catalogue.decided("bees-1") == ["Bees"]


def test_words_of_accepted_headings_wait_in_the_pair_editor(db, client, api, catalogue):
    catalogue.add_heading("Crafts")
    crafts, site = catalogue.heading("Crafts").id, catalogue.site("weaving-2").id
    client.post(f"{desk(catalogue, 'weaving-1')}/decide", data={"heading_id": crafts})
    decision = {"decision": "accepted"}
    api.put(f"/api/collections/default/sites/{site}/subjects/{crafts}", json=decision)
    catch_up(db)
    assert db.scalar(select(Candidate).filter_by(heading_id=crafts, word="loom"))
    assert "sites catalogued with this heading" in text(client, f"{HOME}/headings/{crafts}")


def test_quality_counts_a_site_on_which_all_was_rejected_as_a_miss(catalogue):
    for number in range(1, 4):
        catalogue.decide(f"bees-{number}", "Bees")
        catalogue.decide(f"baking-{number}", "Bread")
        catalogue.decide(f"railways-{number}", "Railways")
        catalogue.decide(f"astronomy-{number}", "Astronomy", "rejected")
        catalogue.decide(f"astronomy-{number + 3}", "Astronomy", "rejected")
    quality = catalogue.suggestions().quality
    assert (quality.sites, quality.learnt.first_is_right) == (15, pytest.approx(9 / 15))
