from app.cataloguing.decisions import decide
from app.cataloguing.models import Verdict
from app.collections.store import touch
from app.curation import by_topic
from app.curation.editing import TopicEditor
from app.headings.store import all_headings
from app.runs.topics import topics_of
from app.sites.importing import add_entries
from app.sites.listing import all_sites
from app.sites.reading.entries import Origin, Seed
from app.workflow import workflow_status
from tests.sites.support import add_site
from tests.support.themes import add_themes, theme_text, train


def test_the_next_step_follows_the_work(db, collection, client):
    def next_step():
        db.commit()
        assert "Next step" in client.get("/c/default/").text
        return workflow_status(db, collection).next_step

    assert next_step() == "import sites"
    add_site(db, collection, "tiny", ["Welcome"])
    assert next_step() == "mend sites"
    add_entries(db, collection, [Seed(Origin("list"), "http://example.org/")])
    assert next_step() == "crawl"
    add_site(db, collection, "hive", [theme_text("bees", sentences=40)])
    assert next_step() == "import headings"
    add_themes(db, collection)
    assert next_step() == "train"
    run = train(db, collection)
    for topic in topics_of(db, run):
        assert next_step() == "judge topics"
        TopicEditor(db, run, topic, "librarian").judge("good")
    assert next_step() == "catalogue"

    heading = all_headings(db, collection)[0]
    steps = []
    for site in filter(lambda site: site.word_count, all_sites(db, collection)):
        decide(db, collection, site, heading, Verdict.ACCEPTED, "librarian")
        steps.append(next_step())
    assert steps == ["catalogue"] * 21 + ["export"]
    touch(db, collection, "pairs")
    assert next_step() == "update"


def test_home_recommends_the_route_by_topic_only_where_a_topic_reaches_many_sites(
    db, run, monkeypatch
):
    standing = workflow_status(db, run.collection)
    assert (standing.reach >= 5, standing.next_step) == (True, "judge topics")

    monkeypatch.setattr(by_topic, "LEAST_TICKED", 0.5)
    standing = workflow_status(db, run.collection)
    assert (standing.reach <= 4, standing.next_step) == (True, "catalogue")


def test_a_merge_asks_for_an_update(db, run):
    one, other, *_ = topics_of(db, run)
    TopicEditor(db, run, one, "librarian").merge(other)
    assert workflow_status(db, run.collection).next_step == "update"


def test_an_imports_report_leads_on_to_the_next_step(client, themed, work):
    report = client.post("/c/default/headings/import", data={"pasted": "Weaving"})
    assert "Next step" not in report.text
    work()
    assert "Find the topics" in client.get(str(report.url)).text


def test_a_review_goes_to_each_topic_once(client, db, run):
    seen = []
    for _ in topics_of(db, run):
        seen.append(client.get(f"/c/default/runs/{run.id}/review").url.path)
        client.post(f"{seen[-1]}/no-heading")
    assert len(set(seen)) == len(seen)
    assert "Every topic has been reviewed" in client.get(f"/c/default/runs/{run.id}/review").text


def test_a_run_made_to_compare_with_does_not_become_current(client, db, run, work):
    waiting = client.post(f"/c/default/runs/{run.id}/yardstick")
    work()
    compared = client.get(str(waiting.url)).text
    assert f"(no supervision, no. {run.id + 1})" in compared
    assert "found without headings" not in compared
    assert workflow_status(db, run.collection).run is run
    assert "the current topics" in client.get(f"/c/default/runs/{run.id + 1}/topics").text
    assert "the current topics" not in compared


def test_home_tells_of_work_that_failed_while_she_was_away(client, collection, work):
    client.post("/c/default/sites/import", files={"files": ("sites.zip", b"PK\3\4 cut short")})
    work()
    assert "sites.zip</a> failed." in client.get("/c/default/").text
