"""An import from start to end: read, store, clean, report."""

from collections import Counter
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.files.report import ImportReport
from app.jobs.progress import CancelledError, Progress
from app.sites.cleaning.sites import clean_sites
from app.sites.ingest import read_into
from app.sites.listing import tally
from app.sites.loose_pages import LooseNames
from app.sites.reading.entries import Entry
from app.sites.staging import Findings, Stage
from app.sites.storing import Storer
from app.sites.write_lock import AS_LONG_AS_IT_TAKES, write_lock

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
    with closing(Stage()) as stage:
        read_into(db, stage, LooseNames(db, collection), list(paths), progress)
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
    with write_lock(db, collection, AS_LONG_AS_IT_TAKES):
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


class Unstoppable(Progress):
    """Once storing has begun an import runs to its end, so a cancelled one has changed nothing."""

    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self._progress = progress

    def update(self, stage: str, done: float = 0, total: float = 0) -> None:
        with suppress(CancelledError):
            self._progress.update(stage, done, total)
