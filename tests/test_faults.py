import os
import sqlite3
from io import BytesIO

import pytest
from sqlalchemy import delete

from app.collections.models import Collection
from app.db import session
from app.errors import ConflictError
from app.files.storing import replacing
from app.jobs.uploads import store_upload
from app.settings import data_folder


@pytest.mark.parametrize(
    "use",
    [
        lambda db, row: setattr(row, "description", "changed"),
        lambda db, row: (db.expire(row), row.name),
        lambda db, row: db.get_one(Collection, row.id, populate_existing=True),
    ],
    ids=["write", "read", "fetch"],
)
def test_a_row_that_is_deleted_while_in_use_gives_a_sentence(collection, use):
    def page():
        with session() as db:
            row = db.get_one(Collection, collection.id)
            with session() as colleague:
                colleague.execute(delete(Collection))
            use(db, row)

    with pytest.raises(ConflictError, match="has just been changed or deleted"):
        page()


def test_an_old_sqlite_is_named_at_the_start(cli, monkeypatch, tmp_path, configure):
    configure(data=tmp_path / "new", database_url="")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert "needs SQLite 3.35 or later" in cli("sites", "list").err


def test_files_and_their_folders_are_synced(installation, monkeypatch):
    synced = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.add(os.fstat(descriptor).st_ino))
    kept = data_folder("kept")
    with replacing(kept / "a") as stream:
        stream.write(b"a")
    store_upload([("site/a.txt", BytesIO(b"a"))])
    written = [kept, kept / "a", data_folder("uploads"), *data_folder("uploads").rglob("*")]
    assert {path.stat().st_ino for path in written} == synced
