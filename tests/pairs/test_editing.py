from dataclasses import replace

import pytest

from app.corpus.current import current_corpus
from app.corpus.rules import Choice, Rules
from app.corpus.vocabulary import vocabulary_of
from app.errors import ConflictError, InputError
from app.heading_list.removing import remove_headings
from app.headings.store import add_headings
from app.history.log import history_mark
from app.pairs import editing
from app.pairs.curated import current_pairs
from app.pairs.editing import add_words, block_words, read_weight, reset_words, set_weight
from app.pairs.history import Editor, redo, undo
from app.pairs.word_editing import choose_words, set_rules
from tests.pairs.conftest import RECORDS

DERIVED = {"Police": 0.5333, "Torture": 0.3333, "Prisons": 0.1333}
ADA = Editor("Ada")


def test_a_pinned_weight_rescales_the_others_until_it_is_freed(edit, split):
    edit(set_weight, "Police", "police", 0.3)
    assert split("police") == {"Police": 0.3, "Torture": 0.5, "Prisons": 0.2}
    edit(set_weight, "Police", "police", None)
    assert split("police") == DERIVED


def test_what_no_heading_takes_belongs_to_none(edit, split):
    edit(set_weight, "Police", "cop, patrol", 0.25)
    assert split("cop") == split("patrol") == {"Police": 0.25, None: 0.75}


def test_pinned_weights_may_not_exceed_one(db, edit, split):
    edit(set_weight, "Police", "police", 0.7)
    with pytest.raises(InputError, match=r"“police” would add up to 1\.1"):
        edit(set_weight, "Torture", "pain, police", 0.4)
    db.rollback()
    assert split("pain")["Torture"] == 0.7143


def test_a_blocked_pair_gives_its_share_to_the_others(db, collection, edit, split):
    edit(block_words, "Torture", "police")
    assert split("police") == {"Police": 0.8, "Prisons": 0.2}
    corpus = current_corpus(db, collection)
    vectors = current_pairs(db, collection, corpus).vectors.toarray()
    assert vectors[:, corpus.analyser.find("police")] == pytest.approx([0.4, 0, 0.1])
    edit(reset_words, "Torture", "police")
    assert split("police") == DERIVED


def test_a_pinned_word_counts_at_most_twice_the_headings_strongest(db, collection, edit):
    edit(set_weight, "Prisons", "police", 1)
    corpus = current_corpus(db, collection)
    vectors = current_pairs(db, collection, corpus).vectors.toarray()
    assert vectors[:, corpus.analyser.find("police")] == pytest.approx([0, 0, 2 * 2 / 10])


def test_a_word_blocked_everywhere_is_still_modelled(db, collection, split):
    change = editing.block_everywhere(
        db, collection, current_corpus(db, collection), ["police"], ADA
    )
    assert split("police") == {}
    assert "police" in current_corpus(db, collection).vocabulary
    undo(db, collection, change.id, "Ada")
    assert split("police") == DERIVED


def test_an_added_word_counts_as_the_headings_strongest(db, collection, edit, split):
    stamp = current_corpus(db, collection).stamp
    edit(add_words, "Police", "Batons, guard")
    assert split("baton") == {"Police": 1}
    assert split("guard") == {"Police": 0.6667, "Prisons": 0.3333}  # 2/5 and 2/10
    assert current_corpus(db, collection).stamp == stamp


def test_an_added_phrase_is_joined_until_that_is_undone(db, collection, edit, split):
    change = edit(add_words, "Torture", "secret cellars")
    assert split("secret cellar") == {"Torture": 1}
    assert "cellar" not in current_corpus(db, collection).vocabulary
    undo(db, collection, change.id, "Ada")
    assert "cellar" in current_corpus(db, collection).vocabulary


def test_later_limits_spare_a_word_that_she_added(db, collection, edit, split):
    edit(add_words, "Police", "baton")
    now = vocabulary_of(db, collection, current_corpus(db, collection))
    lost = now.effect_of(replace(now, rules=Rules(least_count=9))).lost_words
    assert lost == ["café", "cellar", "punishment", "secret"]
    set_rules(db, collection, Rules(least_count=9), ADA)
    assert split("baton") == {"Police": 1}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("the", "stop word"),
        ("1948", "holds no word"),
        ("pain: torture", "cannot be one term"),
        ("x" * 201, "too long"),
        (" ", "at least one word"),
    ],
)
def test_what_cannot_be_a_term_is_refused_with_its_cause(edit, words, cause):
    with pytest.raises(InputError, match=cause):
        edit(add_words, "Police", words)


def test_weights_are_read_as_people_type_them():
    assert [read_weight(text) for text in ("0.4", " 0,4 ", "40 %", ".4")] == [0.4] * 4
    for text in ("40", "-0.1", "nan", "much"):
        with pytest.raises(InputError):
            read_weight(text)


def test_edits_survive_a_new_record(db, collection, edit, split):
    edit(block_words, "Police", "patrol")
    edit(set_weight, "Police", "police", 0.3)
    renewed = replace(RECORDS[0], variants=["Batons", "Patrols"], complete=True)
    add_headings(db, collection, [renewed])
    assert split("baton") == {"Police": 1}
    assert split("patrol") == {}
    assert split("police")["Police"] == 0.3


def test_a_removed_heading_frees_its_pinned_weight(db, collection, headings, edit, split):
    edit(set_weight, "Police", "police", 0.9)
    remove_headings(db, collection, [headings["Police"].id])
    assert split("police") == {"Torture": 0.7143, "Prisons": 0.2857}


def test_adding_a_pinned_word_leaves_the_pin(edit, split):
    edit(set_weight, "Torture", "pain", 0.4)
    edit(add_words, "Torture", "pain")
    assert split("pain") == {"Torture": 0.4, "Prisons": 0.6}


def test_a_change_is_undone_and_redone_as_a_whole_with_its_authors(db, collection, edit, split):
    change = edit(block_words, "Torture", "police, pain")
    assert (change.author, change.summary) == ("Ada", "Blocked “police” and “pain” for Torture")
    assert undo(db, collection, change.id, "Ben").undone_by == "Ben"
    assert (split("police"), split("pain")["Torture"]) == (DERIVED, 0.7143)
    db.commit()
    with pytest.raises(ConflictError, match="already been undone"):
        undo(db, collection, change.id, "Ada")
    assert redo(db, collection, change.id, "Cy").author == "Cy"
    assert split("pain") == {"Prisons": 1}


def test_an_undo_never_overwrites_a_later_change(db, collection, edit, split):
    first = edit(set_weight, "Police", "police", 0.3)
    second = edit(set_weight, "Police", "police", 0.6, by=Editor("Ben"))
    with pytest.raises(ConflictError, match=r"Ben set “police” to 0\.6"):
        undo(db, collection, first.id, "Ada")
    undo(db, collection, second.id, "Ada")
    assert split("police")["Police"] == 0.3


def test_the_second_of_two_editors_is_told_only_if_they_clash(db, collection, edit, split):
    ben = Editor("Ben", seen=history_mark(db, collection))
    edit(set_weight, "Police", "police", 0.3)
    edit(block_words, "Police", "cop", by=ben)
    with pytest.raises(ConflictError, match=r"Ada set “police” to 0\.3 under Police"):
        edit(block_words, "Police", "police", by=ben)
    db.rollback()
    assert split("police")["Police"] == 0.3
    edit(block_words, "Police", "police", by=replace(ben, seen=history_mark(db, collection)))
    assert "Police" not in split("police")


def test_a_stop_word_leaves_the_vocabulary_in_all_its_forms(db, collection, split):
    change = choose_words(db, collection, ["Guards"], ADA, Choice.STOP)
    assert split("guard") == {}
    undo(db, collection, change.id, "Ada")
    assert split("guard") == {"Prisons": 1}
