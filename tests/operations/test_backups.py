import shutil
import threading
import zipfile
from contextlib import closing
from sqlite3 import connect

import pytest
from sqlalchemy import select

from app.collections.store import create_collection, find_collection
from app.db import session
from app.jobs.models import Job
from app.jobs.queue import add_job, start
from app.locks import sign_of_life
from app.operations import backing_up
from app.operations.restoring import UNDER_WAY
from app.schema import all_tables
from tests.support.installation import Installation
from tests.support.postgres import needs_postgres, needs_sqlite, new_database


def contents():
    with session() as db:
        tables = all_tables().tables.items()
        rows = {name: sorted(map(str, db.execute(select(table)))) for name, table in tables}
    return rows, sorted((path.name, path.read_bytes()) for path in backing_up.kept_files())


@pytest.fixture
def backup(cli, tmp_path):
    assert cli("backup", tmp_path / "all.zip").status == 0
    return tmp_path / "all.zip"


@pytest.fixture
def elsewhere(tmp_path):
    return Installation(tmp_path / "elsewhere")


def test_a_backup_restores_every_row_and_file(cli, backup, elsewhere):
    before, topics = contents(), cli("topics", "latest", "--json").json
    with elsewhere.in_use():
        assert cli("restore", backup).status == 0
        assert contents() == before
        assert cli("topics", "latest", "--json").json == topics


@needs_postgres
def test_a_backup_made_on_sqlite_restores_into_postgres(cli, backup, elsewhere, tmp_path):
    with elsewhere.in_use():
        cli("restore", backup)
        cli("backup", tmp_path / "sqlite.zip")
        before = contents()
    with new_database() as url, Installation(tmp_path / "grown", url).in_use():
        assert cli("restore", tmp_path / "sqlite.zip").status == 0
        assert contents() == before
        assert cli("train", "--iterations", 2, "--json").json["run"] == len(before[0]["runs"]) + 1


def test_a_backup_made_during_writes_is_of_one_moment(cli, elsewhere, tmp_path):
    begun, stop = threading.Event(), threading.Event()

    def write_in_pairs():
        while not stop.wait(0.005):
            with session() as db:
                made = create_collection(db, f"pair {db.query(Job).count()}")
                add_job(db, made, "pair", "Pair", {})
            begun.set()

    writer = threading.Thread(target=write_in_pairs)
    writer.start()
    assert begun.wait(60)
    outcome = cli("backup", tmp_path / "busy.zip")
    stop.set()
    writer.join()
    assert outcome.status == 0
    with elsewhere.in_use():
        cli("restore", tmp_path / "busy.zip")
        rows, _ = contents()
    collections = sum("'pair " in row for row in rows["collections"])
    assert collections == sum("'Pair'" in row for row in rows["jobs"]) > 0


def test_a_run_deleted_just_after_the_snapshot_is_whole(client, cli, ours, elsewhere, monkeypatch):
    snapshot, run = backing_up.snapshot, ours["comparison_id"]

    def snapshot_and_delete(file):
        snapshot(file)
        client.post(f"/c/default/runs/{run}/delete")

    monkeypatch.setattr(backing_up, "snapshot", snapshot_and_delete)
    backup = backing_up.keep_backup("race")
    assert cli("topics", run).status == 1
    with elsewhere.in_use():
        cli("restore", backup)
        assert cli("topics", run).status == 0


def test_nothing_is_overwritten_unasked(cli, backup):
    made = backup.read_bytes()
    cli("collections", "create", "Later")
    later = contents()
    assert "exists already" in cli("backup", backup).err
    assert "not empty" in cli("restore", backup).err
    with sign_of_life():
        assert "is running" in cli("restore", backup, "--replace").err
    assert (backup.read_bytes(), contents()) == (made, later)

    earlier = cli("restore", backup, "--replace", "--json").json["earlier_data"]
    assert "Later" not in cli("collections", "list").out
    with Installation(earlier).in_use():
        assert contents() == later


@pytest.mark.parametrize("damage", [lambda b: b[: len(b) // 2], lambda b: b[:900] + b[900:][::-1]])
def test_a_damaged_backup_changes_nothing(cli, backup, damage):
    before = contents()
    backup.write_bytes(damage(backup.read_bytes()))
    assert "damaged" in cli("restore", backup, "--replace").err
    assert contents() == before


def test_a_backup_from_a_newer_release_is_refused(cli, backup, elsewhere, tmp_path):
    zipfile.ZipFile(backup).extractall(tmp_path / "opened")
    with closing(connect(tmp_path / "opened" / "aboutness.db")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    newer = shutil.make_archive(tmp_path / "newer", "zip", tmp_path / "opened")
    with elsewhere.in_use():
        assert "newer release" in cli("restore", newer).err
        assert cli("collections", "list", "--json").json == []


@needs_sqlite
def test_a_damaged_database_is_named_and_can_be_replaced(cli, backup, elsewhere):
    with elsewhere.in_use() as folder:
        (folder / "aboutness.db").write_bytes(b"not a database" * 100)
        assert "Restore it from a backup" in cli("sites", "list").err
        assert cli("restore", backup, "--replace").status == 0
        assert cli("sites", "list", "--json").json


def test_an_administrator_downloads_a_backup(client, db, work, cli, elsewhere, tmp_path):
    client.post("/admin/backups")
    waiting = start(db, add_job(db, find_collection(db, "default"), "backup", "Another", {}))
    work()
    first = db.scalar(select(Job).filter_by(title="Make a backup")).result["backup"]
    assert first in client.get("/admin/backups").text
    (tmp_path / "got.zip").write_bytes(client.get(f"/admin/backups/{first}").content)
    with elsewhere.in_use(), session() as restored:
        assert cli("restore", tmp_path / "got.zip").status == 0
        assert restored.get(Job, waiting.id).error == UNDER_WAY


def test_a_restored_backup_does_not_call_its_own_making_a_failure(client, work, cli, elsewhere):
    client.post("/admin/backups")
    work()
    backup = backing_up.kept_backups()[0].path
    with elsewhere.in_use(), session() as restored:
        assert cli("restore", backup).status == 0
        assert restored.scalars(select(Job.error).filter_by(kind="backup")).all() == []
