"""One change to a collection's sites at a time, across threads and processes."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.errors import ConflictError
from app.settings import data_folder

A_MOMENT = 3
AS_LONG_AS_IT_TAKES = 86_400


@contextmanager
def write_lock(db: Session, collection: Collection, patience: float = A_MOMENT) -> Iterator[None]:
    """Such a change takes many short transactions, so no transaction can guard it.

    An empty SQLite file serves as a lock that works on every system and dies with its process.
    """
    db.commit()
    path = data_folder("locks") / f"sites-{collection.id}"
    with closing(sqlite3.connect(path, timeout=patience)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            raise ConflictError("Sites are being stored just now. Try again shortly.") from error
        db.expire_all()
        yield
        db.commit()
