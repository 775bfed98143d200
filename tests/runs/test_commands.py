import pytest

from app.jobs.queue import active_jobs
from tests.support.themes import HEADINGS, theme_text


def test_train_reports_what_it_did(cli, themed):
    trained = cli("train", "--iterations", 5, "--json").json

    assert trained.keys() == {"run", "tokens", "vocabulary", "topics", "sampling_seconds"}
    assert trained["tokens"] == 20 * 5 * 14 * 4
    [listed] = cli("runs", "list", "--json").json
    expected = {"run": trained["run"], "preset": "recommended", "state": "finished", "iteration": 5}
    assert listed.items() >= expected.items()


def test_of_many_trainings_only_the_last_waits_for_a_server_to_name_it(cli, db, themed):
    *_, last = (cli("train", "--iterations", 2, "--json").json["run"] for _ in range(3))

    assert [job.arguments for job in active_jobs(db, themed)] == [{"run": last}]


def test_topics_have_twenty_words_and_a_heading_or_none(cli, run):
    topics = cli("topics", "latest", "--json").json

    assert sum(topic["share"] for topic in topics) == pytest.approx(1)
    by_first_word = {topic["words"][0]["word"]: topic for topic in reversed(topics)}
    assert {topic["heading"] for topic in topics} == {None, *(h for h, _ in HEADINGS.values())}
    assert by_first_word["bee"]["heading"] == "Bees"
    assert by_first_word["loom"]["heading"] is None
    probabilities = [word["probability"] for word in by_first_word["bee"]["words"]]
    assert len(probabilities) == 20
    assert probabilities == sorted(probabilities, reverse=True)
    assert "Railways" in cli("topics", run.id).out


def test_stats_follow_the_threshold(cli, run):
    usual = cli("stats", run.id, "--json").json
    strict = cli("stats", run.id, "--threshold", 50, "--json").json

    assert usual["topics_per_site"] == pytest.approx(2, abs=0.3)
    assert strict["topics_per_site"] == pytest.approx(1, abs=0.2)
    assert usual["ratio"] == usual["topics"] / usual["vocabulary"]
    assert usual["sites_per_topic"] == pytest.approx(
        usual["topics_per_site"] * 20 / usual["topics"]
    )


def test_compare_gives_a_row_of_table_one_for_each_preset(cli, themed):
    rows = cli("runs", "compare", "--iterations", 2, "--threshold", 30, "--json").json

    assert [row["preset"] for row in rows] == ["hdp", "initial", "light", "heavy"]
    alone = cli("stats", rows[3]["run"], "--threshold", 30, "--json").json
    assert {name: rows[3][name] for name in alone} == pytest.approx(alone, abs=1e-6)
    assert cli("runs", "list", "--json").json[0]["names"] == "statistical"


def test_every_setting_can_be_changed_and_zeros_are_kept(cli, themed):
    changes = ["--set", "supervision=0", "--set", "eta=0,05", "--set", "document=Page"]
    cli("train", "--preset", "heavy", "--iterations", 2, "--seed", 0, *changes)

    settings = cli("runs", "list", "--json").json[0]["settings"]
    assert settings.items() >= {"supervision": 0, "eta": 0.05, "document": "page"}.items()
    assert (settings["seed"], settings["sup_lag"]) == (0, 1)


def test_one_seed_gives_one_result_on_any_number_of_threads(cli, themed):
    for seed, threads in ((0, 1), (0, 2), (1, 1)):
        cli("train", "--preset", "light", "--iterations", 5, "--seed", seed, "--threads", threads)

    first, again, other = (cli("topics", number, "--json").json for number in (1, 2, 3))
    assert first == again != other


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "--preset", "best"], "no preset “best”"),
        (["train", "--iterations", 0], "iterations must number from 1"),
        (["train", "--threads", 0], "threads must number from 1"),
        (["train", "--seed", -1], "seed must be a whole number"),
        (["train", "--set", "supervision=2"], "supervision must be a number from 0 to 1"),
        (["train", "--set", "supervision=nan"], "supervision must be a number from 0 to 1"),
        (["train", "--set", "colour=red"], "no setting “colour”"),
        (["train", "--set", "eta"], "NAME=VALUE"),
        (["train"], "has no sites to find topics in"),
        (["topics", "latest"], "has no runs yet"),
        (["topics", 7], "has no run 7"),
        (["stats", "newest"], "names no run"),
        (["runs", "resume", "9" * 30], "names no run"),
    ],
)
def test_bad_input_is_refused_and_leaves_no_run(cli, arguments, message):
    refused = cli(*arguments)

    assert refused.status == 1
    assert message in refused.err
    assert cli("runs", "list", "--json").json == []


def test_a_text_that_is_half_one_theme_and_half_another_has_both(cli, run, tmp_path):
    before = cli("topics", run.id, "--json").json
    path = tmp_path / "new.txt"
    path.write_text(theme_text("bees", "new") + " " + theme_text("astronomy", "new"))

    found = cli("infer", run.id, path, "--json").json

    assert {topic["heading"] for topic in found[:2]} == {"Bees", "Astronomy"}
    assert [topic["share"] for topic in found[:2]] == pytest.approx([0.5, 0.5], abs=0.1)
    assert cli("topics", run.id, "--json").json == before
    path.write_text("Nothing known here.")
    assert cli("infer", run.id, path, "--json").json == []
    path.write_text("bees " * 400_001)
    assert "may have 2,000,000 characters" in cli("infer", run.id, path).err
