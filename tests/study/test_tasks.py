"""What holds for every task. All the answers here are simulated."""

import csv
import io
import re

import pytest

from app.study.design.forecast import forecast
from app.study.models import Origin
from app.study.results.report import results
from app.study.store import open_study
from app.study.taking.answers import Reply, save_answers
from app.study.taking.paper import import_answers
from app.study.taking.participants import participants_of, path_of, record_consent
from app.study.taking.simulation import simulate_answers
from app.study.taking.sittings import sittings_of
from app.study.tasks.registry import TASKS

UNBLINDING = re.compile(r"(?i)\b(runs?|heavy|suggestions?|accepted|coherence|sources\W+\[)\b")


@pytest.mark.parametrize("name", TASKS)
def test_a_task_from_its_design_to_its_tables(db, make_study, client, token, tmp_path, name):
    task, study, twin = TASKS[name], make_study(task=name), make_study(task=name)
    address = f"/c/default/studies/{study.id}"
    assert task.wording.title in client.get(f"/c/default/studies/new?task={name}").text
    assert "How long it takes" in client.get(f"{address}/design").text
    for each in (study, twin):
        open_study(each)
    record_consent(her := participants_of(db, study)[0])
    db.commit()

    def headers():
        tables = ("rows", "differences", "comments", *task.tables)
        return [client.get(f"{address}/results/{each}.csv").text.split("\r")[0] for each in tables]

    when_empty = headers()
    assert all("," in header for header in when_empty)
    for page in ("", "/practice", "/1/1"):
        shown = client.get(path_of(her) + page)
        assert (shown.status_code, UNBLINDING.findall(shown.text)) == (200, [])
    sheets = client.get(f"{address}/participants/1/sheets").text
    assert not UNBLINDING.findall(sheets)

    answers = simulate_answers(db, study)
    db.commit()
    assert headers() == when_empty
    assert "Simulated answers" in client.get(f"{address}/results").text
    assert "Simulated" in client.get(f"{address}/participants/1").text
    found = results(db, study)
    api = f"/api/collections/default/studies/{study.id}/results"
    [*_, row] = client.get(api, headers={"Authorization": f"Bearer {token}"}).json()["rows"]
    assert row[task.headline] == found["rows"][-1][task.headline]

    for table, added in (("blank.csv", 0), ("answers.csv", answers), ("answers.csv", 0)):
        (tmp_path / table).write_bytes(client.get(f"{address}/{table}").content)
        report = import_answers(db, twin, [tmp_path / table])
        assert (report.added, report.updated, report.skipped) == (added, 0, [])
    again = results(db, twin)
    assert again["simulated"]
    assert again["rows"][-1]["intervals"] == found["rows"][-1]["intervals"]
    blank = csv.DictReader(io.StringIO((tmp_path / "blank.csv").read_text("utf-8-sig")))
    assert {row["sitting"] for row in blank} == set(re.findall(r"sitting (\d)", sheets))


def test_the_time_comes_from_people_once_enough_have_answered(db, make_study):
    study = make_study(sites=4)
    open_study(study)
    simulate_answers(db, study)
    assert forecast(db, study)[:2] == (4 * 240, 0)
    for her in participants_of(db, study):
        items = [item for sitting in sittings_of(her) for item in sitting.items]
        save_answers(db, her, {item.id: Reply({}, seconds=600) for item in items}, Origin.BROWSER)
    assert forecast(db, make_study())[:2] == (3 * 600, 24)
