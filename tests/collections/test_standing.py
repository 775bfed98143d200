from app.cataloguing.decisions import decide
from app.cataloguing.models import Verdict
from app.collections.store import touch
from app.headings.store import all_headings
from app.sites.importing import add_entries
from app.sites.listing import all_sites
from app.sites.reading.entries import Origin, Seed
from app.standing import standing_of
from tests.sites.support import add_site
from tests.support.themes import add_themes, theme_text, train


def test_the_next_step_follows_the_work(db, collection, client):
    def next_step():
        db.commit()
        assert "Next step" in client.get("/c/default/").text
        return standing_of(db, collection).next_step

    assert next_step() == "import sites"
    add_site(db, collection, "tiny", ["Welcome"])
    assert next_step() == "mend sites"
    add_entries(db, collection, [Seed(Origin("list"), "http://example.org/")])
    assert next_step() == "crawl"
    add_site(db, collection, "hive", [theme_text("bees", sentences=40)])
    assert next_step() == "import headings"
    add_themes(db, collection)
    assert next_step() == "train"
    train(db, collection)
    assert next_step() == "judge topics"

    heading = all_headings(db, collection)[0]
    steps = []
    for site in filter(lambda site: site.included, all_sites(db, collection)):
        decide(db, collection, site, heading, Verdict.ACCEPTED, "librarian")
        steps.append(next_step())
    assert steps == ["catalogue"] * 20 + ["export"]
    touch(db, collection, "pairs")
    assert next_step() == "update"
