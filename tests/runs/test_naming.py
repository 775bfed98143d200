from collections import Counter, defaultdict

import numpy as np
import pytest

from app.curation.editing import TopicEditor
from app.heading_list.removing import remove_headings
from app.headings.store import all_headings, heading_labelled
from app.jobs.progress import Progress
from app.runs.finished import open_run
from app.runs.launching import plan_update
from app.runs.naming import kinds, ranking, reading
from app.runs.naming.job import name_run
from app.runs.naming.offers import Offer
from app.runs.topics import topics_of
from app.text.analyser import Analyser
from app.worker import run_here
from tests.sites.support import add_site
from tests.support import themes
from tests.support.themes import theme_text, topic_about, train

HOME = "/c/default"
MORE_THEMES = {
    "procedure": "session meeting agenda resolution report mandate committee submit adopt item "
    "secretariat draft chairperson document plenary",
    "turkey": "Istanbul Ankara Izmir Turkey district province governor Antalya town harbour",
}


def about(db, run, word):
    return topics_of(db, run)[topic_about(open_run(run), word)]


def test_words_keep_the_capitals_that_they_have_within_sentences():
    analyser, forms = Analyser(["ngo", "turkey", "water", "unhcr", "law"]), defaultdict(Counter)
    text = (
        "Water is scarce. Water Law In Turkey\nThe NGOs of Turkey ask the UNHCR for water, "
        "and other NGOs for a law. Law is slow."
    )

    reading.count_forms(text, analyser, forms)

    usual = reading.usual_spellings(analyser.vocabulary, forms)
    assert usual == {"ngo": "NGO", "turkey": "Turkey", "unhcr": "UNHCR"}


@pytest.mark.parametrize(
    ("words", "place"),
    [
        ("headquarters Istanbul custody Diyarbakir Ankara", "Turkey"),
        ("interrogation Israel Israeli arrest Palestinian", "Israel"),
        ("cent Guatemala Sudan Colombia Ecuador", ""),
        ("turkey china chad stuffing plate", ""),
        ("HIV AIDS UNAIDS disease test", ""),
    ],
)
def test_a_place_is_several_names_in_one_country(words, place):
    assert kinds.place_of(words.split()) == place


def scored(*rows):
    return [
        ranking.Scored(Offer(1 if label.isupper() else None, label, None, score), fit)
        for label, score, fit in rows
    ]


@pytest.mark.parametrize(
    ("listed", "unlisted", "labels", "fits"),
    [
        ([("HERS", 12, 5), ("FAR", 4, 4)], [("lcsh", 16, 9)], ["HERS", "lcsh"], True),
        ([("HERS", 9, 5)], [("lcsh", 16, 9)], ["lcsh"], True),
        ([("OF THE SITES", 16, 1)], [("lcsh", 16, 9)], ["lcsh", "OF THE SITES"], True),
        ([("HERS", 5, 3)], [("lcsh", 6, 5)], ["lcsh", "HERS"], False),
        ([], [("lcsh", 11, 5)], ["lcsh"], False),
        ([], [("lcsh", 16, 5)], ["lcsh"], True),
        ([], [], [], False),
    ],
)
def test_her_own_heading_leads_unless_it_is_poor(listed, unlisted, labels, fits):
    offers, is_suggested = ranking.choose(scored(*listed), scored(*unlisted))

    assert ([offer.label for offer in offers], is_suggested) == (labels, fits)


def test_a_heading_that_is_best_for_many_topics_stays_with_those_that_it_fits():
    scores = np.array([[5, 1], [4, 2], [4, 2], [1, 3]])
    fits = np.array([[1.5, 0.1], [1.2, 0.1], [0.4, 0.9], [0.1, 0.2]])

    assert ranking.without_borrowed(scores, fits).argmax(axis=1).tolist() == [0, 0, 1, 1]


def test_topics_are_offered_headings_by_meaning_and_told_by_kind(
    cli, client, db, themed, monkeypatch
):
    for theme, words in MORE_THEMES.items():
        monkeypatch.setitem(themes.THEMES, theme, words)
        for site in range(8):
            add_site(
                db,
                themed,
                f"site {theme[0]}{site}",
                [theme_text(theme, (site, n)) for n in range(4)],
            )
    run = train(db, themed)

    listed = {row["topic"]: row for row in cli("topics", run.id, "--json").json}

    bees, weaving, procedure, place = (
        about(db, run, w) for w in ("bee", "loom", "agenda", "izmir")
    )
    assert (bees.title, bees.heading.label, bees.suggestion.label) == (bees.gist, "Bees", "Bees")
    assert weaving.heading is None
    assert any(word in weaving.suggestion.label.lower() for word in ("weav", "loom", "yarn"))
    offers = listed[weaving.number]["offers"]
    assert 1 <= len(offers) <= 5
    assert offers[0]["uri"].startswith("http://id.loc.gov/authorities/subjects/sh")
    assert (procedure.named.kind, procedure.suggestion) == ("boilerplate", None)
    assert (listed[place.number]["kind"], place.named.place) == ("place", "Turkey")
    assert "Istanbul" in place.words
    assert "istanbul" in [one["word"] for one in listed[place.number]["words"]]
    gallery = client.get(f"{HOME}/topics").text
    subjects_end = max(gallery.index(f'/topics/{topic.number}"') for topic in (bees, weaving))
    assert subjects_end < min(gallery.index(text) for text in ("A place: Turkey", "Procedure or"))
    assert ">Istanbul</text>" in client.get(f"{HOME}/runs/{run.id}/topics/{place.number}").text
    assert f'/topics/{procedure.number}"' in client.get(f"{HOME}/runs/{run.id}").text

    address = f"{HOME}/runs/{run.id}/topics/{weaving.number}/heading"
    client.post(address, data={"uri": weaving.suggestion.uri})
    assert about(db, run, "loom").title == weaving.suggestion.label


def test_a_run_from_the_browser_is_named_and_a_reviewed_topic_keeps_what_she_saw(
    client, db, run, work
):
    TopicEditor(db, run, topic_about(open_run(run), "loom"), "ana").judge("good")
    db.commit()
    assert "by matching words only" in client.get(f"{HOME}/topics").text

    client.post(f"{HOME}/runs/{run.id}/update")
    work(), work()

    assert "by matching words only" not in client.get(f"{HOME}/topics").text
    later = db.get(type(run), run.id + 1)
    weaving = about(db, later, "loom")
    assert (weaving.suggestion, weaving.named.fits) == (None, True)
    next_run, job = plan_update(db, later)
    run_here(db, job, Progress())
    assert about(db, next_run, "loom").offers == weaving.offers


def test_with_no_list_every_subject_has_a_suggestion_from_lcsh(db, themed):
    remove_headings(db, themed, [heading.id for heading in all_headings(db, themed)])
    run = train(db, themed)

    name_run(db, run, Progress())

    assert "bee" in about(db, run, "hive").suggestion.label.lower()
    assert about(db, run, "hive").heading is None


def test_without_the_model_headings_go_by_words_and_the_page_says_why(
    cli, client, db, run, configure, tmp_path
):
    (tmp_path / "model").mkdir()
    configure(model=str(tmp_path / "model"))

    answer = cli("topics", run.id, "--json")

    assert "by their words alone" in answer.err
    assert [offer.label for offer in about(db, run, "bee").offers] == ["Bees"]
    assert about(db, run, "bee").heading.id == heading_labelled(db, run.collection, "Bees").id
    assert "could not be had" in client.get(f"{HOME}/topics").text
