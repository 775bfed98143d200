"""What one worker has read in an archive, in a file from which another stores it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, get_args

from app.sites.reading.entries import Entry, Origin

_KINDS = {kind.__name__: kind for kind in get_args(Entry)}


class Spool:
    """Takes entries as a `Stage` does."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        start = self._file.tell()
        try:
            yield
        except Exception:
            self._file.seek(start)
            self._file.truncate()
            raise

    def take(self, entry: Entry) -> None:
        self._file.write(json.dumps([type(entry).__name__, vars(entry)]).encode() + b"\n")


def unspooled(path: Path) -> Iterator[Entry]:
    """The file is removed once it has been read."""
    with path.open("rb") as file:
        for kind, fields in map(json.loads, file):
            # JSON has no tuples.
            fields |= {name: tuple(one) for name, one in fields.items() if isinstance(one, list)}
            yield _KINDS[kind](**fields | {"origin": Origin(*fields["origin"])})
    path.unlink()
