import json
import re

import pytest

from app.study.models import Origin
from app.study.results.report import results
from app.study.store import open_study
from app.study.taking.answers import Reply, save_answers
from app.study.taking.participants import participants_of
from app.study.taking.simulation import simulate_answers
from app.study.taking.sittings import sittings_of


def answer(db, study, number, condition, *chosen):
    """Each of `chosen` gives the clouds, by position, that she picks for one site."""
    participant = participants_of(db, study)[number - 1]
    [sitting] = [each for each in sittings_of(participant) if each.condition is condition]
    letters = {condition.clouds.index(cloud): letter for letter, cloud in sitting.clouds.items()}
    replies = {
        item.id: Reply({letters[at]: 25 for at in places})
        for item, places in zip(condition.items, chosen, strict=False)
    }
    save_answers(db, participant, replies, Origin.BROWSER)
    db.commit()


def assign(condition, *assigned):
    for item, places in zip(condition.items, assigned, strict=True):
        item.content = {
            "assigned": [condition.clouds[at].topic for at in places],
            "shares": [0.25 * (at in places) for at in range(4)],
        }


def row_of(found, group, condition):
    return next(
        row for row in found["rows"] if (row["group"], row["run"]) == (group, condition.run_id)
    )


def test_table_two_as_worked_out_on_paper(db, study):
    first, second = study.conditions
    for condition in study.conditions:
        assign(condition, [0, 1], [2], [3])
    # Precision, recall, F:  (1, 1/2, 2/3)  (1/3, 1, 1/2)  (none, 0, 0)
    answer(db, study, 1, first, [0], [0, 1, 2], [])
    answer(db, study, 2, first, [0, 1])  # (1, 1, 1), and two sites unanswered
    answer(db, study, 3, first, [2], [2], [3])  # (0, 0, 0)  (1, 1, 1)  (1, 1, 1)
    for number in (1, 3):
        answer(db, study, number, second, [0, 1], [2], [3])
    found = results(db, study)

    measures = ("topics_per_site", "precision", "recall", "f", "coverage_error")
    for group, expected in {
        "librarian": (5 / 3, 5 / 6, 3 / 4, 25 / 36, 1 / 6),
        "student": (1, 2 / 3, 2 / 3, 2 / 3, 1 / 6),
        "all": (13 / 9, 7 / 9, 13 / 18, 37 / 54, 1 / 6),
    }.items():
        assert [row_of(found, group, first)[each] for each in measures] == pytest.approx(expected)
    everyone = row_of(found, "all", first)
    assert everyone["model_topics_per_site"] == pytest.approx(4 / 3)
    assert everyone["f_between_participants"] == pytest.approx((2 / 3 + 1 / 2) / 5)

    difference = found["differences"][-1]
    assert (difference["group"], difference["participants"]) == ("all", 2)
    assert difference["f"] == pytest.approx((11 / 18 + 1 / 3) / 2)
    assert (found["sites"][0]["site"], found["sites"][0]["f"]) == (first.items[2].key, 0.5)
    disputed = {(row["run"], row["topic"]): row for row in found["topics"]}
    counts = disputed[first.run_id, first.clouds[1].topic]
    assert (counts["both"], counts["only_model"], counts["only_people"]) == (1, 2, 1)
    assert found["topics"][0] == counts
    assert not found["simulated"]
    assert "only 1 answer, and another 6" in " ".join(found["findings"]["cautions"])
    # Of the 9 topics chosen in the first run, 6 were the model's, which had 10 for those answers.
    assert "assigned 67% of the topics that people chose, and people chose 60% of" in (
        sentence := found["findings"]["shown"][1]
    )
    assert "over people, as in the table, those are 78% and 72%" in sentence


def test_the_sentence_names_a_better_run_only_when_the_interval_excludes_zero(db, study):
    first, second = study.conditions
    for condition in study.conditions:
        assign(condition, [0], [1], [2])
        for number in (1, 2):
            answer(db, study, number, condition, [0], [1], [2])
    assert "do not show" in results(db, study)["findings"]["shown"][0]
    assert any("no width" in each for each in results(db, study)["findings"]["cautions"])
    assign(second, [0, 3], [1, 3], [3])
    better = f"Run {first.run_id} matched people’s choices better than run 2"
    assert results(db, study)["findings"]["shown"][0].startswith(better)


def test_a_run_with_more_topics_than_a_person_may_choose_gets_a_caution(db, study):
    first, second = study.conditions
    assign(first, [0, 1, 2, 3], [0, 1, 2], [0])
    assign(second, [0, 1, 2], [1], [3])
    answer(db, study, 1, first, [0])
    [caution] = [each for each in results(db, study)["findings"]["cautions"] if "recall" in each]
    assert caution.endswith(f"Such sites: 1 in run {first.run_id}.")


@pytest.mark.parametrize("case", ["no answers", "one participant", "only none fits"])
def test_what_is_undefined_says_so(db, study, client, cli, case):
    for condition in study.conditions:
        if case == "one participant":
            answer(db, study, 1, condition, [0], [1], [2])
        for number in (1, 2, 3) if case == "only none fits" else ():
            answer(db, study, number, condition, [], [], [])
    found = cli("study", "results", study.id, "--json").json
    everyone = row_of(found, "all", study.conditions[0])
    assert everyone["alpha"] is None
    assert everyone["intervals"]["precision"] is None
    assert (everyone["precision"] is None) == (case != "one participant")

    address = f"/c/default/studies/{study.id}"
    shown = [client.get(f"{address}/results").text, cli("study", "results", "latest").out]
    assert all("not enough data" in text.lower() for text in shown)
    tables = [client.get(f"{address}/results/{name}.csv").text for name in ("rows", "differences")]
    assert not re.search(r"\bnan\b", " ".join([*shown, *tables, json.dumps(found)]), re.IGNORECASE)


def test_simulated_answers_say_so_and_spare_real_ones(db, study, client):
    answer(db, study, 1, study.conditions[0], [])
    assert simulate_answers(db, study) == 17
    db.commit()
    assert results(db, study) == results(db, study)
    assert "Simulated answers" in client.get(f"/c/default/studies/{study.id}/results").text
    raw = client.get(f"/c/default/studies/{study.id}/answers.csv").text
    assert raw.count(",browser") == 1
    assert raw.count(",simulated") >= 17


def test_plots_give_whole_group_names(db, make_study, client):
    names = ["Cataloguers of the east wing", "Cataloguers of the west wing"]
    open_study(study := make_study(groups=[(name, 1) for name in names]))
    simulate_answers(db, study)
    db.commit()
    page = client.get(f"/c/default/studies/{study.id}/results").text
    plot = page.split('class="study-plot"')[1].split("</figure>")[0]
    assert all(name in plot for name in names)


def test_cautions_count_one_as_one(db, make_study):
    study = make_study(sites=1, topics=1)
    open_study(study)
    simulate_answers(db, study)
    assert "covers 1 site and 1 topic a run" in results(db, study)["findings"]["cautions"][-1]
    assert (
        "1 topic in each topic set" in results(db, study, "topic set")["findings"]["cautions"][-1]
    )
