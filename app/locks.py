"""Locks in the data folder. The system lets go of one the moment that its process dies."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from app.settings import data_folder


def lock_file(name: str) -> Path:
    return data_folder("locks") / name


@contextmanager
def holding(name: str) -> Iterator[None]:
    """Waits for whoever holds it now."""
    with lock_file(name).open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def is_held(name: str) -> bool:
    try:
        with lock_file(name).open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False
