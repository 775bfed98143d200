import re

import pytest

from app.errors import InputError
from app.study.results.report import results
from app.study.results.responses import responses_of
from app.study.taking.paper import import_answers
from app.study.taking.participants import participants_of
from app.study.taking.sittings import Sitting
from app.study.tasks.coverage.scores import chosen_in
from tests.support.spreadsheets import write_xlsx

HEADER = "participant,run,site,topic,percent"


@pytest.fixture
def table(tmp_path):
    def write(*lines):
        path = tmp_path / "answers.csv"
        path.write_text("\n".join(lines))
        return path

    return write


def test_the_commands_take_a_study_from_its_design_to_its_scores(cli, runs, table, stranger):
    arguments = ["--run", runs[0].id, "--run", "latest", "--sites", 3, "--topics", 4, "--seed", 0]
    made = cli("study", "create", *arguments, "--group", "a=1", "--group", "b=1", "--json").json
    assert all("I agree" in stranger.get(each["link"]).text for each in made["participants"])
    rows = [
        f"{person['participant']},{condition['run']},{site},{topic},30"
        for person in made["participants"]
        for condition in made["conditions"]
        for site, topics in condition["sites"].items()
        for topic in topics
    ]
    for added in (12, 0):
        report = cli("study", "import", made["study"], table(HEADER, *rows), "--json").json
        assert (report["added"], report["updated"], report["skipped"]) == (added, 0, [])
    scored = cli("study", "results", made["study"], "--json").json["rows"]
    assert [(row["group"], row["run"], row["f"]) for row in scored] == [
        (group, run.id, 1) for group in ("a", "b", "all") for run in runs
    ]
    assert cli("study", "list", "--json").json[0]["answers"] == 12
    assert "how many participants" in cli("study", "create", *arguments, "--group", "a").err
    assert "only one of" in cli("study", "create", *arguments, "--run", 1, "--group", "a=1").err
    assert "no study" in cli("study", "results", "nine").err


def test_each_bad_row_is_refused_with_its_line_and_cause(db, study, table, link, stranger):
    sitting = Sitting(participants_of(db, study)[0], 1)
    run, (one, two, three) = sitting.condition.run_id, [item.key for item in sitting.items]
    stranger.post(f"{link}/1/3", json={"picks": {}})
    rows = {
        f"P1,{run},{one},A,50": None,
        f"p01,Run {run},{one.upper()},Topic b,20%": None,
        f"1,{run},{one},{sitting.clouds['C'].topic},31": "come to 101%",
        f"1,{run},{one},{sitting.clouds['C'].topic},10": None,
        f"P1,{run},{one},D,5": "fourth topic",
        f"P1,{run},{one},A,5": "twice",
        f"P1,{run},{one},none,": "no topic fits",
        f"P1,{run},{one},,": None,
        f"P1,{run},{two},E,5": "Unknown topic",
        f"P1,{run},{two},999,5": "Unknown topic",
        f"P1,{run},{two},A,lots": "must be a number",
        f"P1,{run},{two},A,": "has no percentage",
        f"P1,{run},,A,5": "site is missing",
        f"P1,{run},{two},,40": "no topic",
        f"P1,{run},{two},None,": None,
        f"P1,{run},{three},A,5": "in the browser",
        f"P1,{run},elsewhere,A,5": "Unknown site",
        f"P1,99,{one},A,5": "no run",
        f"P9,{run},{one},A,5": "no participant",
    }
    report = import_answers(db, study, [table(HEADER, *rows)])
    causes = {
        f"answers.csv, line {at}": cause for at, cause in enumerate(rows.values(), 2) if cause
    }
    assert [skip["item"] for skip in report.skipped] == list(causes)
    assert all(causes[skip["item"]] in skip["reason"] for skip in report.skipped)
    topics = [sitting.clouds[letter].topic for letter in "ABC"]
    picks = [chosen_in(response) for response in responses_of(db, study)]
    assert picks == [dict(zip(topics, (50, 20, 10), strict=True)), {}, {}]

    assert import_answers(db, study, [table(HEADER, f"P1,{run},{two},A,70")]).updated == 1
    assert "filled in" in import_answers(db, study, [table(HEADER)]).notes[0]
    with pytest.raises(InputError, match="fractions"):
        import_answers(db, study, [table(HEADER, f"P1,{run},{one},A,0.5", f"P1,{run},{two},A,1")])


def test_a_spreadsheets_100_percent_is_not_taken_for_1(db, study, tmp_path):
    sitting = Sitting(participants_of(db, study)[0], 1)
    run, (one, two, _) = sitting.condition.run_id, [item.key for item in sitting.items]
    rows = [["P1", run, one, "A", 1], ["P1", run, two, "A", 60], ["P1", run, two, "B", 1]]
    report = import_answers(
        db, study, [write_xlsx(tmp_path / "a.xlsx", [HEADER.split(","), *rows])]
    )
    assert [(skip["item"], skip["reason"][:25]) for skip in report.skipped] == [
        ("a.xlsx, line 2", "This could be 1% or 100%.")
    ]
    assert [list(each.picks.values()) for each in responses_of(db, study)] == [[60, 1]]


def test_sheets_and_table_agree_on_sittings(db, study, table, client):
    """P2 meets the second run first."""
    sitting = Sitting(participants_of(db, study)[1], 1)
    run, site = sitting.condition.run_id, sitting.items[0].key
    blank = client.get(f"/c/default/studies/{study.id}/blank.csv").text.splitlines()
    assert (run, blank[19]) == (2, f"P2,1,{site},?,,,2")

    import_answers(db, study, [table("participant,sitting,site,topic,percent", f"P2,1,{site},A,9")])
    assert [each.sitting for each in responses_of(db, study)] == [sitting]
    [skip] = import_answers(db, study, [table(blank[0], f"P2,1,{site},A,9,,1")]).skipped
    assert "P2’s sitting 1 was run 2" in skip["reason"]
    [note] = import_answers(db, study, [table(HEADER, f"P2,1,{site},A,9")]).notes
    assert "P2’s sitting 2 was run 1" in note


def test_a_cleared_row_is_no_answer_and_any_rows_comment_arrives(db, study, table, client):
    header, *rows = client.get(f"/c/default/studies/{study.id}/blank.csv").text.splitlines()
    rows[0] = rows[0].replace("?,,", ",,")
    rows[3:6] = [rows[3].replace("?,,", "B,40,Hard"), rows[4].replace("?,,", ",,to say")]
    rows[5] = rows[5].replace("?,,", "?,,Would not load")
    for added, lines in ((1, rows), (0, rows), (0, rows[:1])):
        report = import_answers(db, study, [table(header, *lines)])
        assert (report.added, report.updated) == (added, added)  # an answer, and a comment alone
        assert [skip["reason"][:18] for skip in report.skipped] == ["The topic is empty"]
    assert [each.picks for each in responses_of(db, study)] == [{"B": 40}]
    comments = [(each["comment"], each["answered"]) for each in results(db, study)["comments"]]
    assert comments == [("Hard / to say", True), ("Would not load", False)]


def test_a_sole_row_with_no_topic_still_says_that_none_fits(db, study, table):
    sitting = Sitting(participants_of(db, study)[0], 1)
    import_answers(db, study, [table(HEADER, f"P1,1,{sitting.items[0].key},,")])
    assert [each.picks for each in responses_of(db, study)] == [{}]


def test_one_answer_can_be_overridden_or_removed(db, study, table, link, client, cli):
    site = Sitting(participants_of(db, study)[0], 1).items[0].key
    client.post(f"{link}/1/1", json={"picks": {"A": 5}, "comment": "Odd"})
    hers = f"/c/default/studies/{study.id}/participants/1"

    def version():
        return re.search('name="seen" value="(.*?)"', client.get(hers).text)[1]

    earlier = version()
    path = table(HEADER, f"P1,1,{site},B,50")
    assert cli("study", "import", study.id, path, "--replace", "--json").json["updated"] == 1
    assert "B 50%" in client.get(hers).text
    assert client.post(f"{hers}/answers/1/1/remove", data={"seen": earlier}).status_code == 409
    client.post(f"{hers}/answers/1/1/remove", data={"seen": version()})
    found = results(db, study)
    assert (found["answers"], found["comments"][0]["comment"]) == (0, "Odd")


def test_someone_who_answers_on_paper_reads_the_sites_unasked(db, study, client, stranger):
    sheets = client.get(f"/c/default/studies/{study.id}/participants/2/sheets").text
    address = re.search(r"/take/\w+/read", sheets)[0]
    item = Sitting(participants_of(db, study)[1], 2).items[2]
    assert f'{address}/2/3" dir="auto">{item.title}' in stranger.get(address).text
    page = stranger.get(f"{address}/2/3").text
    assert item.title in page
    assert "<form" not in page
    client.post(f"/c/default/studies/{study.id}/close")
    assert stranger.get(f"{address}/2/3").status_code == 409


def test_a_participants_sheets_have_her_letters_and_her_order(db, study, client):
    sheets = client.get(f"/c/default/studies/{study.id}/participants/2/sheets").text
    sitting = Sitting(participants_of(db, study)[1], 2)
    second = sheets[sheets.index("sitting 2") :]
    for letter, cloud in sitting.clouds.items():
        assert f"Word cloud: {cloud.layout[0][0]}," in second.split(f"<strong>{letter}<")[1][:200]
    assert all(f"{step}. {item.title}" in second for step, item in enumerate(sitting.items, 1))
    assert "heavy" not in sheets
