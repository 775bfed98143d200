"""Words by meaning, with the real sentence model on a few short pages."""

from random import Random

import pytest

from app.corpus.current import current_corpus
from app.headings.record import HeadingRecord
from app.headings.store import add_headings
from app.history.models import Step
from app.jobs.progress import Progress
from app.pairs.attention import needs_attention
from app.pairs.candidates import CandidateWord, offer
from app.pairs.editing import add_words, block_words, set_field_weights
from app.pairs.fields import STANDARD_WEIGHTS
from app.pairs.history import Editor, undo
from app.runs.finished import open_run
from app.runs.training.freezing import freeze
from tests.sites.support import add_site
from tests.support.themes import train

WORDS = {
    "gallows": "execution, death penalty, condemned prisoner, hanging, killing, gallows",
    "border": "migrant, asylum, border, visa, deportation, immigrant",
    "bakery": "bread, cake, oven, flour, dough, pastry",
    "garden": "rose, tulip, soil, compost, hedge, lawn",
}
ADA = Editor("Ada")


@pytest.fixture
def listed(db, collection):
    sentence, draw = (
        "There is the {} and the {}, with their {} or {}, and the {} for a {}.",
        Random(0),
    )
    for name, words in WORDS.items():
        for number in range(5):
            text = " ".join(sentence.format(*draw.sample(words.split(", "), 6)) for _ in range(4))
            text = text.replace("flour", "flour of san vicente", 1)
            text = text.replace("soil", "soil of san vicente", 1)
            add_site(db, collection, f"{name}-{number}", [text])
    labels = ["Capital punishment", "Emigration and immigration", "San (African people)"]
    headings = add_headings(db, collection, [HeadingRecord(label) for label in labels])
    db.commit()
    return headings


@pytest.fixture
def guiding(db, collection):
    """Each heading's words, as a run would get them."""

    def words(by_meaning=True):
        snapshot, _ = freeze(db, collection, Progress(), by_meaning)
        vocabulary, pairs = snapshot.analyser.vocabulary, snapshot.pairs.toarray().T
        return [{vocabulary[word] for word in row.nonzero()[0]} for row in pairs]

    return words


def test_meaning_adds_words_and_takes_the_pull_of_one_in_another_sense(
    db, collection, listed, guiding, client
):
    death, migration, san = guiding()
    assert ("execution" in death, {"migrant", "asylum"} <= migration, san) == (True, True, set())
    assert not (death | migration) & {"bread", "rose"}
    assert guiding(by_meaning=False) == [set(), set(), {"san"}]
    page = client.get(f"/c/default/headings/{listed[2].id}").text
    assert "of san vicente" in page.partition("Used in another sense")[2]
    assert "Added automatically" in client.get(f"/c/default/headings/{listed[0].id}").text

    block_words(db, collection, listed[0], ["execution"], ADA)
    add_words(db, collection, listed[2], ["san"], ADA)
    assert guiding() == [death - {"execution"}, migration, {"san"}]
    set_field_weights(db, collection, {"meaning": 0}, ADA)
    assert guiding() == guiding(by_meaning=False)


def test_words_from_catalogued_sites_are_paired_only_on_request(db, collection, listed, guiding):
    set_field_weights(db, collection, {"meaning": 0, "cataloguing": 1}, ADA)
    offer(db, collection, "cataloguing", [CandidateWord("oven", listed[0].id, 1, "")])
    offer(db, collection, "topics", [CandidateWord("rose", listed[0].id, 1, "")])
    assert (guiding()[0], guiding(by_meaning=False)[0]) == ({"oven"}, set())
    set_field_weights(db, collection, {"cataloguing": 0}, ADA)
    assert guiding()[0] == set()


def test_a_split_word_is_to_go_to_the_heading_that_it_fits(db, collection, listed, guiding):
    labels = ("Passports", "Refugees", listed[1].label)
    records = [HeadingRecord(label, variants=["Migrant"]) for label in labels]
    _, refugees, _ = add_headings(db, collection, records)
    guiding()
    items = needs_attention(db, collection, current_corpus(db, collection))
    advice = [(item.concern, item.heading_id) for item in items if item.word == "migrant"]
    assert advice == [("split", refugees.id)]


def test_only_the_recommended_preset_takes_them(db, collection, listed):
    runs = [train(db, collection, preset, iterations=2) for preset in ("recommended", "light")]
    with_meaning, without = (open_run(run).snapshot for run in runs)
    migrant = [without.analyser.find("migrant")]
    assert (with_meaning.pairs[migrant].sum(), without.pairs[migrant].sum()) == (1, 0)


def test_candidates_of_every_source_are_on_one_scale(db, collection, listed, cli):
    current_corpus(db, collection)
    offer(db, collection, "topics", [CandidateWord("killing", listed[0].id, 0.001, "")])
    offer(db, collection, "cataloguing", [CandidateWord("compost", listed[0].id, 900, "")])
    db.commit()
    rows = cli("pairs", "candidates", "capital punishment", "--limit", "50", "--json").json
    scores, by_word = [row["score"] for row in rows], {row["word"]: row for row in rows}
    assert scores == sorted(scores, reverse=True)
    assert 0 < scores[-1] <= scores[0] <= 1
    assert (by_word["execution"]["source"], by_word["execution"]["paired"]) == ("meaning", True)
    assert "death penalty" in by_word
    assert by_word["killing"]["score"] > by_word.get("compost", {"score": 0})["score"]


def test_without_the_model_the_records_guide_and_the_editor_says_why(
    listed, guiding, configure, tmp_path, client
):
    configure(model=tmp_path / "no model")
    assert guiding() == [set(), set(), {"san"}]
    page = client.get(f"/c/default/headings/{listed[0].id}").text
    assert "The sites could not be searched for more words. The language model" in page


def test_field_weights_from_before_meaning_can_be_undone(db, collection):
    change = set_field_weights(db, collection, {"notes": 2}, ADA)
    step = db.query(Step).filter_by(change_id=change.id).one()
    earlier = {
        name: weight
        for name, weight in STANDARD_WEIGHTS.items()
        if name not in ("meaning", "cataloguing")
    }
    step.before, step.after = earlier, earlier | {"notes": 2}
    undo(db, collection, change.id, "Ada")
    assert change.undone_by == "Ada"
