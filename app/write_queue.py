"""A queue for SQLite's one write lock.

Left to SQLite, each waiting writer sleeps longer and longer, so in a crowd the newcomers win and a
few wait for many seconds. Here a process's writers line up, and the first asks every millisecond.
"""

import sqlite3
import threading
import time
from typing import Any

from sqlalchemy import Engine, event

from app.errors import UnavailableError
from app.faults import BUSY

PATIENCE_SECONDS = 30
POLL_SECONDS = 0.001


def queue_writers(engine: Engine) -> None:
    first_in_line = threading.Lock()

    @event.listens_for(engine, "before_cursor_execute", named=True)
    def take_the_lock(cursor: sqlite3.Cursor, context: Any, **_: Any) -> None:
        is_autocommit = cursor.connection.isolation_level is None
        if not (context and context.is_crud) or cursor.connection.in_transaction or is_autocommit:
            return
        deadline = time.monotonic() + PATIENCE_SECONDS
        if not first_in_line.acquire(timeout=PATIENCE_SECONDS):
            raise UnavailableError(BUSY)
        try:
            _begin(cursor.connection, deadline)
        finally:
            first_in_line.release()


def _begin(connection: sqlite3.Connection, deadline: float) -> None:
    connection.execute("PRAGMA busy_timeout=0")
    try:
        while not connection.in_transaction:
            try:
                connection.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                is_busy = error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
                if not is_busy or time.monotonic() > deadline:
                    raise
                time.sleep(POLL_SECONDS)
    finally:
        connection.execute(f"PRAGMA busy_timeout={PATIENCE_SECONDS * 1000}")
