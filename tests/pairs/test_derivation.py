import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.corpus.current import current_corpus
from app.errors import InputError
from app.headings.models import Heading
from app.pairs.coverage import coverage_of, coverage_with
from app.pairs.curated import current_pairs
from app.pairs.derivation import derive
from app.pairs.editing import add_words, set_field_weights
from app.pairs.fields import STANDARD_WEIGHTS
from app.pairs.heading_editing import edit_heading
from app.pairs.history import Editor
from app.pairs.listing import pairs_of_heading
from app.pairs.weights import Edit, share_of_none
from app.pairs.weights import split as split_word
from app.text.analyser import Analyser


def test_a_strength_is_a_terms_frequency_over_the_records_length(db, collection, headings):
    pairs = pairs_of_heading(db, collection, current_corpus(db, collection), headings["Police"])
    assert [(pair.word, pair.strength, pair.origin) for pair in pairs] == [
        ("police", 2 / 5, "heading; scope note"),
        ("cop", 1 / 5, "variants"),
        ("patrol", 1 / 5, "scope note"),
        ("police officers", 1 / 5, "variants"),
    ]


def test_a_words_weights_are_its_strengths_normalised_over_headings(split):
    # 2/5, 1/4 and 1/10, which add up to 3/4.
    assert split("police") == {"Police": 0.5333, "Torture": 0.3333, "Prisons": 0.1333}
    assert split("Pains") == {"Torture": 0.7143, "Prisons": 0.2857}
    assert split("electric shocks") == {"Torture": 1}
    assert split("punishment") == split("gaol") == split("the") == {}


def test_the_sampler_gets_the_same_figures(db, collection, headings):
    corpus = current_corpus(db, collection)
    pairs, police = current_pairs(db, collection, corpus), corpus.analyser.find("police")
    assert pairs.heading_ids == [headings[label].id for label in ("Police", "Torture", "Prisons")]
    assert pairs.weights.toarray()[police] == pytest.approx([8 / 15, 5 / 15, 2 / 15])
    assert pairs.vectors.toarray()[:, police] == pytest.approx([2 / 5, 1 / 4, 1 / 10])


def test_her_description_feeds_the_pairs(db, collection, headings, split):
    assert split("cellar") == {}
    torture = headings["Torture"]
    edit_heading(db, collection, torture, torture.version, "Ada", description="In the cellars.")
    assert split("cellar") == {"Torture": 1}
    assert split("pain") == {"Torture": 0.6667, "Prisons": 0.3333}


def test_records_are_read_again_once_a_phrase_is_joined(db, collection, headings, edit, split):
    torture = headings["Torture"]
    edit_heading(db, collection, torture, torture.version, "Ada", description="A secret cellar.")
    assert split("secret") == {"Torture": 1}
    edit(add_words, "Police", "secret cellar")
    assert split("secret cellar") == {"Police": 0.6667, "Torture": 0.3333}  # 2/5 and 1/5


def test_a_narrower_term_counts_only_whole():
    narrower = ["Authors, Exiled", "Women refugees", "Boat people", "Defectors"]
    fields = {"variants": [], "related": [], "broader": [], "notes": [], "source_notes": []}
    refugees = Heading(label="Refugees", narrower=narrower, description="", **fields)

    counts = derive(refugees, Analyser([], {"boat people": "boat people"}))

    assert counts["narrower"] == {"refugee": 1, "boat people": 1, "defector": 1}
    assert counts["parts"].keys() == {"exile", "author", "woman"}


def test_fields_count_as_she_chooses_and_the_preview_foretells_it(db, collection, split):
    chosen, corpus = {"related": 0, "broader": 1, "label": 2}, current_corpus(db, collection)
    now = coverage_of(db, collection, corpus)
    then = coverage_with(db, collection, corpus, STANDARD_WEIGHTS | chosen)
    assert then.labelled_only_here(now) == ["punishment"]
    assert now.split_otherwise(then) == ["police"]
    assert split("punishment") == {}

    set_field_weights(db, collection, chosen, Editor("Ada"))
    assert split("police") == {"Police": 1}
    assert split("pain") == {"Torture": 0.7333, "Prisons": 0.2667}  # 1/4 and 1/11
    assert (coverage_of(db, collection, corpus).pairs.weights != then.pairs.weights).nnz == 0


@pytest.mark.parametrize(
    "weights", [{"label": -1}, {"notes": 11}, {"colour": 1}, dict.fromkeys(STANDARD_WEIGHTS, 0)]
)
def test_impossible_field_weights_are_refused(db, collection, weights):
    with pytest.raises(InputError):
        set_field_weights(db, collection, weights, Editor("Ada"))


@given(st.lists(st.tuples(st.floats(0.001, 1), st.none() | st.floats(0, 0.25)), max_size=4))
def test_pinned_weights_stand_and_the_others_fill_the_rest(pairs):
    edits = {h: Edit("word", weight=pin) for h, (_, pin) in enumerate(pairs) if pin is not None}
    weights = split_word(dict(enumerate(strength for strength, _ in pairs)), edits)
    assert all(weights[heading] == edit.weight for heading, edit in edits.items())
    assert sum(weights.values()) + share_of_none(weights.values()) == pytest.approx(1)
    assert len(edits) == len(pairs) or share_of_none(weights.values()) == 0
