"""Reads an import's files into a stage. Other workers, where there are any, read its archives."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from sqlalchemy.orm import Session

from app.errors import InputError, LimitError
from app.files.sources import Source
from app.jobs.progress import Progress
from app.jobs.tasks import spread, task, workers_at_hand
from app.locks import scratch_folder
from app.sites.loose_pages import LooseNames
from app.sites.reading.bundles import Item, Member, OverinflatedError, folder_items, zip_items
from app.sites.reading.entries import Capture, Entry, Origin, Skip
from app.sites.reading.files import ARCHIVES, UnknownFormatError, read_file
from app.sites.spooling import Spool, unspooled
from app.sites.staging import Stage

STAGE = "Reading"
SMALLEST_SHARED = 100_000  # bytes. A smaller archive is read sooner than it is handed over


def read_into(
    db: Session, stage: Stage, names: LooseNames, paths: Sequence[Path], progress: Progress
) -> None:
    """In the order given, whoever reads. Raises if no file could be read."""
    files = [file for path in paths for file in _files(path)]
    reading = _Reading(stage, progress, sum(item.source.size for _, item in files), names)
    shared = {at for at, (_, item) in enumerate(files) if _is_large_archive(item)}
    if len(shared) < 2 or workers_at_hand(db) < 2:
        shared.clear()
    with scratch_folder() as folder:
        calls = [_call(*files[at], folder) for at in sorted(shared)]
        with closing(spread(db, _read_archive, calls, progress, STAGE)) as results:
            for at, (_, item) in enumerate(files):
                reading.replay(item, next(results)) if at in shared else reading.read(item)
    if not reading.any_read:
        raise reading.failures[0]


def _files(path: Path) -> list[tuple[Path, Item]]:
    if not path.is_dir():
        return [(path, Item(Source.at(path)))]
    if not (items := folder_items(path)):
        raise InputError(f"{path.name}: the folder is empty.")
    return [(path.joinpath(*item.place), item) for item in items]


def _is_large_archive(item: Item) -> bool:
    return item.source.suffix in (*ARCHIVES, ".wacz") and item.source.size >= SMALLEST_SHARED


def _call(path: Path, item: Item, folder: Path) -> list[Any]:
    return [str(path), item.source.name, item.place, item.within, str(folder)]


@task
def _read_archive(_db: Session, call: list[Any], progress: Progress) -> dict[str, Any]:
    path, name, place, within, folder = call
    item, spool = Item(Source.at(Path(path), name), place, within), Path(folder, uuid.uuid4().hex)
    with spool.open("wb") as file:
        reading = _Reading(Spool(file), progress, item.source.size)
        reading.read(item)
    failures = [[isinstance(one, LimitError), str(one)] for one in reading.failures[:1]]
    return {"spool": str(spool), "any read": reading.any_read, "failures": failures}


class _Reading:
    """Tells how far it is by how far the files on disk are read."""

    def __init__(
        self, stage: Stage | Spool, progress: Progress, size: int, names: LooseNames | None = None
    ) -> None:
        self._stage, self._names, self._progress = stage, names, progress
        self.failures: list[Exception] = []
        self.any_read = False
        self._open: IO[bytes] | None = None
        self._done, self._total = 0, size

    def read(self, item: Item) -> None:
        watched = replace(item.source, open_raw=self._watching(item.source.open_raw))
        self._read(replace(item, source=watched))
        self._done += item.source.size

    def replay(self, item: Item, read: dict[str, Any]) -> None:
        """What `_read_archive` has found."""
        self._take_all(unspooled(Path(read["spool"])))
        self.any_read |= read["any read"]
        self.failures += [
            (LimitError if is_limit else InputError)(text) for is_limit, text in read["failures"]
        ]
        self._done += item.source.size

    def _watching(self, open_raw: Callable[[], IO[bytes]]) -> Callable[[], IO[bytes]]:
        def watched() -> IO[bytes]:
            self._open = open_raw()
            return self._open

        return watched

    def _read(self, item: Item) -> None:
        any_read = self.any_read
        try:
            with self._stage.all_or_nothing():
                self._take(item)
        except (InputError, LimitError) as error:
            if isinstance(error, OverinflatedError) and isinstance(item.source, Member):
                self.failures.insert(0, error)
                raise
            self.any_read = any_read
            self.failures.append(error)
            self._stage.take(_skipped(item, error))

    def _take(self, item: Item) -> None:
        if item.is_zip:
            with zip_items(item.source) as members:
                for member in members:
                    self._read(member)
        else:
            self._take_all(read_file(item.source, item.place))
            self.any_read = True

    def _take_all(self, entries: Iterator[Entry]) -> None:
        for entry in entries:
            if self._names and isinstance(entry, Capture) and entry.is_loose:
                self._stage.take(self._names.named(entry))
            else:
                self._stage.take(entry)
            position = self._open.tell() if self._open and not self._open.closed else 0
            self._progress.update(STAGE, self._done + position, self._total)


def _skipped(item: Item, error: Exception) -> Skip:
    if item.within and isinstance(error, UnknownFormatError):
        kind = item.source.suffix or "no suffix"
        return Skip(Origin(item.within), f"Files of a kind that holds no pages ({kind}).", True)
    return Skip(Origin(item.source.name), str(error).removeprefix(f"{item.source.name}: "))
