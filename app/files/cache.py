"""Small values that are costly to make and safe to lose, in a file that processes share."""

import sqlite3
import threading
from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from app.batching import batches
from app.errors import UnavailableError

_TABLE = "CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, value BLOB)"
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
MOST_BYTES_HELD = 16 * 2**20

_held: OrderedDict[tuple[Path, bytes], bytes] = OrderedDict()
_bytes_held = 0
_holding = threading.Lock()


class Cache:
    """One that serves a page `keeps` nothing on disk, since a GET does not write. What it is given
    is held in memory until newer values crowd it out."""

    def __init__(self, path: Path, *, keeps: bool = True) -> None:
        self._path, self._keeps = path, keeps

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        held = () if self._keeps else keys
        found = {key: value for key in held if (value := _held.get((self._path, key)))}
        if keys and self._path.exists():
            with self._opened() as file:
                for batch in batches(keys, 500):
                    marks = ",".join("?" * len(batch))
                    found.update(
                        file.execute(f"SELECT * FROM entries WHERE key IN ({marks})", batch)
                    )
        return found

    def put(self, entries: Mapping[bytes, bytes]) -> None:
        if entries and not self._keeps:
            _hold({(self._path, key): value for key, value in entries.items()})
        elif entries:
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


def _hold(entries: Mapping[tuple[Path, bytes], bytes]) -> None:
    global _bytes_held
    with _holding:
        for key, value in entries.items():
            _bytes_held += len(value) - len(_held.pop(key, b""))
            _held[key] = value
        while _bytes_held > MOST_BYTES_HELD:
            _bytes_held -= len(_held.popitem(last=False)[1])
