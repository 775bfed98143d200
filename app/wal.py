"""Checkpoints that cannot meet a write, for a SQLite with the WAL-reset bug.

Before 3.51.3, a commit that restarts the log just as another connection begins a checkpoint can
be lost (sqlite.org/wal.html, "The WAL-Reset Bug"). SQLite's automatic checkpoints run outside the
write lock, so they are turned off, and ours run while a second connection holds that lock.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Engine, event

MENDED_IN = (3, 51, 3)
LOG_BYTES = 4 * 2**20  # about SQLite's own thousand pages


def guard_checkpoints(engine: Engine, file: Path) -> None:
    @event.listens_for(engine, "connect")
    def take_over(connection: sqlite3.Connection, _record: object) -> None:
        connection.execute("PRAGMA wal_autocheckpoint=0")
        # The log is cut back when it restarts, so its size tells when a checkpoint is due.
        connection.execute(f"PRAGMA journal_size_limit={LOG_BYTES}")

    @event.listens_for(engine, "checkin")
    def after_writing(connection: sqlite3.Connection | None, record: Any) -> None:
        if connection and connection.total_changes != record.info.get("changes", 0):
            record.info["changes"] = connection.total_changes
            # If someone is writing, or the disk is full, the next commit tries again.
            with suppress(sqlite3.Error, FileNotFoundError):
                if Path(f"{file}-wal").stat().st_size > LOG_BYTES:
                    _checkpoint(connection, file)


def _checkpoint(connection: sqlite3.Connection, file: Path) -> None:
    """A passive one: the others would hold up writers while they wait for readers."""
    with closing(sqlite3.connect(file, timeout=0, isolation_level=None)) as lock:
        lock.execute("BEGIN IMMEDIATE")
        connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
