"""What an administrator wants to know: who is working, and what fills the disk."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.collections.store import all_collections
from app.db import sqlite_file
from app.settings import data_folder, settings

LOW_ON_SPACE = 10**9
_OTHER_FOLDERS = {
    "Authority file": "authority",
    "Backups": "backups",
    "Uploads waiting to be imported": "uploads",
    "Cached look-ups": "cache",
}


@dataclass(frozen=True)
class DiskUse:
    parts: list[tuple[str, int]]  # what, and its bytes; the largest first
    free: int

    @property
    def total(self) -> int:
        return sum(size for _, size in self.parts)

    @property
    def is_low(self) -> bool:
        return self.free < LOW_ON_SPACE


def disk_use(db: Session) -> DiskUse:
    parts = [_database(db)]
    parts += [(f"Files of {each.name}", _size(each.folder())) for each in all_collections(db)]
    parts += [(label, _size(data_folder() / name)) for label, name in _OTHER_FOLDERS.items()]
    used = sorted((part for part in parts if part[1]), key=lambda part: -part[1])
    return DiskUse(used, shutil.disk_usage(data_folder()).free)


def _database(db: Session) -> tuple[str, int]:
    if settings().database_url:
        size = db.scalar(select(func.pg_database_size(func.current_database())))
        return "Database (PostgreSQL)", size or 0
    files = data_folder().glob(f"{sqlite_file().name}*")
    return "Database (SQLite)", sum(file.stat().st_size for file in files)


def _size(top: Path) -> int:
    size = 0
    for folder, _, files in os.walk(top):
        for file in files:
            with suppress(FileNotFoundError):
                size += Path(folder, file).stat().st_size
    return size
