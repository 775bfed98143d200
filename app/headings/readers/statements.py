"""A parsed RDF file, held in a temporary database: its statements come in any order and number."""

import sqlite3
from collections.abc import Iterable, Iterator

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from app.headings.readers.graph import MENTION, PROPERTIES, Node, Text, is_blank

# A statement with this predicate stands between records, whose blank nodes may share names.
NEXT_RECORD = "urn:aboutness:next-record"

_MENTIONS = "WHERE property IN ('variant', 'source') AND language IS NULL AND value GLOB '_:*'"
_LABELS = "property IN ('label', 'form')"
_Row = tuple[str, str, str, str | None]


class Statements:
    def __init__(self, quads: Iterable[Quad]) -> None:
        # With no name, SQLite keeps what fits in its cache and spills the rest to a temporary file.
        self._database = database = sqlite3.connect("")
        database.execute("CREATE TABLE statement (subject, property, value, language)")
        database.executemany("INSERT INTO statement VALUES (?, ?, ?, ?)", _rows(quads))
        database.execute("CREATE INDEX by_subject ON statement (subject)")
        database.execute(f"CREATE INDEX labels ON statement (subject) WHERE {_LABELS}")
        self._names_repeat = self._any(
            f"{_MENTIONS} GROUP BY value HAVING count(DISTINCT subject) > 1"
        )
        self._describes_first = self._any(
            f"JOIN (SELECT rowid AS mention, value AS name FROM statement {_MENTIONS} LIMIT 1) "
            "ON subject = name AND statement.rowid < mention"
        )

    def close(self) -> None:
        self._database.close()

    def subjects(self) -> Iterator[str]:
        """The named nodes, less those that one of LC's records only mentions."""
        from_lc = self._any("WHERE property = 'history' AND subject GLOB '*//id.loc.gov/*'")
        ignored = sorted(MENTION) if from_lc else []
        rows = self._database.execute(
            f"SELECT subject FROM statement WHERE property NOT IN ({','.join('?' * len(ignored))}) "
            "AND subject NOT GLOB '_:*' GROUP BY subject ORDER BY min(rowid)",
            ignored,
        )
        return (subject for (subject,) in rows)

    def node(self, name: str) -> Node:
        name, _, position = name.partition(" ") if is_blank(name) else (name, "", "")
        if position:
            return self._node(self._nearest_run(name, int(position)))
        return self._node(self._select(name, "ORDER BY rowid"))

    def labels(self, name: str) -> Node:
        return (
            self.node(name) if is_blank(name) else self._node(self._select(name, f"AND {_LABELS}"))
        )

    def _node(self, rows: Iterable[tuple]) -> Node:
        node: Node = {}
        for position, key, value, language in rows:
            if language is not None:
                value = Text(value, language)
            elif self._names_repeat and is_blank(value):
                value = f"{value} {position}"
            node.setdefault(key, []).append(value)
        return node

    def _nearest_run(self, name: str, mention: int) -> list[tuple]:
        """Records were joined with nothing between them, and reuse blank nodes' names.

        A mention then means the nearest statements about that name, on the side that the file uses.
        """
        side = (
            "rowid < ? ORDER BY rowid DESC" if self._describes_first else "rowid > ? ORDER BY rowid"
        )
        rows = self._select(name, f"AND {side} LIMIT 9", mention).fetchall()
        return [row for step, row in enumerate(rows) if abs(row[0] - rows[0][0]) == step]

    def _select(self, subject: str, rest: str, *values: int) -> sqlite3.Cursor:
        query = f"SELECT rowid, property, value, language FROM statement WHERE subject = ? {rest}"
        return self._database.execute(query, (subject, *values))

    def _any(self, condition: str) -> bool:
        return bool(self._database.execute(f"SELECT 1 FROM statement {condition}").fetchone())


def _rows(quads: Iterable[Quad]) -> Iterator[_Row]:
    record = 0

    def name(node: NamedNode | BlankNode) -> str:
        return f"_:{record}.{node.value}" if isinstance(node, BlankNode) else node.value

    for quad in quads:
        predicate = quad.predicate.value
        if predicate == NEXT_RECORD:
            record += 1
        elif key := PROPERTIES.get(predicate):
            subject, value = quad.subject, quad.object
            if not isinstance(subject, NamedNode | BlankNode):
                continue
            if isinstance(value, Literal):
                yield name(subject), key, value.value, value.language or ""
            elif isinstance(value, NamedNode | BlankNode) and not _is_clutter(key, value.value):
                yield name(subject), key, name(value), None


def _is_clutter(key: str, value: str) -> bool:
    return key == "type" and value.endswith(("Element", "RecordInfo", "ChangeSet"))
