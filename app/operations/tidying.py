"""Removes what crashes and cancellations leave behind in the data folder."""

import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.accounts.credentials import forget_expired
from app.jobs.models import ACTIVE, Job
from app.locks import is_held, signs_of_life
from app.reserve import keep_reserve
from app.settings import data_folder

# Anything younger may belong to a request or a job that is still writing it.
SECONDS_UNTOUCHED = 3600


def tidy(db: Session) -> None:
    for path in list(_leftovers(db)):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - SECONDS_UNTOUCHED:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
    keep_reserve()
    forget_expired(db)


def _leftovers(db: Session) -> Iterator[Path]:
    active = db.scalars(select(Job.arguments).where(Job.state.in_(ACTIVE)))
    needed = {arguments.get("upload") for arguments in active}
    yield from (path for path in data_folder("uploads").iterdir() if path.name not in needed)
    for folder in ("collections", "backups"):
        yield from data_folder(folder).rglob(".*.part")
    # A scratch folder is named after the lock of whoever is using it.
    for path in (*data_folder("scratch").iterdir(), *signs_of_life()):
        if not is_held(path.name):
            yield path
