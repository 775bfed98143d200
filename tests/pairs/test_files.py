"""Pairs and stop lists as files, through the command line."""

import csv

import pytest

from app.pairs.editing import add_words, block_words, reset_words, set_weight


@pytest.fixture
def send(cli, tmp_path, headings):
    def run(command, name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return cli(*command.split(), tmp_path / name, "--json")

    return run


@pytest.fixture
def exported(cli, tmp_path):
    def export():
        assert cli("pairs", "export", "--out", tmp_path / "out.csv").status == 0
        return (tmp_path / "out.csv").read_text("utf-8-sig")

    return export


def test_a_download_uploads_again_without_loss(edit, send, exported):
    unedited = exported()
    assert send("pairs import", "pairs.csv", unedited).json["updated"] == 0
    edit(set_weight, "Police", "police", 0.3)
    edit(set_weight, "Torture", "pain", 0.2)
    edit(block_words, "Torture", "pain")
    edit(add_words, "Torture", "secret cellar, café, thumbscrew")
    edited = exported()
    rows = list(csv.reader(edited.splitlines()))
    assert ["police", "Police", "0.3", "http://example.org/police", "set by Ada", "no"] in rows
    assert ["pain", "Torture", "0.0", "", "set to 0.2 and blocked by Ada", "yes"] in rows

    edit(reset_words, "Police", "police")
    edit(reset_words, "Torture", "pain, secret cellar, café, thumbscrew")
    assert exported() == unedited
    report = send("pairs import", "pairs.csv", edited).json
    assert (report["added"], report["updated"], report["skipped"]) == (3, 2, [])
    assert exported() == edited
    assert send("pairs import", "pairs.csv", edited).json["updated"] == 0


def test_a_downloaded_word_adds_up_to_one_and_a_stop_word_has_no_weight(edit, send, exported):
    edit(set_weight, "Police", "police", 0.6)
    edit(block_words, "Police", "police")
    edit(set_weight, "Police", "patrol", 0.4)
    edit(set_weight, "Torture", "pain", 0.3)
    send("words stop", "stop.txt", "pain")
    rows = list(csv.DictReader(exported().splitlines()))
    words = {row["word"] for row in rows}
    totals = [sum(float(row["weight"]) for row in rows if row["word"] == word) for word in words]
    assert totals == pytest.approx([1] * len(words))
    assert [row["heading"] for row in rows if row["word"] == "patrol"] == ["Police", ""]
    assert "pain" not in words
    assert send("pairs import", "pairs.csv", exported()).json["updated"] == 0


def test_another_tools_weights_load_and_each_bad_row_is_reported(send, split):
    table = (
        "Term;Subject;Weight\nPolice;torture.;0,25\nbatons;Police;40%\ncop;Police;0,5\ncop;;0,5\n"
        "cell;Dungeons;1\njail;Prisons;lots\n;Police;1\npain;Torture;0,7\npain;Prisons;0,7\n"
    )
    skipped = send("pairs import", "theirs.csv", table).json["skipped"]
    causes = ["no heading “Dungeons”", "Give a weight", "word is missing", "1.4", "1.4"]
    for line, (cause, row) in enumerate(zip(causes, skipped, strict=True), 6):
        assert row["item"] == f"theirs.csv, line {line}"
        assert cause in row["reason"]
    assert split("police") == {"Police": 0.6, "Torture": 0.25, "Prisons": 0.15}
    assert split("baton") == {"Police": 0.4, None: 0.6}
    assert split("cop") == {"Police": 0.5, None: 0.5}
    assert split("pain") == {"Torture": 0.7143, "Prisons": 0.2857}


def test_an_unreadable_table_changes_nothing(send, split):
    outcome = send(
        "pairs import", "cut.csv", 'word,heading,weight\nbaton,Police,1\n"cop,Police,1\n'
    )
    assert outcome.status != 0
    assert "cut.csv, line 3" in outcome.err
    assert split("baton") == {}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bom.txt", "\ufeffGUARDS\r\nCafé\r\nSecret Cellar\r\nThe\r\n"),
        ("notepad.txt", "guard\r\ncafé\r\nsecret cellar".encode("utf-16")),
        ("commented.txt", "# Ours\nguard  | too common\n\ncafe\u0301, secret cellar # a place\n"),
        ("sheet.csv", 'Stop word\r\n"guard"\r\ncafé\r\n"secret cellar"\r\n'),
    ],
)
def test_every_entry_of_a_stop_list_applies(cli, send, name, content):
    def words():
        return {row["word"] for row in cli("words", "list", "--json").json}

    before = words()
    assert send("words stop", name, content).json["added"] == 3
    assert before - words() == {"guard", "café", "secret", "cellar"}


def test_a_file_with_nothing_in_it_is_no_success(send):
    assert "No pairs were found" in send("pairs import", "none.csv", "word,heading,weight\n").err
    assert "No words were found" in send("words stop", "none.txt", "# Ours\n").err


def test_limits_are_set_by_command(cli, headings):
    assert cli("words", "rules", "--least-count", 2, "--json").json["least_count"] == 2
    words = cli("words", "list", "--json").json
    assert words[0] == {"word": "police", "occurrences": 4, "sites": 3}
    assert "baton" not in {row["word"] for row in words}


def test_the_commands_read_a_folder_and_name_a_place_that_they_cannot_write(cli, tmp_path):
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists/ours.txt").write_text("newsletter\nvolunteer\n")
    assert cli("words", "stop", tmp_path / "lists", "--json").json["added"] == 2
    refused = cli("pairs", "export", "--out", tmp_path / "nowhere/pairs.csv")
    assert (refused.status, "cannot be written" in refused.err) == (1, True)
