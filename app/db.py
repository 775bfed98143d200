"""The database connection, and the base of every table."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from typing import Any, ClassVar

from sqlalchemy import JSON, Engine, MetaData, Text, create_engine, event
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import DeclarativeBase, Session

from app.settings import data_folder, settings

LARGEST_ID = 2**31 - 1


class Base(DeclarativeBase):
    # SQLite can only alter a constraint that has a name.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar = {str: Text, list[str]: JSON, dict[str, Any]: JSON}


def now() -> datetime:
    """UTC without a zone, which both databases give back as it was stored."""
    return datetime.now(UTC).replace(tzinfo=None)


def engine() -> Engine:
    return _engine(settings().database_url or f"sqlite:///{data_folder() / 'aboutness.db'}")


@cache
def _engine(url: str) -> Engine:
    made = create_engine(url, pool_size=10, max_overflow=70)
    if made.dialect.name == "sqlite":
        event.listen(made, "connect", _prepare_sqlite)
    return made


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # The driver begins a transaction at the first write, so a reader holds no snapshot that
    # could go stale, and a writer waits for its turn instead of failing.
    for pragma in ("busy_timeout=30000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
    # SQLite's own lower() knows only ASCII, and searches must find "É" by "é".
    connection.create_function("lower", 1, lambda text: text and text.lower(), deterministic=True)


@contextmanager
def session() -> Iterator[Session]:
    """A session that commits when its block ends well, and rolls back otherwise."""
    with Session(engine(), expire_on_commit=False) as db:
        yield db
        db.commit()


def upsert(db: Session, table: Any) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    dialect = sqlite if db.get_bind().dialect.name == "sqlite" else postgresql
    return dialect.insert(table)
