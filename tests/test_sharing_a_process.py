"""What threads do when they meet: at a large table, at a page's cache, and at the write lock."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from app import write_queue
from app.collections.store import all_collections, create_collection
from app.db import session, sqlite_file
from app.errors import UnavailableError
from app.files import cache
from app.files.cache import Cache
from app.once import once
from tests.support.postgres import needs_sqlite


def test_a_table_that_many_ask_for_at_once_is_loaded_once():
    together, loads = threading.Barrier(8), []

    @once
    def table(name):
        loads.append(name)
        threading.Event().wait(0.05)
        return [name]

    def ask(_):
        together.wait()
        return table("places")

    with ThreadPoolExecutor(8) as pool:
        assert len(set(map(id, pool.map(ask, range(8))))) == 1
    assert loads == ["places"]


def test_a_pages_cache_remembers_the_latest_values_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES_HELD", 8)
    path, keys = tmp_path / "values.sqlite", [b"a", b"b", b"c"]
    for key in keys:
        Cache(path, keeps=False).put({key: key * 4})
    assert Cache(path, keeps=False).get(keys) == {b"b": b"bbbb", b"c": b"cccc"}
    assert Cache(path).get(keys) == {}
    assert not path.exists()


def add(name):
    with session() as db:
        create_collection(db, name)


@needs_sqlite
def test_writers_wait_for_another_programs_lock_but_not_for_ever(db, monkeypatch):
    with closing(sqlite3.connect(sqlite_file())) as other, ThreadPoolExecutor(4) as pool:
        other.execute("BEGIN IMMEDIATE")
        with monkeypatch.context() as patch:
            patch.setattr(write_queue, "PATIENCE_SECONDS", 0.05)
            with pytest.raises(UnavailableError, match="busy"):
                add("late")
        waiting = [pool.submit(add, name) for name in "abcd"]
        assert all_collections(db) == []
        other.rollback()
        for each in waiting:
            each.result()
    assert sorted(one.name for one in all_collections(db)) == list("abcd")
