"""The options that many commands share, and opening the collection that they name."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

    from app.collections.models import Collection

DEFAULT_COLLECTION = "default"
COMMAND_AUTHOR = "command line"

CollectionName = Annotated[
    str | None,
    typer.Option("--collection", metavar="NAME", help="The collection; `default` if not given."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="Of files that are not Unicode: windows-1250.")
]
RunName = Annotated[str, typer.Argument(metavar="RUN", help="A run's number, or `latest`.")]

# `--collection` may also stand before the command.
chosen: ContextVar[str] = ContextVar("collection", default=DEFAULT_COLLECTION)


@contextmanager
def database() -> Iterator[Session]:
    from app.db import session
    from app.jobs.recovery import recover
    from app.operations.upgrading import bring_up_to_date

    bring_up_to_date()
    with session() as db:
        recover(db)
        yield db


@contextmanager
def opened(name: str | None, *, create: bool = False) -> Iterator[tuple[Session, Collection]]:
    """Imports `create` the collection that they name; elsewhere a mistyped name is an error."""
    from app.collections.store import ensure_collection, find_collection

    name = name or chosen.get()
    with database() as db:
        find = ensure_collection if create or name == DEFAULT_COLLECTION else find_collection
        collection = find(db, name)
        db.commit()
        yield db, collection


@contextmanager
def reading_as(encoding: str | None) -> Iterator[None]:
    """For a command that reads files and has no report in which to say what it assumed."""
    from app.files.encodings import checked_encoding, decoding_as

    with decoding_as(checked_encoding(encoding) if encoding else "") as decodings:
        yield
    for note in decodings.notes():
        typer.echo(note, err=True)
