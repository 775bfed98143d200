"""Importing files of headings into a collection: read them all, match their names, then store."""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice
from pathlib import Path

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import take_turn, touch
from app.errors import LimitError
from app.files.report import ImportReport
from app.headings.authority.file import AuthorityFile, authority_file
from app.headings.history import log_added
from app.headings.labels import label_key
from app.headings.merging import joined_descriptions, merged
from app.headings.models import Heading
from app.headings.readers.formats import Reader
from app.headings.reconciling import MatchStatus, Outcome, Reconciler, summary
from app.headings.record import LIST_FIELDS, HeadingRecord, invert_broader
from app.headings.reviewing import doubt_against
from app.headings.store import BATCH, all_headings, set_record, store_records
from app.jobs.progress import Progress

MOST_HEADINGS = 50_000
# SQLite keeps no queue of writers, so others get a turn only in a gap between our batches.
PAUSE_SECONDS = 0.01


@dataclass
class _Entry:
    record: HeadingRecord
    outcome: Outcome | None = None  # of matching it, if it came with no URI


def import_headings(
    db: Session,
    collection: Collection,
    paths: Iterable[Path],
    progress: Progress | None = None,
    *,
    language: str | None = None,
    column: str | None = None,
    author: str = "",
) -> ImportReport:
    """Nothing is stored until every file has been read, so an unreadable one changes nothing."""
    reader = Reader(ImportReport(), language or collection.language, column, progress or Progress())
    records = read_records(reader, paths)
    with authority_file() as authority:
        entries = _matched(db, collection, records, authority, reader.progress)
    changed = _store(db, collection, entries, reader, author)
    doubted = doubt_against(db, collection, changed)
    db.commit()
    _name_neighbours(db, collection)
    if verdicts := Counter(entry.outcome.verdict for entry in entries if entry.outcome):
        reader.report.notes.append(summary(verdicts))
    if doubted:
        reader.report.notes.append(
            f"Local headings that come close to these records, to review on the Headings page: "
            f"{doubted:,}."
        )
    return reader.report


def try_matching(
    db: Session, collection: Collection, paths: Iterable[Path], column: str | None = None
) -> list[dict[str, str | None]]:
    """What each heading of these files would be matched to."""
    records = read_records(Reader(language=collection.language, column=column), paths)
    with authority_file() as authority:
        reconciler = Reconciler(all_headings(db, collection), authority)
        outcomes = [(record.label, reconciler.fit_of(record)) for record in records]
    return [
        {"text": text, "verdict": outcome.verdict.value}
        | {name: outcome.best.get(name) for name in ("fit", "label", "uri")}
        for text, outcome in outcomes
    ]


def read_records(reader: Reader, paths: Iterable[Path]) -> list[HeadingRecord]:
    records = list(islice(reader.read_paths(paths), MOST_HEADINGS + 1))
    if len(records) > MOST_HEADINGS:
        raise LimitError(
            f"One import takes at most {MOST_HEADINGS:,} headings. Load a whole vocabulary "
            "as the authority file instead, and add from it the headings that you need."
        )
    return _once_each(records)


def _once_each(records: list[HeadingRecord]) -> list[HeadingRecord]:
    """A heading that is given twice, as by a table with a row for each variant, is one record."""
    by_name: dict[str, list[HeadingRecord]] = {}
    for record in records:
        by_name.setdefault(record.uri or label_key(record.label), []).append(record)
    return [_combined(same) if len(same) > 1 else same[0] for same in by_name.values()]


def _combined(records: list[HeadingRecord]) -> HeadingRecord:
    whole = [record for record in records if record.complete]
    rows = [record for record in records if not record.complete]
    if not rows:
        return whole[-1]
    lists: dict = {
        name: [item for row in rows for item in getattr(row, name)] for name in LIST_FIELDS
    }
    description = reduce(joined_descriptions, (row.description for row in rows))
    table = replace(rows[0], **lists, description=description)
    return merged(whole[-1], table) if whole else table


def _matched(
    db: Session,
    collection: Collection,
    records: list[HeadingRecord],
    authority: AuthorityFile,
    progress: Progress,
) -> list[_Entry]:
    headings = all_headings(db, collection)
    labels = {heading.uri: heading.label for heading in headings if heading.uri}
    labels |= {record.uri: record.label for record in records if record.uri}
    arriving = [one for one in records if not _is_name(one)]
    reconciler = Reconciler(headings, authority, arriving)
    entries = []
    for done, record in enumerate(records):
        progress.update("Matching headings", done, len(records))
        record.name_neighbours(labels)
        authority.name_neighbours(record)
        outcome = reconciler.reconcile(record)
        entries.append(_Entry(outcome.record, outcome if _is_name(record) else None))
    invert_broader([entry.record for entry in entries])
    return sorted(entries, key=lambda entry: entry.outcome is not None)


def _is_name(record: HeadingRecord) -> bool:
    return not (record.uri or record.complete)


def _store(
    db: Session, collection: Collection, entries: list[_Entry], reader: Reader, author: str
) -> list[Heading]:
    """Gives the headings that were added or changed."""
    reader.progress.update("Storing headings", 0, len(entries))
    added, updated = [], []
    for start in range(0, len(entries), BATCH):
        # Past here a cancel is not heeded: it would leave the file half imported.
        reader.progress.fraction = start / len(entries)
        batch = entries[start : start + BATCH]
        stored = store_records(db, collection, [entry.record for entry in batch], reader.report)
        for entry, heading in zip(batch, stored.headings, strict=True):
            if entry.outcome and entry.outcome.verdict == MatchStatus.DOUBTFUL and not heading.uri:
                heading.candidates = entry.outcome.candidates
        added += stored.added
        updated += stored.updated
        db.commit()
        time.sleep(PAUSE_SECONDS)
    take_turn(db, collection)
    log_added(db, collection, added, author, "from a file")
    db.commit()
    return added + updated


def _name_neighbours(db: Session, collection: Collection) -> None:
    """Earlier records may have known the new ones only by URI."""
    headings = all_headings(db, collection)
    labels = {heading.uri: heading.label for heading in headings if heading.uri}
    for heading in headings:
        if heading.replacement in labels or any(uri in labels for _, uri in heading.unnamed):
            record = heading.as_record()
            record.name_neighbours(labels)
            set_record(heading, record)
            touch(db, collection, "headings")
            db.commit()
