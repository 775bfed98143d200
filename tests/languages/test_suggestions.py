from app.cataloguing.suggesting import prepared_suggester
from app.headings.record import HeadingRecord
from app.headings.store import add_headings
from app.suggest import multilingual
from app.suggest.scope import Scope
from tests.sites.lives import ARABIC, KITCHENS, lived, three_years
from tests.sites.support import add_site

LABELS = ["Torture", "Kitchens", "Glasnost", "Romanies", "Bees"]


def prepared(db, collection):
    add_headings(db, collection, list(map(HeadingRecord, LABELS)))
    db.commit()
    return prepared_suggester(db, collection, Scope.COLLECTION)


def test_an_arabic_site_gets_english_headings_with_its_own_words(db, collection):
    site = add_site(db, collection, "arabic", [ARABIC])
    known = prepared(db, collection)
    [best] = known.explain(site.id)
    assert (site.included, site.in_scope, best.suggestion.heading.label) == (False, True, "Torture")
    assert "التعذيب" in "".join(text for text, _ in best.passage)
    assert known.of_text(ARABIC)[0].heading.label == "Torture"


def test_an_english_collection_needs_no_second_model(db, collection, configure, tmp_path):
    configure(multilingual_model=str(tmp_path))
    site = add_site(db, collection, "english", [KITCHENS[1]])
    assert prepared(db, collection).of_site(site.id)[0].heading.label == "Kitchens"
    assert multilingual.problem_of(collection) == ""


def test_without_that_model_english_goes_on_and_the_desk_says_why(
    client, db, collection, configure, tmp_path
):
    configure(multilingual_model=str(tmp_path))
    english = add_site(db, collection, "english", [KITCHENS[1]])
    arabic = add_site(db, collection, "arabic", [ARABIC])
    known = prepared(db, collection)
    assert known.of_site(english.id)[0].heading.label == "Kitchens"
    assert known.of_site(arabic.id) == []
    assert "that folder has no tokenizer.json" in client.get("/c/default/catalogue").text


def test_the_desk_says_which_captures_a_site_is_catalogued_from(client, db, collection):
    site = lived(db, collection, *three_years())
    assert prepared(db, collection).of_site(site.id)[0].heading.label == "Torture"
    desk = client.get(f"/c/default/catalogue/sites/{site.id}").text
    assert "Described from its captures of 2012 and 2016." in desk
    assert "open to bids" not in desk


def test_home_sends_a_collection_of_other_languages_to_the_desk(client, db, collection):
    add_site(db, collection, "arabic", [ARABIC])
    assert "now, with English headings" in client.get("/c/default/").text


def test_an_arabic_site_is_offered_its_subject_from_all_of_lcsh(db, collection):
    site = add_site(db, collection, "arabic", [ARABIC], "مرصد السجون")
    found = prepared_suggester(db, collection, Scope.ALL, whole=False).of_site(site.id, 3)
    assert {"Prisons", "Torture"} <= {one.heading.label for one in found}
