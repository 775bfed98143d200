"""Filling a draft authority file's search terms and hierarchy from its records."""

import json
import sqlite3
from collections.abc import Iterator
from typing import Any

from app.headings.labels import search_key
from app.jobs.progress import Progress

# What it costs a term, in letters of length, to be a variant or of a record that is seldom wanted.
VARIANT_HANDICAP = 6
UNUSABLE_HANDICAP = 1_000

_SCRATCH = """
CREATE TEMP TABLE unranked (rank, key, record);
-- A record's neighbours are named by URI or by label, so each usable record has both names.
CREATE TEMP TABLE names (name, vocabulary, record);
CREATE TEMP TABLE links (record, relation, name);
"""
_FINISH = (
    "INSERT INTO terms (key, record) SELECT key, record FROM unranked ORDER BY rank, key",
    "CREATE INDEX by_key ON terms (key)",
    "INSERT INTO words (words) VALUES ('rebuild')",
    "INSERT INTO words (words) VALUES ('optimize')",
    "CREATE INDEX temp.by_name ON names (name, vocabulary)",
    """INSERT OR IGNORE INTO hierarchy
       SELECT iif(relation = 'broader', names.record, id),
              iif(relation = 'broader', id, names.record)
       FROM links CROSS JOIN records ON id = links.record
       CROSS JOIN names ON names.name = links.name AND names.vocabulary = records.vocabulary
       WHERE names.record != id""",
    "UPDATE vocabularies SET records = (SELECT count(*) FROM records WHERE vocabulary = code)",
)


def build_indexes(draft: sqlite3.Connection, total: int, progress: Progress) -> None:
    draft.executescript(_SCRATCH)
    rows = draft.execute("SELECT id, vocabulary, data FROM records")
    for done, (number, vocabulary, data) in enumerate(rows):
        progress.update("Indexing", done, total)
        record = json.loads(data)
        is_usable = not (record.get("deprecated") or record.get("subdivision"))
        draft.executemany(
            "INSERT INTO unranked VALUES (?, ?, ?)", _terms(number, record, is_usable)
        )
        if is_usable:
            names = [(record[name], vocabulary, number) for name in ("uri", "label")]
            draft.executemany("INSERT INTO names VALUES (?, ?, ?)", names)
            draft.executemany("INSERT INTO links VALUES (?, ?, ?)", _links(number, record))
    for statement in _FINISH:
        progress.update("Finishing the index")
        draft.execute(statement)


def _terms(number: int, record: dict[str, Any], is_usable: bool) -> list[tuple[int, str, int]]:
    handicap = 0 if is_usable else UNUSABLE_HANDICAP
    costs = {search_key(variant): VARIANT_HANDICAP for variant in record.get("variants", ())}
    costs[search_key(record["label"])] = 0
    return [(len(key) + cost + handicap, key, number) for key, cost in costs.items()]


def _links(number: int, record: dict[str, Any]) -> Iterator[tuple[int, str, str]]:
    for relation in ("broader", "narrower"):
        uris = (uri for name, uri in record.get("unnamed", ()) if name == relation)
        yield from ((number, relation, name) for name in (*record.get(relation, ()), *uris))
