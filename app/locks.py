"""Locks in the data folder. The system lets go of one the moment that its process dies."""

import fcntl
import shutil
import uuid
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


@contextmanager
def sign_of_life() -> Iterator[str]:
    """The name of a new lock, held for as long as this block and this process last."""
    name = uuid.uuid4().hex
    try:
        with holding(name):
            yield name
    finally:
        lock_file(name).unlink(missing_ok=True)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """On the data folder's own disk, so that files can be linked, moved and shared."""
    with sign_of_life() as name:
        folder = data_folder("scratch", name)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def signs_of_life() -> list[Path]:
    """The files of such locks, including those that dead processes have left."""
    return list(data_folder("locks").glob("[0-9a-f]" * 32))


def is_held(name: str) -> bool:
    try:
        with lock_file(name).open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False
