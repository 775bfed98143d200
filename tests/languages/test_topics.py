import random

import pytest
from sqlalchemy import select

from app.accounts.models import Membership
from app.collections.store import find_collection
from app.embeddings.store import VectorStore
from app.headings.store import count_headings
from app.languages.placing import place_all, place_site
from app.runs.finished import open_run
from app.runs.store import current_run
from app.sites import editing
from app.sites.passages import site_passages
from app.vocabulary.alignment import encoder_for
from tests.sites.support import add_site, sites_by_key
from tests.support.themes import topic_about

WORDS = {
    "abeilles": "abeille miel ruche pollen essaim cire nectar apiculteur butineuse reine",
    "trains": "train gare locomotive wagon rail tunnel billet quai voyageur chemin",
}


def french(theme, seed):
    draw, shape = (
        random.Random(seed),
        "Nous avons vu cette {} avec leur {} et une autre {} chez eux.",
    )
    return " ".join(shape.format(*draw.choices(WORDS[theme].split(), k=3)) for _ in range(8))


def add_french(db, collection, count):
    themes = [*WORDS] * count
    return [
        add_site(db, collection, f"{theme}-{at}", [french(theme, at)], f"Les {theme} {at}")
        for at, theme in enumerate(themes[:count])
    ]


def test_sites_in_other_languages_are_placed_by_meaning(client, db, themed, run):
    sites, finished = add_french(db, themed, 2), open_run(run)
    assert place_all(db, themed, finished).unread == 2
    for site, word in zip(sites, ("honey", "locomotive"), strict=True):
        shares = place_site(db, themed, finished, site)
        assert finished.numbers[shares.argmax()] == topic_about(finished, word)
    own = client.get(f"/c/default/fragments/site/{sites[0].id}/topics").text
    assert "Estimated by meaning" in own

    store = VectorStore(themed, encoder_for("fr"))
    for _, passages in site_passages(db, themed, [site.id for site in sites]):
        store.vectors([one.text for one in passages])
    address = f"/c/default/fragments/runs/{run.id}/topics/{topic_about(finished, 'honey')}"
    listed = client.get(f"{address}/languages").text
    assert ("Les abeilles 0" in listed, "Les trains 1" in listed) == (True, False)


def test_a_language_gets_topics_of_its_own(client_as, db, themed, work):
    sites, curator = add_french(db, themed, 6), client_as("curator", themed)
    assert "Find its topics" in curator.get("/c/default/languages").text
    curator.post("/c/default/languages", data={"language": "fr"})
    work()
    copy = find_collection(db, "default in French")
    assert (copy.language, count_headings(db, copy)) == ("fr", 4)
    assert db.scalars(select(Membership.role).filter_by(collection_id=copy.id)).all() == ["curator"]
    finished = open_run(current_run(db, copy))
    assert topic_about(finished, "miel") != topic_about(finished, "gare")

    editing.choose_sites(db, themed, sites[:1], False)
    curator.post("/c/default/languages", data={"language": "fr"})
    work()
    assert [site.included for site in sites_by_key(db, copy).values()] == [False] + [True] * 5


@pytest.mark.parametrize(
    ("language", "cause"), [("fr", "need 5 sites"), ("de", "no other language")]
)
def test_too_few_sites_are_refused(client, db, collection, language, cause):
    add_french(db, collection, 2)
    assert cause in client.post("/c/default/languages", data={"language": language}).text
