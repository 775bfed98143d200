"""Reviews belong to a line of topics: no update, extension or fresh run loses one."""

from dataclasses import replace

import numpy as np
import pytest

from app.curation import carrying
from app.curation.editing import TopicEditor, undo_edit
from app.errors import ConflictError
from app.headings.store import all_headings, heading_labelled
from app.jobs.progress import Progress
from app.jobs.queue import cancel
from app.runs import launching
from app.runs.finished import open_run, save_model
from app.runs.review.lines import edits_of
from app.runs.review.notes import Note
from app.runs.store import current_run, delete_run
from app.runs.topics import topics_of
from app.runs.views.gallery import unreviewed
from app.worker import run_here
from tests.runs.test_training import After
from tests.support.themes import topic_about, train

HOME = "/c/default"
SCRIPTED = {"X-Requested-With": "fetch"}


def editor(db, run, word, author="ana"):
    return TopicEditor(db, run, topic_about(open_run(run), word), author)


def done(db, planned, progress=None):
    run, job = planned
    run_here(db, job, progress or Progress())
    return run


def updated(db, run):
    return done(db, launching.plan_update(db, run))


def renumber(run, numbers):
    """Stands in for a chain in which topics drifted or died, which no small text brings about."""
    finished = open_run(run)
    changed = np.array([numbers.get(number, number) for number in finished.numbers])
    save_model(run.folder, replace(finished.model, numbers=changed), finished.measures)


def test_an_edit_on_an_older_run_reaches_the_current_topics_and_its_update_keeps_theirs(db, run):
    second = updated(db, run)
    editor(db, second, "star").name("The night sky")
    bees = editor(db, run, "bee")
    bees.judge("good"), bees.push("honey")

    assert topics_of(db, second)[bees.number].note.verdict == "good"
    third = updated(db, run)

    assert (third.earlier_id, current_run(db, run.collection)) == (second.id, third)
    assert editor(db, third, "star").topic.title == "The night sky"
    assert "honey" not in topics_of(db, third)[bees.number].words


@pytest.mark.parametrize("extend", [False, True])
def test_edits_made_while_a_run_is_under_way_are_in_it(db, run, extend):
    planned = launching.plan_extension(db, run, 9) if extend else launching.plan_update(db, run)
    bees, pushes = editor(db, run, "bee"), []

    def meddle(_):
        bees.name("Hives"), pushes.append(bees.push("honey"))

    with pytest.raises(ConflictError, match="already under way"):
        launching.plan_update(db, run)
    later = done(db, planned, After(planned[0], 45 if extend else 5, meddle))

    assert topics_of(db, later)[bees.number].title == "Hives"
    assert [later.awaits(push) for push in pushes] == [True]


def test_an_extension_dissolves_only_topics_that_nobody_reviewed(db, themed):
    short = train(db, themed, iterations=3, start_topics=30, least_share=0.1)
    smallest = list(topics_of(db, short))[15:21]
    for number in smallest:
        TopicEditor(db, short, number, "ana").judge("good")
    moved = done(db, launching.plan_extension(db, short, 13))

    assert len(topics_of(db, moved)) < 16
    assert {n for n, t in topics_of(db, moved).items() if t.note.verdict} == set(smallest)


def test_a_topic_that_became_another_is_back_in_the_queue_until_she_says(client, db, run):
    bees, stars = editor(db, run, "bee"), editor(db, run, "star")
    bees.judge("good")
    later = updated(db, run)
    renumber(later, {bees.number: stars.number, stars.number: bees.number})

    [first, *_] = unreviewed(topics_of(db, later).values())
    assert (first.number, first.note.verdict, first.review.changed) == (bees.number, "good", True)
    assert "1 topic has changed" in client.get(f"{HOME}/topics").text
    page = f"{HOME}/runs/{later.id}/topics/{bees.number}"
    assert "has changed since it was reviewed" in client.get(page).text

    client.post(f"{page}/keep")

    assert topics_of(db, later)[bees.number].review.is_done


def test_the_review_of_a_topic_that_is_gone_is_offered_to_its_heir(client, db, run):
    bees = editor(db, run, "bee")
    bees.name("Hives"), bees.judge("good")
    later = updated(db, run)
    renumber(later, {bees.number: 999})
    page = f"{HOME}/runs/{later.id}/topics/999"

    assert unreviewed(topics_of(db, later).values())[0].number == 999
    assert "It was named “Hives” and marked as good." in client.get(page).text
    late = f"{HOME}/runs/{run.id}/topics/{bees.number}/verdict"
    notice = client.post(late, data={"verdict": "mixed"}, headers=SCRIPTED).json()["notice"]
    assert "it goes to topic 999" in notice

    client.post(f"{page}/take-review", data={"other": bees.number})

    heir = topics_of(db, later)[999]
    assert (heir.note, heir.review.is_done) == (Note("Hives", "mixed"), True)


def test_a_topic_keeps_the_heading_that_she_saw_whatever_she_pushes_out(db, run):
    for word in ("bee", "honey", "hive", "pollen", "swarm"):
        TopicEditor(db, run, number := topic_about(open_run(run), "wax"), "ana").push(word)

    assert topics_of(db, updated(db, run))[number].heading.label == "Bees"


@pytest.mark.parametrize(("verdict", "inherited"), [("good", "good"), ("junk", "")])
def test_a_merge_fills_the_survivors_review_from_the_absorbed_topics(db, run, verdict, inherited):
    bees, baking = editor(db, run, "bee"), editor(db, run, "bread")
    bread = heading_labelled(db, run.collection, "Bread")
    bees.name("Larder")
    baking.name("Loaves"), baking.judge(verdict), baking.set_heading(bread)
    bees.merge(baking.number)

    merged = topics_of(db, updated(db, run))[bees.number]

    assert merged.note == Note("Larder", inherited, True, bread.id)
    assert not merged.review.is_in_doubt


def test_deleting_an_update_keeps_the_edits_and_frees_its_merge(db, run):
    merge = editor(db, run, "bee").merge(editor(db, run, "bread").number)
    later = updated(db, run)
    editor(db, later, "star").name("Sky")

    delete_run(db, later)
    undo_edit(db, run, merge.id, "ana")

    assert editor(db, run, "star").topic.title == "Sky"
    assert not any(map(run.awaits, edits_of(db, run)))


def test_a_fresh_run_offers_the_reviews_to_the_topics_that_match(client, db, run, themed):
    bees, stars = editor(db, run, "bee"), editor(db, run, "star")
    bees.name("Hives"), bees.judge("good"), bees.push("veil"), stars.judge("mixed")
    fresh = train(db, themed, seed=5)
    assert "Carry reviews over" in client.get(f"{HOME}/topics").text
    offers = {offer.topic: offer for offer in carrying.offers_to(db, fresh)}
    assert offers[bees.number].key in client.get(f"{HOME}/runs/{fresh.id}/carry").text
    form = {"offer": offers[bees.number].key, "up_to": carrying.newest_edit(db)}

    for _ in range(2):
        after = client.post(f"{HOME}/runs/{fresh.id}/carry", data=form)

    assert "Carry reviews over" not in after.text
    assert editor(db, fresh, "bee").topic.note == Note("Hives", "good")
    assert editor(db, fresh, "star").topic.note == Note()
    assert [fresh.awaits(edit) for edit in edits_of(db, fresh)] == [False, False, True]
    assert [offer.topic for offer in carrying.offers_to(db, fresh)] == [stars.number]

    late = bees.name("Apiaries")
    assert editor(db, fresh, "bee").topic.title == "Apiaries"
    undo_edit(db, run, late.id, "ana")
    assert editor(db, fresh, "bee").topic.title == "Hives"


def test_carrying_never_overturns_a_later_review(cli, db, run, themed):
    editor(db, run, "bee").judge("junk"), editor(db, run, "bee").name("Hives")
    fresh = train(db, themed, seed=5)
    editor(db, fresh, "bee").judge("good")
    db.commit()

    assert cli("runs", "carry", fresh.id, "--json").json == {"run": fresh.id, "topics": 1}

    assert editor(db, fresh, "bee").topic.note == Note("Hives", "good")


@pytest.mark.parametrize("has_own_run", [True, False])
def test_extending_a_run_of_table_one_does_not_make_it_current(db, themed, has_own_run):
    if has_own_run:
        train(db, themed, iterations=2)
    compared = done(db, launching.plan_comparison(db, themed, iterations=2))
    current = current_run(db, themed)

    longer = done(db, launching.plan_extension(db, compared[2], 2))

    assert current_run(db, themed) is current
    assert updated(db, longer) is current_run(db, themed)


def test_a_cancelled_extension_continues_nothing(client, db, run):
    stopped, job = launching.plan_extension(db, run, 5)
    cancel(db, job)
    db.commit()

    page = client.get(f"{HOME}/topics").text

    assert "Review one by one" in page
    assert "There is a newer version" not in page
    updated(db, run)
    with pytest.raises(ConflictError, match="has since continued"):
        launching.plan_resumption(db, stopped)


def test_she_is_told_when_she_replaces_a_colleagues_edit(client, db, run):
    bees = editor(db, run, "bee", "ben")
    bees.name("Hives")
    db.commit()

    address = f"{HOME}/runs/{run.id}/topics/{bees.number}/name"
    answer = client.post(address, data={"name": "Honey"}, headers=SCRIPTED)

    assert answer.json()["notice"] == "The name is saved. It replaces “Hives”, by ben."


@pytest.mark.parametrize(
    ("label", "uses", "stays"), [("Wevaing", 1, 0), ("Craft", 2, 1), ("Bread", 1, 1)]
)
def test_undoing_a_new_heading_takes_it_out_of_the_list_if_unused(
    client, db, run, label, uses, stays
):
    for word in ("loom", "star")[:uses]:
        number = topic_about(open_run(run), word)
        client.post(f"{HOME}/runs/{run.id}/topics/{number}/heading", data={"label": label})

    client.post(f"{HOME}/runs/{run.id}/edits/{edits_of(db, run)[0].id}/undo")

    assert [heading.label for heading in all_headings(db, run.collection)].count(label) == stays


def test_a_few_topics_are_as_they_are_among_all(db, run):
    bees, stars = editor(db, run, "bee"), editor(db, run, "star")
    bees.name("Hives"), bees.judge("good"), stars.name("The night sky")
    few = topics_of(db, run, {bees.number})
    assert few == {bees.number: topics_of(db, run)[bees.number]}
    assert few[bees.number].title == "Hives"
