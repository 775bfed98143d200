"""The command itself, run in an empty folder. `.ci/installed` runs this on installed copies."""

import json
import os
import re
import subprocess
import sys

import requests

from tests.support.installation import PASSWORD
from tests.support.server import Server
from tests.support.themes import HEADINGS, theme_text

INSTALLED = os.environ.get("TEST_INSTALLED")
COMMAND = [INSTALLED] if INSTALLED else [sys.executable, "-m", "app"]


def test_it_imports_trains_and_serves_its_pages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ABOUTNESS_DATA", str(tmp_path / "data"))
    for theme in HEADINGS:
        for number in range(3):
            (tmp_path / "sites").mkdir(exist_ok=True)
            (tmp_path / f"sites/{theme}-{number}.txt").write_text(theme_text(theme, number, 40))
    rows = [f"{label}\t{note}\n" for label, note in [("label", "notes"), *HEADINGS.values()]]
    (tmp_path / "headings.tsv").write_text("".join(rows))

    def aboutness(*arguments):
        return json.loads(subprocess.check_output([*COMMAND, *arguments, "--json"]))

    assert aboutness("sites", "import", "sites")["added"] == 12
    [hive] = [one for one in aboutness("suggest", "--from", "all") if one["site"] == "bees-0"]
    assert {"Bees", "Honeybee"} & {one["label"] for one in hive["headings"]}
    assert aboutness("headings", "import", "headings.tsv")["added"] == 4
    assert aboutness("train", "--iterations", "30")["run"] == 1
    bees = next(topic for topic in aboutness("topics", "1") if topic["heading"] == "Bees")
    assert "honey" in [each["word"] for each in bees["words"][:5]]

    with Server(tmp_path / "server.log", command=COMMAND) as server, requests.Session() as visitor:
        link = re.search(r"http\S+/welcome/\S+", server.log.read_text())[0]
        token = re.search(r'name="csrf" value="([^"]+)"', visitor.get(link).text)[1]
        visitor.post(link, {"csrf": token, "name": "librarian", "password": PASSWORD})
        page = visitor.get(f"{server.url}/c/default/runs/1/topics/{bees['topic']}").text
        assert re.search(r"<text[^>]*>honey<", page)
        assert visitor.get(f"{server.url}/static/css/aboutness.css").ok
