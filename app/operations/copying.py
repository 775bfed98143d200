"""Copies the whole database to a SQLite file, or from one into PostgreSQL."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import JSON, Connection, Engine, MetaData, Table, func, select
from sqlalchemy.schema import AddConstraint, DropConstraint

from app.db import engine, open_sqlite, sqlite_file
from app.errors import UnavailableError
from app.faults import DAMAGED
from app.schema import check_known, revision_of, upgrade

ROWS_AT_ONCE = 500


@contextmanager
def opened(file: Path) -> Iterator[Engine]:
    """Closing it leaves the database whole in its one file."""
    database = open_sqlite(file)
    try:
        yield database
    finally:
        database.dispose()


def tables_of(connection: Connection) -> dict[str, Table]:
    """As they are in the database, which before an upgrade is not as the models have them."""
    found = MetaData()
    # Release 1 left the tables of its queue, huey, on PostgreSQL.
    found.reflect(connection, only=lambda name, _: not name.startswith(("huey_", "alembic_")))
    for table in found.tables.values():
        for column in table.columns:
            if isinstance(column.type, JSON):
                column.type = JSON(none_as_null=bool(column.nullable))
    return dict(found.tables)


def snapshot(file: Path) -> None:
    """The database as it is at one moment. Writers are not held up."""
    if engine().dialect.name == "sqlite":
        _snapshot_of_sqlite(file)
    else:
        _snapshot_of_postgres(file)


def _snapshot_of_sqlite(file: Path) -> None:
    with (
        closing(sqlite3.connect(sqlite_file(), 30)) as live,
        closing(sqlite3.connect(file)) as copy,
    ):
        live.backup(copy)
        if copy.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise UnavailableError(DAMAGED)


def _snapshot_of_postgres(file: Path) -> None:
    at_one_moment = engine().execution_options(isolation_level="REPEATABLE READ")
    with at_one_moment.connect() as live, opened(file) as database:
        revision = revision_of(live)
        check_known(revision, "The database")
        upgrade(database, revision or "head")
        with database.begin() as copy:
            copy.exec_driver_sql("PRAGMA foreign_keys=OFF")
            _copy_rows(live, copy)


def load_into_postgres(file: Path) -> None:
    """Replaces every row, in one transaction. Both databases must be at the same revision."""
    with opened(file) as database, database.connect() as source, engine().begin() as target:
        ours = tables_of(source)
        tables = [table for name, table in tables_of(target).items() if name in ours]
        # Rows refer to each other in circles, so the references are checked once all are in.
        references = [key for table in tables for key in table.foreign_key_constraints]
        for reference in references:
            target.execute(DropConstraint(reference))
        for table in tables:
            target.execute(table.delete())
        _copy_rows(source, target)
        for reference in references:
            target.execute(AddConstraint(reference))
        for table in tables:
            _continue_numbering(target, table)


def _copy_rows(source: Connection, target: Connection) -> None:
    sources, targets = tables_of(source), tables_of(target)
    for name in sources.keys() & targets.keys():
        rows = source.execute(select(sources[name]).execution_options(yield_per=ROWS_AT_ONCE))
        for batch in rows.mappings().partitions():
            storable = [{key: _storable(value) for key, value in row.items()} for row in batch]
            target.execute(targets[name].insert(), storable)


def _storable(value: Any) -> Any:
    """SQLite keeps a NUL in text, and PostgreSQL refuses it."""
    return value.replace("\0", "") if isinstance(value, str) else value


def _continue_numbering(target: Connection, table: Table) -> None:
    if (column := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        target.execute(select(func.setval(sequence, func.coalesce(func.max(column), 0) + 1, False)))
