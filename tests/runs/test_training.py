import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from app.errors import ConflictError
from app.heading_list.removing import remove_headings
from app.headings.store import all_headings, heading_labelled
from app.jobs.progress import CancelledError, Progress
from app.jobs.queue import cancel
from app.pairs.editing import add_words
from app.pairs.history import Editor
from app.runs import launching
from app.runs.finished import open_run
from app.runs.store import current_run, find_run
from app.runs.topics import described_topics
from app.runs.training import trainer
from app.worker import run_here
from tests.sites.support import add_site
from tests.support.themes import theme_text, train


class After(Progress):
    """Does something once the run has had so many iterations."""

    def __init__(self, run, iteration, act):
        super().__init__()
        self.run, self.iteration, self.act = run, iteration, act

    def update(self, stage, done=0, total=0):
        if self.run.iteration == self.iteration:
            self.act(self)
        super().update(stage, done, total)


def stop(progress):
    raise CancelledError


def stopped_run(db, collection, preset, iterations, at):
    run, job = launching.plan_run(db, collection, preset, iterations)
    with pytest.raises(CancelledError):
        run_here(db, job, After(run, at, stop))
    return run


def assert_same(first, second):
    one, other = (open_run(run).model.to_arrays() for run in (first, second))
    for name in one:
        np.testing.assert_array_equal(one[name], other[name], name)


@pytest.mark.parametrize("preset", ["recommended", "heavy"])
def test_a_cancelled_run_resumes_to_the_result_of_an_unbroken_one(cli, db, themed, preset):
    unbroken = train(db, themed, preset, 25)
    broken = stopped_run(db, themed, preset, 25, at=7)
    assert (broken.state, broken.iteration) == ("cancelled", 7)
    add_site(db, themed, "late", [theme_text("bees", "late")])

    assert cli("runs", "resume", "latest", "--json").json["run"] == broken.id

    db.expire_all()
    assert_same(unbroken, broken)


def test_a_default_run_stops_when_it_has_settled_and_resumes_to_the_same_end(cli, db, themed):
    unbroken = train(db, themed, iterations=None)
    broken = stopped_run(db, themed, "recommended", None, at=unbroken.iterations - 1)

    run_here(db, launching.plan_resumption(db, broken), Progress())

    assert 20 < unbroken.iterations == len(open_run(unbroken).model.trace.topics) < 100
    assert_same(unbroken, broken)
    assert train(db, themed, iterations=unbroken.iterations + 20).iteration > unbroken.iterations
    assert launching.plan_run(db, themed, "light")[0].iterations == 200


def test_a_run_shows_its_clouds_while_it_samples(client, db, themed, monkeypatch):
    monkeypatch.setattr(trainer, "REPORT_SECONDS", 0)
    monkeypatch.setattr(trainer, "PREVIEW_SHARE", 1)
    run, job = launching.plan_run(db, themed, iterations=30)
    db.commit()
    address, seen = f"/c/default/runs/{run.id}", []
    assert "<svg" not in client.get(f"{address}/preview").text

    run_here(db, job, After(run, 25, lambda _: seen.append(client.get(f"{address}/topics").text)))

    assert "after 24 rounds" in seen[0]
    assert ">honey</text>" in seen[0]


def test_a_killed_command_resumes_to_the_result_of_an_unbroken_one(cli, db, themed):
    script = (
        "import sys, time; from app.runs.training import trainer;"
        "from app.cli.main import main;"
        "save = trainer._save; trainer.CHECKPOINT_SECONDS = 0;"
        "trainer._save = lambda *given: (save(*given), time.sleep(given[1].iteration // 5 * 600));"
        "main(sys.argv[1:])"
    )
    arguments = ["train", "--preset", "light", "--iterations", "30"]
    with subprocess.Popen([sys.executable, "-c", script, *arguments]) as process:
        try:
            while [run["iteration"] for run in cli("runs", "list", "--json").json] != [5]:
                assert process.poll() is None
                time.sleep(0.2)
            assert "is running" in cli("runs", "resume", 1).err
        finally:
            process.send_signal(signal.SIGKILL)

    assert cli("runs", "list", "--json").json[0]["state"] == "failed"
    assert cli("runs", "resume", 1).status == 0
    assert_same(current_run(db, themed), train(db, themed, "light", 30))


def test_a_repeated_job_goes_on_from_an_earlier_checkpoint(db, themed, monkeypatch):
    unbroken = train(db, themed, "heavy", 12)
    run = stopped_run(db, themed, "heavy", 12, at=4)
    early = (run.folder / trainer.CHECKPOINT_FILE).read_bytes()
    with pytest.raises(CancelledError):
        run_here(db, launching.plan_resumption(db, run), After(run, 9, stop))
    (run.folder / trainer.CHECKPOINT_FILE).write_bytes(early)  # as if it had died unsaved

    for _ in range(2):
        trainer.train_runs(db, run.job, Progress())

    assert_same(unbroken, run)


def test_a_run_with_a_damaged_checkpoint_starts_over_to_the_same_result(db, themed):
    unbroken = train(db, themed, "light", 10)
    run = stopped_run(db, themed, "light", 10, at=4)
    (run.folder / trainer.CHECKPOINT_FILE).write_bytes(b"damaged")

    run_here(db, launching.plan_resumption(db, run), Progress())

    assert_same(unbroken, run)


def test_an_extension_is_a_new_run_with_the_result_of_a_longer_one(cli, db, themed):
    short, long = train(db, themed, "hdp", 6), train(db, themed, "hdp", 10)
    before = described_topics(db, short)
    add_site(db, themed, "late", [theme_text("bees", "late")])

    cli("runs", "extend", short.id, "--iterations", 4)

    extended = find_run(db, themed, "latest")
    assert (extended.earlier_id, extended.iteration) == (short.id, 10)
    assert_same(extended, long)
    assert described_topics(db, short) == before


def test_changes_made_during_a_run_leave_it_as_it_was_and_out_of_date(db, themed):
    untouched = train(db, themed, "heavy", 6)
    assert untouched.changed_since == []

    def meddle(_):
        add_site(db, themed, "late", [theme_text("bees", "late")])
        add_words(db, themed, heading_labelled(db, themed, "Bees"), ["loom"], Editor("someone"))

    run, job = launching.plan_run(db, themed, "heavy", 6)
    run_here(db, job, After(run, 3, meddle))

    assert_same(untouched, run)
    assert run.changed_since == ["sites", "pairs"]


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ("queued", "waiting for its turn"),
        ("cancelled", "Resume it"),
        ("failed", "The disk is full"),
    ],
)
def test_an_unfinished_run_says_why_it_has_no_topics(cli, client, db, themed, state, message):
    run, job = launching.plan_run(db, themed)
    if state == "cancelled":
        cancel(db, job)
    elif state == "failed":
        job.state, job.error = "failed", "The disk is full."
    db.commit()

    for command in ("topics", "stats"):
        assert message in cli(command, run.id).err
    for path in ("", "/topics", "/topics/1", "/map", "/changes", "/topics.csv", "/table-1.csv"):
        assert message in client.get(f"/c/default/runs/{run.id}{path}").text
    with pytest.raises(ConflictError, match=message):
        launching.plan_update(db, run)


def test_a_collection_without_headings_has_topics_without_them(db, themed):
    remove_headings(db, themed, [heading.id for heading in all_headings(db, themed)])

    topics = described_topics(db, train(db, themed, iterations=5))

    assert topics
    assert {topic["heading"] for topic in topics} == {None}


def test_a_comparison_trains_every_preset_and_seed_and_is_not_the_current_run(db, run, themed):
    runs, job = launching.plan_comparison(db, themed, seeds=2, iterations=3)
    with pytest.raises(CancelledError):
        run_here(db, job, After(runs[2], 1, stop))
    assert [one.state for one in runs] == 2 * ["finished"] + 6 * ["cancelled"]

    run_here(db, launching.plan_resumption(db, runs[2]), Progress())

    assert [(one.preset, one.settings.seed) for one in runs if one.finished_at] == [
        (preset, seed) for seed in (0, 1) for preset in ("hdp", "initial", "light", "heavy")
    ]
    assert current_run(db, themed) is run
