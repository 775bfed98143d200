from sqlalchemy import select

from app.cataloguing.candidates import offer_words
from app.corpus.current import current_corpus
from app.pairs.curated import current_pairs
from app.pairs.models import Candidate
from tests.support.themes import THEMES


def offered(db):
    return db.scalars(select(Candidate).filter_by(source="cataloguing")).all()


def test_imported_subjects_offer_their_sites_words_but_pair_none(catalogue, db, cli, tmp_path):
    catalogue.add_heading("Handicraft")
    path = tmp_path / "subjects.csv"
    path.write_text("site,heading\nweaving-1,Handicraft\nweaving-2,Handicraft\nbees-1,Bees\n")
    assert cli("subjects", "import", path, "--json").json["added"] == 3
    found, heading = offered(db), catalogue.heading("Handicraft")
    assert {one.heading_id for one in found} == {heading.id}, "one site is too few to go by"
    assert "loom" in {one.word for one in found}
    assert {one.word for one in found} <= set(THEMES["weaving"].split())
    pairs = current_pairs(db, catalogue.collection, current_corpus(db, catalogue.collection))
    assert pairs.vectors[[pairs.heading_ids.index(heading.id)]].nnz == 0


def test_offers_go_when_the_decisions_do(catalogue, db):
    corpus = current_corpus(db, catalogue.collection)
    catalogue.decide("bees-1", "Bees")
    catalogue.decide("bees-2", "Bees")
    offer_words(db, catalogue.collection, corpus)
    assert offered(db)
    catalogue.undo()
    offer_words(db, catalogue.collection, corpus)
    assert not offered(db)
