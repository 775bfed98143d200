"""Release 1 gave each run its own copies of the edits before it."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from app.curation.carrying import offers_to
from app.db import session
from app.jobs.progress import Progress
from app.operations.upgrading import bring_up_to_date
from app.runs.launching import plan_update
from app.runs.models import Run
from app.runs.review.lines import edits_of
from app.runs.review.notes import Note
from app.runs.store import current_run
from app.runs.topics import topics_of
from app.worker import run_here
from tests.support.installation import Installation
from tests.support.keep_release import RELEASES
from tests.support.postgres import needs_sqlite

# Runs 7 and 8 both updated run 5. Each row: run, topic, kind, text, applied, undone, minute.
EDITS = [
    (5, 2, "verdict", "good", 0, 0, 1),
    (5, 2, "push", "coal", 0, 0, 2),
    (5, 3, "name", "Mistyped", 0, 1, 3),
    (7, 2, "verdict", "good", 1, 0, 1),
    (7, 2, "push", "coal", 1, 0, 2),
    (7, 4, "name", "On a side branch", 0, 0, 4),
    (8, 2, "verdict", "good", 1, 0, 1),
    (8, 2, "push", "coal", 1, 0, 2),
    (8, 3, "verdict", "mixed", 0, 0, 5),
    (5, 3, "name", "After Back", 0, 0, 6),
]


@pytest.fixture
def release_one(tmp_path):
    shutil.unpack_archive(RELEASES / "1.0.0.zip", tmp_path / "kept")
    data = tmp_path / "kept" / "data"
    [folder] = data.rglob("runs/5")
    with closing(sqlite3.connect(data / "aboutness.db")) as old, old:
        old.execute("CREATE TEMP TABLE copy AS SELECT * FROM runs WHERE id = 5")
        for number in (7, 8, 9):
            old.execute("UPDATE copy SET id = ?, origin = 'update', earlier_id = 5", [number])
            old.execute("INSERT INTO runs SELECT * FROM copy")
            shutil.copytree(folder, folder.with_name(str(number)))
        old.execute("DELETE FROM runs WHERE id = 9")
        old.executemany(
            "INSERT INTO topic_edits (run_id, topic, kind, text, applied, taken_back, created_at,"
            " author) VALUES (?, ?, ?, ?, ?, ?, '2026-01-01 10:0' || ? || ':00.000000', 'ana')",
            EDITS,
        )
    with Installation(data).in_use():
        bring_up_to_date()
        with session() as db:
            yield db


@needs_sqlite
def test_every_edit_is_kept_once_and_stranded_ones_reach_the_current_topics(release_one):
    db = release_one
    run = current_run(db, db.get(Run, 5).collection)

    notes = {number: topic.note for number, topic in topics_of(db, run).items()}
    assert run.id == 8
    assert (notes[2], notes[3]) == (Note(verdict="good"), Note("After Back", "mixed"))
    [push] = [edit for edit in edits_of(db, run) if edit.kind == "push"]
    assert (len(edits_of(db, run)), run.awaits(push), db.get(Run, 5).applied) == (6, False, [])
    [offer] = offers_to(db, run)
    assert (offer.match, [edit.text for edit in offer.edits]) == (4, ["On a side branch"])

    later, job = plan_update(db, run)
    run_here(db, job, Progress())

    assert later.id == 10
    assert {number: topic.note for number, topic in topics_of(db, later).items()} == notes
    assert push.seen["share"] == 1
