"""The guard against SQLite's WAL-reset bug."""

import sqlite3
from contextlib import closing

import pytest

from app import db, wal


@pytest.fixture
def database(tmp_path, monkeypatch):
    monkeypatch.setattr(db, "MENDED_IN", (99,))
    opened = db.open_sqlite(tmp_path / "a.db")
    write(opened, "CREATE TABLE things (thing)")
    yield opened
    opened.dispose()


def write(database, statement="INSERT INTO things VALUES (zeroblob(1000000))"):
    with database.begin() as connection:
        connection.exec_driver_sql(statement)


def test_the_log_stays_short(database, tmp_path):
    for _ in range(20):
        write(database)
        assert (tmp_path / "a.db-wal").stat().st_size < 1.5 * wal.LOG_BYTES
    assert (tmp_path / "a.db").stat().st_size > 15_000_000


def test_nothing_is_checkpointed_while_another_connection_may_commit(database, tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as other:
        with database.connect() as connection:
            connection.exec_driver_sql("INSERT INTO things VALUES (zeroblob(9000000))")
            connection.commit()
            other.execute("BEGIN IMMEDIATE")
        assert (tmp_path / "a.db").stat().st_size < 1_000_000
    write(database)
    assert (tmp_path / "a.db").stat().st_size > 9_000_000
