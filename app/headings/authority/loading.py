"""Building a new authority file from the present one and more records, then swapping it in."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from app.db import now
from app.errors import ConflictError, InputError, UnavailableError
from app.files.report import ImportReport
from app.headings.authority.indexing import build_indexes
from app.headings.authority.loaded import FORMAT_VERSION, SCHEMA, authority_path, loaded_file
from app.headings.record import HeadingRecord
from app.jobs.progress import CancelledError, Progress

MOST_SKIPS_KEPT = 5_000

_UNSAID = HeadingRecord("x").values() | {"label": None}
# A list of bare labels never displaces a whole record.
_ADD = """
INSERT INTO records (uri, vocabulary, complete, data) VALUES (?, ?, ?, ?)
ON CONFLICT (uri) DO UPDATE SET complete = excluded.complete, data = excluded.data
WHERE data != excluded.data AND complete <= excluded.complete
"""


def load_records(
    records: Iterable[HeadingRecord], report: ImportReport, progress: Progress
) -> None:
    """Add the records, replacing those with the same URIs. If this fails, nothing has changed."""
    with _rebuilt(progress) as draft:
        before, changes = _count(draft), draft.total_changes
        loaded: set[str] = set()
        draft.executemany(_ADD, _rows(records, loaded, report, progress))
        report.added = _count(draft) - before
        report.updated = draft.total_changes - changes - report.added
        stamps = [(code, now().isoformat()) for code in loaded]
        draft.executemany("INSERT OR REPLACE INTO vocabularies VALUES (?, 0, ?)", stamps)


def remove_vocabulary(code: str, progress: Progress) -> None:
    with _rebuilt(progress) as draft:
        draft.execute("DELETE FROM records WHERE vocabulary = ?", (code,))
        draft.execute("DELETE FROM vocabularies WHERE code = ?", (code,))


def empty_authority_file() -> None:
    with _alone():
        authority_path().unlink(missing_ok=True)


@contextmanager
def _rebuilt(progress: Progress) -> Iterator[sqlite3.Connection]:
    """A copy of the present records to change, which is then indexed and takes their place."""
    path = authority_path().with_name(".draft.part")
    with _alone():
        try:
            path.unlink(missing_ok=True)
            with closing(sqlite3.connect(path)) as draft:
                _begin(draft)
                yield draft
                build_indexes(draft, _count(draft), progress)
                draft.commit()
            _swap_in(path)
        except sqlite3.DatabaseError as error:
            raise UnavailableError(f"The authority file could not be written: {error}.") from error
        finally:
            path.unlink(missing_ok=True)


@contextmanager
def _alone() -> Iterator[None]:
    """Two loads at once would each drop the other's records. The lock ends with its process."""
    with closing(sqlite3.connect(authority_path().with_name(".lock"), timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            raise ConflictError("The authority file is being loaded. Wait for that.") from error
        yield


def _begin(draft: sqlite3.Connection) -> None:
    # A draft that fails is thrown away, so it needs no journal.
    draft.executescript(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -65536;"
        f"PRAGMA user_version = {FORMAT_VERSION}; {SCHEMA}"
    )
    with loaded_file() as present:
        if not present.vocabularies():
            return
    draft.execute("ATTACH ? AS present", (str(authority_path()),))
    draft.executescript(
        "INSERT INTO records SELECT * FROM present.records;"
        "INSERT INTO vocabularies SELECT * FROM present.vocabularies; DETACH present;"
    )


def _count(draft: sqlite3.Connection) -> int:
    return draft.execute("SELECT count(*) FROM records").fetchone()[0]


def _rows(
    records: Iterable[HeadingRecord], loaded: set[str], report: ImportReport, progress: Progress
) -> Iterator[tuple[str, str, int, str]]:
    for record in records:
        if progress.cancelled:  # RDF gives its records only after the file has been read
            raise CancelledError
        if record.uri:
            loaded.add(record.vocabulary)
            fullness = 2 if record.complete else int(not record.is_bare)
            yield record.uri, record.vocabulary, fullness, _as_json(record)
        elif len(report.skipped) < MOST_SKIPS_KEPT:
            report.skip(record.label, "It has no URI or LC control number.")
    if not loaded:
        raise InputError(
            "None of these headings has a URI or an LC control number, which the authority "
            "file needs. Import them into a collection instead."
        )


def _as_json(record: HeadingRecord) -> str:
    given = {name: value for name, value in record.values().items() if value != _UNSAID[name]}
    return json.dumps(given, ensure_ascii=False, separators=(",", ":"))


def _swap_in(draft: Path) -> None:
    with draft.open("r+b") as written:
        os.fsync(written.fileno())
    draft.replace(authority_path())
