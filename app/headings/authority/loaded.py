"""Reading the loaded vocabularies, which have an SQLite file of their own in the data folder.

It is never changed in place: a load builds a new one and swaps it in. So readers need no locks,
and half a million records never pass through the main database.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from app.errors import UnavailableError
from app.headings.authority.lcsh import Term
from app.headings.identifiers import vocabulary_name
from app.headings.labels import word_openings
from app.headings.record import HeadingRecord
from app.settings import data_folder

FORMAT_VERSION = 1
SCHEMA = """
CREATE TABLE records (id INTEGER PRIMARY KEY, uri UNIQUE, vocabulary, complete, data);
CREATE TABLE vocabularies (code PRIMARY KEY, records, loaded_at);
-- Without the types, a join to `records.id` cannot use the key and reads the whole table.
CREATE TABLE hierarchy (
    broader INTEGER, narrower INTEGER, PRIMARY KEY (broader, narrower)
) WITHOUT ROWID;
-- The search keys of labels and variants, numbered with the likeliest first. A search can then
-- stop at its first few hits, and never ranks the thousands that a common word has.
CREATE TABLE terms (id INTEGER PRIMARY KEY, key, record);
CREATE VIRTUAL TABLE words USING fts5(
    key, content=terms, content_rowid=id, tokenize="ascii tokenchars '+#'",
    prefix='1 2 3', detail=none, columnsize=0
);
"""
_BELOW = "SELECT narrower FROM hierarchy JOIN records ON id = broader WHERE uri = ?"


def authority_path() -> Path:
    return data_folder("authority") / "authority.sqlite"


@dataclass(frozen=True)
class LoadedVocabulary:
    code: str
    records: int
    loaded_at: datetime

    @property
    def name(self) -> str:
        return vocabulary_name(self.code)


@contextmanager
def loaded_file() -> Iterator["LoadedFile"]:
    """The file as it is now, or an empty one if none has been loaded."""
    path = authority_path()
    address = f"{path.resolve().as_uri()}?immutable=1" if path.exists() else ":memory:"
    try:
        with closing(sqlite3.connect(address, uri=True)) as database:
            if address == ":memory:":
                database.executescript(SCHEMA)
            elif database.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
                raise UnavailableError("The authority file is from a newer release of Aboutness.")
            yield LoadedFile(database)
    except sqlite3.DatabaseError as error:
        raise UnavailableError(
            "The authority file is damaged. An administrator can empty it and load it again."
        ) from error


class LoadedFile:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def vocabularies(self) -> list[LoadedVocabulary]:
        rows = self._database.execute("SELECT * FROM vocabularies ORDER BY records DESC")
        return [LoadedVocabulary(code, size, datetime.fromisoformat(at)) for code, size, at in rows]

    def usable_labels(self, vocabulary: str) -> tuple[list[str], list[str]]:
        """Those of all its headings, and their URIs."""
        rows = self._database.execute(
            "SELECT json_extract(data, '$.label'), uri FROM records WHERE vocabulary = ? "
            "AND NOT ifnull(json_extract(data, '$.deprecated'), 0) "
            "AND NOT ifnull(json_extract(data, '$.subdivision'), 0) ORDER BY id",
            (vocabulary,),
        ).fetchall()
        return [label for label, _ in rows], [uri for _, uri in rows]

    def with_uri(self, uri: str) -> HeadingRecord | None:
        row = self._database.execute("SELECT data FROM records WHERE uri = ?", (uri,)).fetchone()
        return row and record_from_json(row[0])

    def with_key(self, key: str) -> list[HeadingRecord]:
        terms = self._terms("SELECT id FROM terms WHERE key = ? ORDER BY id LIMIT 20", key)
        return [record for _, record in terms]

    def starting_with(self, key: str, limit: int) -> list[Term]:
        query = "SELECT id FROM terms WHERE key BETWEEN ? AND ? ORDER BY +id LIMIT ?"
        return self._terms(query, key, key + "\U0010ffff", limit)

    def containing(self, openings: Iterable[str], limit: int) -> list[Term]:
        """The likeliest terms that have a word starting with each of `openings`."""
        wanted = " ".join(f'"{opening}"*' for opening in openings)
        query = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid LIMIT ?"
        return self._terms(query, wanted, limit) if wanted else []

    def opening_like(self, key: str) -> list[Term]:
        openings = word_openings(key)
        # One word's first three letters are shared by thousands of terms.
        near = self.containing(openings if len(openings) > 1 else [key[: max(4, len(key) - 3)]], 20)
        return [term for term in near if word_openings(term[0]) == openings]

    def narrower_than(self, record: HeadingRecord) -> list[HeadingRecord]:
        """The usable records that it names as narrower, and those that name it as broader."""
        rows = self._database.execute(
            f"SELECT data FROM records WHERE id IN ({_BELOW})", (record.uri,)
        )
        return sorted((record_from_json(data) for (data,) in rows), key=lambda one: one.label)

    def count_narrower(self, uri: str | None) -> int:
        return self._database.execute(f"SELECT count(*) FROM ({_BELOW})", (uri,)).fetchone()[0]

    def _terms(self, ids: str, *values: str | int) -> list[Term]:
        rows = self._database.execute(
            "SELECT key, data FROM terms JOIN records ON records.id = record "
            f"WHERE terms.id IN ({ids}) ORDER BY terms.id",
            values,
        )
        return [(key, record_from_json(data)) for key, data in rows]


def record_from_json(data: str) -> HeadingRecord:
    return HeadingRecord(**json.loads(data))
