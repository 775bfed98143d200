"""An import from start to end: read, store, clean, report."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.errors import InputError, LimitError
from app.files.report import ImportReport
from app.files.sources import Source
from app.jobs.progress import CancelledError, Progress
from app.sites.cleaning.sites import clean_sites
from app.sites.listing import tally
from app.sites.loose_pages import LooseNames
from app.sites.reading.bundles import Item, Member, OverinflatedError, folder_items, zip_items
from app.sites.reading.entries import Capture, Entry, Origin, Skip
from app.sites.reading.files import UnknownFormatError, read_file
from app.sites.staging import Findings, Stage
from app.sites.storing import Storer
from app.sites.turns import AS_LONG_AS_IT_TAKES, our_turn

NO_TEXT = (
    "A seed is an address with no text yet: crawl it, or import its archive. "
    "A table of pages needs a column “text”."
)
Counts = Counter[tuple[str, str]]  # by "seed" or "page", and by what became of it


def import_sites(
    db: Session, collection: Collection, paths: Iterable[Path], progress: Progress | None = None
) -> ImportReport:
    """Raises if no file could be read. Otherwise the report names those that could not."""
    progress = progress or Progress()
    items = [item for path in paths for item in _items(path)]
    with closing(Stage()) as stage:
        _Reading(stage, LooseNames(db, collection), progress).read_all(items)
        progress.update("Storing pages")
        counts = _store_and_clean(db, collection, stage, Unstoppable(progress))
        return report_of(db, collection, counts, stage.findings)


def add_entries(db: Session, collection: Collection, entries: Iterable[Entry]) -> ImportReport:
    """Imports seeds and pages that come from no file."""
    with closing(Stage()) as stage:
        for entry in entries:
            stage.take(entry)
        counts = _store_and_clean(db, collection, stage, Progress())
        return report_of(db, collection, counts, stage.findings)


def _store_and_clean(
    db: Session, collection: Collection, stage: Stage, progress: Progress
) -> Counts:
    with our_turn(db, collection, AS_LONG_AS_IT_TAKES):
        storer = Storer(db, collection)
        storer.store(stage, progress)
        clean_sites(db, collection, progress)
    return storer.counts


def report_of(db: Session, collection: Collection, counts: Counts, found: Findings) -> ImportReport:
    report = ImportReport(
        added=counts["seed", "added"] + counts["page", "added"],
        updated=counts["seed", "updated"] + counts["page", "updated"],
    )
    for skip in found.skips:
        report.skip(str(skip.origin), skip.reason)
    for (file, reason), count in found.routine.items():
        report.skip_many(file, count, reason)
    for thing in ("seed", "page"):
        added, updated, same = (counts[thing, to] for to in ("added", "updated", "unchanged"))
        if added or updated or same:
            figures = f"{added:,} new, {updated:,} changed, {same:,} already here"
            report.notes.append(f"{thing.capitalize()}s: {figures}.")
    if counts["seed", "added"] and not any(thing == "page" for thing, _ in +counts):
        report.notes.append(NO_TEXT)
    if captures := counts["capture", "added"]:
        report.notes.append(f"Dated captures: {captures:,} new.")
    report.notes += tally(db, collection)
    return report


def _items(path: Path) -> list[Item]:
    items = folder_items(path) if path.is_dir() else [Item(Source.at(path))]
    if not items:
        raise InputError(f"{path.name}: the folder is empty.")
    return items


class _Reading:
    """Reads files into a stage, and tells how far it is by how far the files on disk are read."""

    def __init__(self, stage: Stage, names: LooseNames, progress: Progress) -> None:
        self._stage, self._names, self._progress = stage, names, progress
        self._failures: list[Exception] = []
        self._any_read = False
        self._open: IO[bytes] | None = None
        self._done = self._total = 0

    def read_all(self, items: Sequence[Item]) -> None:
        self._total = sum(item.source.size for item in items)
        for item in items:
            watched = replace(item.source, open_raw=self._watching(item.source.open_raw))
            self._read(replace(item, source=watched))
            self._done += item.source.size
        if not self._any_read:
            raise self._failures[0]

    def _watching(self, open_raw: Callable[[], IO[bytes]]) -> Callable[[], IO[bytes]]:
        def watched() -> IO[bytes]:
            self._open = open_raw()
            return self._open

        return watched

    def _read(self, item: Item) -> None:
        any_read = self._any_read
        try:
            with self._stage.all_or_nothing():
                self._take(item)
        except (InputError, LimitError) as error:
            if isinstance(error, OverinflatedError) and isinstance(item.source, Member):
                self._failures.insert(0, error)
                raise
            self._any_read = any_read
            self._failures.append(error)
            self._stage.findings.skip(_skipped(item, error))

    def _take(self, item: Item) -> None:
        if item.is_zip:
            with zip_items(item.source) as members:
                for member in members:
                    self._read(member)
            return
        for entry in read_file(item.source, item.place):
            if isinstance(entry, Capture) and entry.is_loose:
                self._stage.take(self._names.named(entry))
            else:
                self._stage.take(entry)
            position = self._open.tell() if self._open and not self._open.closed else 0
            self._progress.update("Reading", self._done + position, self._total)
        self._any_read = True


def _skipped(item: Item, error: Exception) -> Skip:
    if item.within and isinstance(error, UnknownFormatError):
        kind = item.source.suffix or "no suffix"
        return Skip(Origin(item.within), f"Files of a kind that holds no pages ({kind}).", True)
    return Skip(Origin(item.source.name), str(error).removeprefix(f"{item.source.name}: "))


class Unstoppable(Progress):
    """Once storing has begun an import runs to its end, so a cancelled one has changed nothing."""

    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self._progress = progress

    def update(self, stage: str, done: float = 0, total: float = 0) -> None:
        with suppress(CancelledError):
            self._progress.update(stage, done, total)
