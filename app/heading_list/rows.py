"""The rows that depend on a heading: counting, moving, and saving them as JSON to be put back.

They are found through the metadata, so that a new table needs no code here.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy import Column, Date, DateTime, Table, UniqueConstraint, delete, func, select, update
from sqlalchemy.orm import Session

from app.batching import batches
from app.db import upsert
from app.headings.models import Heading
from app.schema import all_tables

Row = dict[str, Any]
Rows = dict[str, list[Row]]  # by the name of their table

BATCH = 500


def _references() -> Iterator[tuple[Table, Column]]:
    for table in all_tables().sorted_tables:
        for key in table.foreign_keys:
            if key.column.table is Heading.__table__ and key.ondelete == "CASCADE":
                yield table, key.parent


def dependants(db: Session, heading_ids: Sequence[int]) -> dict[str, int]:
    """The work that would go with these headings: how many rows of each table point at them.

    A table names its rows for the librarian with `info={"rows": "edits to pairs"}`, and with an
    empty name if they are no work of hers.
    """
    counts: dict[str, int] = {}
    for table, column in _references():
        if name := table.info.get("rows", table.name.replace("_", " ")):
            for ids in batches(heading_ids, BATCH):
                if rows := db.scalar(select(func.count()).where(column.in_(ids))):
                    counts[name] = counts.get(name, 0) + rows
    return counts


def take_out(db: Session, heading_ids: Sequence[int]) -> dict[int, Rows]:
    """Delete the headings, and give each one's own row with those that went with it."""
    db.flush()
    headings = all_tables().tables[Heading.__tablename__]
    saved: dict[int, Rows] = {heading_id: {} for heading_id in heading_ids}
    for ids in batches(heading_ids, BATCH):
        for table, column in [(headings, headings.c.id), *_references()]:
            for row in db.execute(select(table).where(column.in_(ids))).mappings():
                saved[row[column.name]].setdefault(table.name, []).append(_as_json(row))
        db.execute(delete(Heading).where(Heading.id.in_(ids)))
    return saved


def put_back(db: Session, saved: Sequence[Rows]) -> None:
    """A row stays away if something else that it pointed at, such as its site, has gone."""
    for table in all_tables().sorted_tables:
        rows = [_from_json(table, row) for one in saved for row in one.get(table.name, ())]
        for batch in batches(rows, BATCH):
            if present := _still_linked(db, table, batch):
                db.execute(upsert(db, table).on_conflict_do_nothing(), present)


def move(db: Session, old: int, new: int, leaving: Iterable[str]) -> Rows:
    """Point one heading's rows at another, but for the tables in `leaving` and for rows that the
    other has the like of. Gives what identifies each moved row."""
    moved: Rows = {}
    for table, column in _references():
        if table.name in leaving:
            continue
        names = [one.name for one in _identity(table) if one is not column]
        found = select(column, *table.c[*names]) if names else select(column)
        taken = {row[1:] for row in db.execute(found.where(column == new))}
        rows = [row[1:] for row in db.execute(found.where(column == old))]
        free = [dict(zip(names, row, strict=True)) for row in rows if row not in taken]
        moved[table.name] = [_as_json(row) for row in free]
    move_again(db, moved, old, new)
    return moved


def move_again(db: Session, moved: Rows, old: int, new: int) -> None:
    """Point those of the rows that `move` gave, and that are still at `old`, at `new`."""
    for table, column in _references():
        for row in moved.get(table.name, ()):
            same = [table.c[name] == _value(table.c[name], row[name]) for name in row]
            db.execute(update(table).where(column == old, *same).values({column: new}))


def _identity(table: Table) -> list[Column]:
    unique = [rule for rule in table.constraints if isinstance(rule, UniqueConstraint)]
    return list((unique[0] if unique else table.primary_key).columns)


def _as_json(row: Mapping[Any, Any]) -> Row:
    return {str(name): to_jsonable_python(value) for name, value in row.items()}


def _from_json(table: Table, row: Row) -> Row:
    # SQLite gives a deleted row's id to the next, unless the table forbids that.
    is_reused = "id" in table.c and not table.dialect_options["sqlite"]["autoincrement"]
    names = (row.keys() & table.c.keys()) - ({"id"} if is_reused else set())
    return {name: _value(table.c[name], row[name]) for name in names}


def _value(column: Column, stored: Any) -> Any:
    if stored is not None and isinstance(column.type, Date | DateTime):
        return column.type.python_type.fromisoformat(stored)
    return stored


def _still_linked(db: Session, table: Table, rows: list[Row]) -> list[Row]:
    for key in table.foreign_keys:
        name = key.parent.name
        wanted = {row.get(name) for row in rows} - {None}
        if key.column.table is table:  # it may point at a row that comes back with it
            wanted -= {row.get(key.column.name) for row in rows}
        gone = wanted - set(db.scalars(select(key.column).where(key.column.in_(wanted))))
        if key.ondelete == "SET NULL":
            rows = [row | {name: None} if row.get(name) in gone else row for row in rows]
        else:
            rows = [row for row in rows if row.get(name) not in gone]
    return rows
