import pytest

from app.curation.editing import TopicEditor, give_heading, undo_edit
from app.errors import ConflictError, InputError, NotFoundError
from app.headings.record import HeadingRecord
from app.headings.store import add_heading, heading_labelled
from app.jobs.progress import Progress
from app.pairs import history
from app.pairs.curated import load_edits
from app.runs.finished import open_run
from app.runs.launching import plan_extension, plan_update
from app.runs.review.lines import edits_of
from app.runs.review.notes import Note
from app.runs.topics import described_topics, topics_of
from app.worker import run_here
from tests.sites.support import add_site
from tests.support.themes import theme_text, topic_about, train


@pytest.fixture
def editor(db, run):
    return lambda word, of=run: TopicEditor(db, of, topic_about(open_run(of), word), "ana")


def updated(db, run):
    later, job = plan_update(db, run)
    run_here(db, job, Progress())
    return later


def test_names_verdicts_and_headings_can_be_undone_one_by_one(db, run, themed, editor):
    bees, bread = editor("bee"), heading_labelled(db, themed, "Bread")
    edits = [bees.name("  First "), bees.name("Second"), bees.judge("mixed")]
    edits += [bees.set_heading(bread), bees.set_heading(None)]

    seen = []
    for edit in reversed(edits):
        topic = topics_of(db, run)[bees.number]
        seen.append((topic.title, topic.heading and topic.heading.label, topic.note.verdict))
        undo_edit(db, run, edit.id, "ana")

    assert seen == [
        ("Second", None, "mixed"),
        ("Second", "Bread", "mixed"),
        ("Second", "Bees", "mixed"),
        ("Second", "Bees", ""),
        ("First", "Bees", ""),
    ]
    assert topics_of(db, run)[bees.number].note == Note()


def test_an_update_obeys_the_edits_and_leaves_the_earlier_run_alone(db, run, editor):
    bees, stars = editor("bee"), editor("star")
    bees.name("Keeping bees"), bees.judge("good"), bees.push("Honey"), stars.pull("clover")
    before = described_topics(db, run)

    later = updated(db, run)

    topics, earlier = topics_of(db, later), topics_of(db, run)
    assert "honey" not in dict(open_run(later).top_words(bees.number, 1000))
    assert "clover" in topics[stars.number].words
    assert topics[bees.number].note == Note("Keeping bees", "good")
    for number in (editor(word).number for word in ("train", "bread", "loom")):
        assert len(set(topics[number].words) & set(earlier[number].words)) >= 17
    assert not any(map(later.awaits, edits_of(db, later)))
    assert described_topics(db, run) == before


def test_a_word_stays_out_through_later_runs_until_that_is_undone(db, run, editor):
    bees = editor("bee")
    bees.push("honey")
    longer, job = plan_extension(db, updated(db, updated(db, run)), 5)
    run_here(db, job, Progress())
    assert "honey" not in topics_of(db, longer)[bees.number].words

    [edit] = edits_of(db, longer)
    undo_edit(db, longer, edit.id, "ana")

    assert longer.awaits(edit)
    assert "honey" in topics_of(db, updated(db, longer))[bees.number].words[:5]


def test_an_extension_remembers_that_an_undone_edit_still_holds_in_its_chain(db, run, editor):
    editor("bee").push("honey")
    later = updated(db, run)
    undo_edit(db, later, edits_of(db, later)[0].id, "ana")

    longer, _ = plan_extension(db, later, 5)

    assert [(edit.undone, longer.awaits(edit)) for edit in edits_of(db, longer)] == [(True, True)]


def test_word_edits_show_in_the_pairs_and_are_undone_from_either_side(db, run, themed, editor):
    bees, heading = editor("bee"), heading_labelled(db, themed, "Bees")
    pushed, pulled = bees.push("honey"), bees.pull("almond")
    pairs = load_edits(db, themed)
    assert pairs["honey"][heading.id].blocked
    assert pairs["almond"][heading.id].credit == f"ana, on topic {bees.number} of run {run.id}"

    undo_edit(db, run, pushed.id, "ana")
    history.undo(db, themed, pulled.change_id, "ana")

    assert load_edits(db, themed) == {}
    assert [edit.undone for edit in edits_of(db, run)] == [True, True]


def test_a_word_can_be_pushed_out_of_a_topic_with_no_heading(db, run, themed, editor):
    weaving = editor("loom")
    weaving.push("wool")

    assert load_edits(db, themed) == {}
    assert "wool" not in topics_of(db, updated(db, run))[weaving.number].words


def test_a_merge_keeps_one_number_and_is_final_once_made(db, run, editor):
    bees, baking = editor("bee"), editor("bread")
    bees.merge(baking.number)
    with pytest.raises(ConflictError, match="already to be merged"):
        baking.merge(bees.number)

    later = updated(db, run)

    topics = topics_of(db, later)
    assert baking.number not in topics
    assert {"bee", "bread"} <= set(topics[bees.number].words)
    with pytest.raises(ConflictError, match="To part them, delete run"):
        undo_edit(db, later, edits_of(db, later)[0].id, "ana")


def test_an_update_takes_in_new_sites_and_headings(db, run, themed, editor):
    weaving, trains = editor("loom"), editor("train")
    site = add_site(db, themed, "aardvark", [theme_text("railways", "new") + " An aardvark."])
    add_heading(db, themed, HeadingRecord("Looms", notes=["Yarn, wool and thread."]))

    later = updated(db, run)

    finished = open_run(later)
    assert later.changed_since == []
    assert finished.site_shares[finished.snapshot.site_rows[site.id]].argmax() == finished.row(
        trains.number
    )
    assert topics_of(db, later)[weaving.number].heading.label == "Looms"


def test_an_update_merges_untouched_topics_only_if_the_text_has_changed(db, themed):
    # Too short to have merged any, so it has many topics below the least share.
    unmerged = train(db, themed, iterations=3, start_topics=30, least_share=0.1)
    same_text = updated(db, unmerged)
    add_site(db, themed, "new", [theme_text("bees", "new")])

    assert same_text.figures["topics"] > 10 >= updated(db, unmerged).figures["topics"]


def test_a_heading_made_from_a_discovery_gets_its_words_and_keeps_it(db, run, themed, editor):
    weaving = editor("loom")
    heading = add_heading(db, themed, HeadingRecord("Handicraft"))

    give_heading(weaving, heading)

    assert {"loom", "yarn"} <= load_edits(db, themed).keys()
    assert topics_of(db, updated(db, run))[weaving.number].named.suggestion.heading_id == heading.id


def test_edits_that_make_no_sense_are_refused(db, run, editor):
    bees = editor("bee")
    bees.push("honey")

    for attempt, error, message in [
        (lambda: bees.push("honey"), ConflictError, "already been pushed out"),
        (lambda: bees.pull("the"), InputError, "not among the topics’ words"),
        (lambda: bees.judge("lovely"), InputError, "good, mixed, junk"),
        (lambda: bees.name("x" * 121), InputError, "at most 120"),
        (lambda: bees.merge(bees.number), InputError, "another topic"),
        (lambda: TopicEditor(db, run, 9999, "ana"), NotFoundError, "no topic 9999"),
        (lambda: undo_edit(db, run, 9999, "ana"), NotFoundError, "no such edit"),
    ]:
        with pytest.raises(error, match=message):
            attempt()
    assert len(edits_of(db, run)) == 1


def test_the_last_name_that_stands_is_shown_however_many_came_before(db, run):
    editor = TopicEditor(db, run, open_run(run).numbers[0], "Ada")
    *_, last = [editor.name(f"Name {number}") for number in range(4)]
    assert topics_of(db, run)[editor.number].title == "Name 3"
    undo_edit(db, run, last.id, "Ada")
    assert topics_of(db, run)[editor.number].title == "Name 2"
