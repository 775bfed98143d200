import os
import random

import pytest

from app.corpus.current import current_corpus
from app.corpus.rules import Choice, Rules, store_choices, store_rules
from app.corpus.vocabulary import vocabulary_of
from app.errors import UnavailableError
from app.settings import settings
from app.text.names import capitalised_runs, entities, is_name, spacy_is_available
from tests.sites.support import add_site, prose

NEWS = [
    "Last year Nelson Mandela spoke to the press about it.",
    "The lawyers flew to Sri Lanka on the next day.",
    "A report by Amnesty International described the camp.",
    "They asked the clerk for the Final Draft of the text.",
]
NAMES = {"nelson mandela", "sri lanka", "amnesty international"}


@pytest.fixture
def model(installation):
    if not spacy_is_available(settings().spacy_model):
        (pytest.fail if os.environ.get("ABOUTNESS_SPACY_MODEL") else pytest.skip)(
            "no spaCy model: install the extra `names`, and set ABOUTNESS_SPACY_MODEL"
        )
    return settings().spacy_model


def corpus_with(db, collection, names):
    for number in range(4):
        sentences = [prose((number, line), 3) + " " + line for line in NEWS]
        random.Random(number).shuffle(sentences)
        add_site(db, collection, f"site {number}", [" ".join(sentences)])
    store_rules(db, collection, Rules(names=names))
    db.commit()
    corpus = current_corpus(db, collection)
    return corpus.names, {term.lower() for term in corpus.vocabulary if " " in term}


def test_spacy_joins_people_places_and_organisations(db, collection, model):
    assert corpus_with(db, collection, "spacy") == ("spacy", NAMES)


def test_spacy_reads_a_text_longer_than_its_pieces(model):
    text = f"{NEWS[0]} {prose(1, 70)} {NEWS[1]}"
    found, none = entities([text, ""], model)
    assert (found[0], found[-1], none) == ("Nelson Mandela", "Sri Lanka", [])


def test_a_damaged_model_is_named(model, tmp_path):
    with pytest.raises(UnavailableError, match="could not load the model"):
        list(entities(["text"], str(tmp_path)))


def test_without_spacy_names_are_joined_by_their_statistics(db, collection, configure):
    configure(spacy_model="no_such_model")
    assert corpus_with(db, collection, "spacy") == ("statistical", NAMES | {"final draft"})


def add_cases(db, collection, sentences):
    """No two people have the same name, but they share its parts."""
    for number, surname in enumerate(["López", "García", "Pérez", "Gómez"]):
        case = f"They held José {surname} and Pedro {surname} in Peru, and Peru Today said so."
        add_site(db, collection, f"site {number}", [f"{prose(number, sentences)} {case}"])
    db.commit()


def status_of(db, collection, word):
    db.commit()
    return vocabulary_of(db, collection, current_corpus(db, collection)).word(word).status


def test_parts_of_rare_names_are_left_out_unless_kept(db, collection, client):
    add_cases(db, collection, 20)
    assert status_of(db, collection, "josé") == "part of names"
    assert status_of(db, collection, "peru") == "modelled"
    assert "josé" in client.get("/c/default/words?show=fragments").text
    assert "mostly as part of rare names" in client.get("/c/default/words/josé").text
    store_choices(db, collection, {"josé": ("josé", Choice.KEEP)})
    assert status_of(db, collection, "josé") == "modelled"
    assert status_of(db, collection, "pedro") == "part of names"
    store_rules(db, collection, Rules(names="off"))
    assert status_of(db, collection, "pedro") == "modelled"


def test_a_collection_that_is_largely_names_keeps_them(db, collection):
    add_cases(db, collection, 2)
    assert status_of(db, collection, "josé") == "modelled"


def test_joining_can_be_switched_off(db, collection):
    assert corpus_with(db, collection, "off") == ("off", set())


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        ("ask Martin Luther King about it", ["Martin Luther King"]),
        ("to the Court of Human Rights.", ["Court of Human Rights"]),
        ("in Paris. London is next", []),
        ("Paris\nLondon", []),
        ("the Committee on Economic, Social and", []),
    ],
)
def test_capitalised_words_are_proposed_together(text, runs):
    assert capitalised_runs(text) == runs


def test_a_name_is_mostly_capitalised_and_no_chance_meeting():
    counts = {"together": 20, "words": 100_000}
    assert is_name(proposed=18, first=25, last=30, **counts)
    assert not is_name(proposed=5, first=25, last=30, **counts)
    assert not is_name(proposed=18, first=3000, last=3000, **counts)
