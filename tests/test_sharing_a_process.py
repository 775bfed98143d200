"""What threads do when they meet: at a large table, a page's cache, the door and the write lock."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import anyio
import pytest

from app import write_queue
from app.collections.store import all_collections, create_collection
from app.db import session, sqlite_file
from app.errors import UnavailableError
from app.files import cache
from app.files.cache import Cache
from app.http import admission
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


def admit(names, work, **limits):
    """What happens when these requests come in this order."""
    door, events = admission.Admission(**limits), []

    async def request(name):
        async with door.admitted():
            events.append(f"{name} starts")
            await work(name, events)
            events.append(f"{name} ends")

    async def crowd():
        async with anyio.create_task_group() as requests:
            for name in names:
                requests.start_soon(request, name)

    with ThreadPoolExecutor(1) as pool:  # a browser's test may have left a loop in this thread
        pool.submit(anyio.run, crowd).result()
    return events


def test_requests_take_turns_in_the_order_they_came(monkeypatch):
    monkeypatch.setattr(admission, "TURN_SECONDS", 600)
    events = admit("abc", lambda *_: anyio.sleep(0.01), at_once=1, most=3)
    assert events == [f"{name} {does}" for name in "abc" for does in ("starts", "ends")]


def test_a_slow_request_loses_its_turn_but_keeps_its_place(monkeypatch):
    monkeypatch.setattr(admission, "TURN_SECONDS", 0.01)

    async def work(name, events):
        with anyio.fail_after(60):
            while name == "a" and "c ends" not in events:
                await anyio.sleep(0.01)
        await anyio.sleep(0.05)

    events = admit("abc", work, at_once=1, most=2)
    assert events == ["a starts", "b starts", "b ends", "c starts", "c ends", "a ends"]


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
