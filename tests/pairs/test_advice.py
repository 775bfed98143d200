"""Candidate words, and the list of what needs attention."""

import pytest

from app.corpus.current import current_corpus
from app.headings.record import HeadingRecord
from app.headings.store import add_headings, heading_labelled
from app.pairs.candidates import CandidateWord, candidates, dismiss, offer
from app.pairs.collocations import usual_phrases
from app.pairs.coverage import coverage_of, deprecated_headings
from app.pairs.editing import add_words, set_weight
from app.pairs.history import Editor, undo
from app.pairs.listing import heading_vector, pairs_of_heading
from app.text.analyser import Analyser
from tests.sites.support import add_site
from tests.support.themes import THEMES, theme_text


def test_candidates_come_from_the_headings_company_until_settled(db, themed):
    corpus, bees = current_corpus(db, themed), heading_labelled(db, themed, "Bees")

    def offered(limit=6):
        pairs = pairs_of_heading(db, themed, corpus, bees)
        vector, settled = heading_vector(pairs, corpus), [pair.key for pair in pairs]
        return [
            found.word for found in candidates(db, themed, bees, corpus, vector, settled, limit)
        ]

    first, second, *_ = words = offered()
    assert len(words) == 6
    assert set(words) <= set(THEMES["bees"].split()) - {"bee", "honey", "hive", "pollen", "swarm"}

    add_words(db, themed, bees, [first], Editor("Ada"))
    dismissal = dismiss(db, themed, bees, [second], Editor("Ada"))
    offer(
        db,
        themed,
        "runs",
        [CandidateWord(word, bees.id, 1, "") for word in (second, "Looms", "moth")],
    )
    assert "loom" in offered(30)
    assert not {first, second, "moth"} & set(offered(30))
    undo(db, themed, dismissal.id, "Ada")
    assert second in offered()


def test_words_that_stand_together_are_offered_as_a_phrase(client, db, themed):
    for site in range(4):
        text = theme_text("bees", site).replace("another", "royal jellies and the bee or")
        add_site(db, themed, f"jelly-{site}", [text])
    bees = heading_labelled(db, themed, "Bees")

    def offered():
        corpus = current_corpus(db, themed)
        pairs = pairs_of_heading(db, themed, corpus, bees)
        vector, settled = heading_vector(pairs, corpus), [pair.key for pair in pairs]
        found = candidates(db, themed, bees, corpus, vector, settled, 30)
        return [one.word for one in found if "jell" in one.word or "royal" in one.word]

    assert offered() == ["royal jellies"]
    shown = client.get("/c/default/fragments/word/passages?word=royal jellies").text
    assert "<mark>royal</mark> <mark>jellies</mark>" in shown
    dismissal = dismiss(db, themed, bees, ["royal jellies"], Editor("Ada"))
    assert sorted(offered()) == ["jelly", "royal"]
    undo(db, themed, dismissal.id, "Ada")
    add_words(db, themed, bees, ["royal jellies"], Editor("Ada"))
    assert offered() == []


def test_a_phrase_is_usual_only_if_it_has_half_of_a_words_uses():
    analyser = Analyser(["death", "penalty", "row"])
    text = "The death penalty. " * 3 + "A death, in a row. " * 4
    phrases = usual_phrases([text], analyser)
    assert phrases == {"penalty": ("death penalty", "death penalty")}


def test_the_papers_two_figures(db, collection, headings):
    coverage = coverage_of(db, collection, current_corpus(db, collection))
    # Of 16 terms, baton, café, cellar, punishment and secret have no heading.
    assert coverage.share_of_vocabulary == 11 / 16
    assert coverage.headings_per_word == pytest.approx(14 / 11)


def test_each_concern_is_listed_until_it_is_dealt_with(db, collection, headings, edit):
    records = [
        HeadingRecord("Glasnost", deprecated=True),
        HeadingRecord("Batons", related=["Police"]),
        HeadingRecord("Truncheons", variants=["Batons"], related=["Police"]),
    ]
    add_headings(db, collection, records)
    glasnost, batons, truncheons = (heading_labelled(db, collection, r.label) for r in records)
    corpus = current_corpus(db, collection)
    coverage, police = coverage_of(db, collection, corpus), corpus.analyser.find("police")
    assert coverage.headings_with(0) == [glasnost.id]
    assert deprecated_headings(db, collection) == [glasnost]
    assert list(coverage.common_words) == list(coverage.shared_words) == [police]
    assert coverage.near_duplicates == [(batons.id, truncheons.id, pytest.approx(1))]

    edit(set_weight, "Police", "police", 1)
    assert list(coverage_of(db, collection, corpus).shared_words) == []


def test_a_short_record_does_not_take_a_longer_records_name(db, collection, split):
    add_headings(db, collection, [HeadingRecord("Police (Mounted)")])
    # By their strengths, Police has 2/5 against 1/2, 1/4 and 1/10. It adds those to its own.
    shares = {"Police": 1.25, "Police (Mounted)": 0.5, "Torture": 0.25, "Prisons": 0.1}
    assert split("police") == {name: round(share / 2.1, 4) for name, share in shares.items()}
