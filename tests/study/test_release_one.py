import shutil
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import select

from app.operations.upgrading import bring_up_to_date
from app.study.models import Participant
from app.study.results.report import results
from app.study.taking.participants import path_of
from tests.support.installation import Installation
from tests.support.keep_release import RELEASES
from tests.support.postgres import needs_sqlite


@pytest.fixture
def installation(tmp_path):
    """Its one answer still lacks a percentage."""
    shutil.unpack_archive(RELEASES / "1.0.0.zip", tmp_path)
    with closing(sqlite3.connect(tmp_path / "data/aboutness.db")) as stored, stored:
        stored.execute("""UPDATE study_answers SET picks = '{"A": 60, "B": null}', complete = 0""")
    with Installation(tmp_path / "data").in_use() as folder:
        bring_up_to_date()
        yield folder


@needs_sqlite
def test_an_unfinished_answer_becomes_a_draft_that_her_old_link_finishes(db, stranger):
    her = db.scalar(select(Participant).filter_by(number=1))
    address = f"{path_of(her)}/1/1"
    assert '"draft": {"A": 60, "B": null}, "picks": null' in stranger.get(address).text
    assert (her.study.task, results(db, her.study)["answers"]) == ("coverage", 0)
    reply = {"picks": {"A": 60, "B": 5}, "writer": "page", "serial": 1, "seen": ".0"}
    assert stranger.post(address, json=reply).json()["saved"]
    assert results(db, her.study)["answers"] == 1
