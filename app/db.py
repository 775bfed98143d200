"""The database connection, and the base of every table."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from sqlalchemy import JSON, URL, Engine, MetaData, Text, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import DeclarativeBase, Session

from app.errors import UnavailableError
from app.faults import explaining
from app.settings import data_folder, settings
from app.wal import MENDED_IN, guard_checkpoints
from app.write_queue import PATIENCE_SECONDS, queue_writers

LARGEST_ID = 2**31 - 1
OLDEST_SQLITE = (3, 35)  # the first with RETURNING
INSERTS: dict[str, Callable[[Any], sqlite.Insert | postgresql.Insert]] = {
    "sqlite": sqlite.insert,
    "postgresql": postgresql.insert,
}

_PRAGMAS = (
    f"busy_timeout={PATIENCE_SECONDS * 1000}",
    "journal_mode=WAL",
    "synchronous=FULL",  # what is acknowledged survives a power cut
    "fullfsync=ON",  # on macOS too
    "journal_size_limit=67108864",  # the log shrinks again after a large import
    "foreign_keys=ON",
)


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


def sqlite_file() -> Path:
    return data_folder() / "aboutness.db"


def engine() -> Engine:
    url = settings().database_url
    return _postgres_engine(url) if url else _sqlite_engine(sqlite_file())


@cache
def _postgres_engine(url: str) -> Engine:
    return create_engine(
        make_url(url).set(drivername="postgresql+psycopg"),
        pool_size=10,
        max_overflow=30,
        pool_pre_ping=True,  # so that a restart of the database costs no request
        hide_parameters=True,
        connect_args={"connect_timeout": 10},
    )


def open_sqlite(file: Path) -> Engine:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise UnavailableError(
            f"Aboutness needs SQLite 3.35 or later, and this Python has {sqlite3.sqlite_version}. "
            "Use a Python that brings its own, as those from uv and conda do, or the Docker image."
        )
    url = URL.create("sqlite", database=str(file))
    # Last in, first out: each connection that is used fills a cache of its own.
    made = create_engine(
        url, pool_size=10, max_overflow=-1, pool_use_lifo=True, hide_parameters=True
    )
    event.listen(made, "connect", _prepare_sqlite)
    queue_writers(made)
    if sqlite3.sqlite_version_info < MENDED_IN:
        guard_checkpoints(made, file)
    return made


_sqlite_engine = cache(open_sqlite)


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # The driver begins a transaction at the first write, so a reader holds no snapshot that
    # could go stale, and a writer waits for its turn instead of failing.
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
    # SQLite's own lower() knows only ASCII, and searches must find "É" by "é".
    connection.create_function("lower", 1, lambda text: text and text.lower(), deterministic=True)


def new_session() -> Session:
    return Session(engine(), expire_on_commit=False)


@contextmanager
def session() -> Iterator[Session]:
    """A session that commits when its block ends well, and rolls back otherwise."""
    with explaining(), new_session() as db:
        yield db
        db.commit()


def upsert(db: Session, table: Any) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return INSERTS[db.get_bind().dialect.name](table)
