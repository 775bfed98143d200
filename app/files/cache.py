"""Small values that are costly to make and safe to lose, in a file that processes share."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from app.batching import batches
from app.errors import UnavailableError

_TABLE = "CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, value BLOB)"
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Cache:
    def __init__(self, path: Path) -> None:
        self._path = path

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        if keys and self._path.exists():
            with self._opened() as file:
                for batch in batches(keys, 500):
                    marks = ",".join("?" * len(batch))
                    found.update(
                        file.execute(f"SELECT * FROM entries WHERE key IN ({marks})", batch)
                    )
        return found

    def put(self, entries: Mapping[bytes, bytes]) -> None:
        if entries:
            with self._opened() as file, file:
                file.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?)", entries.items())

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        """A damaged file is thrown away, and its values are made again."""
        try:
            with closing(sqlite3.connect(self._path, timeout=60)) as file:
                file.execute(_TABLE)
                yield file
        except sqlite3.Error as error:
            if error.sqlite_errorcode & 0xFF in _DAMAGE:
                self._path.unlink(missing_ok=True)
                raise UnavailableError(f"{self._path.name} was damaged. Try again.") from error
            raise UnavailableError(f"{self._path.name} could not be used: {error}.") from error
