"""Making a backup while the application is in use, and the backups kept in the data folder."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from app.db import now
from app.errors import ConflictError, InputError, NotFoundError
from app.faults import explaining
from app.jobs.progress import Progress
from app.locks import scratch_folder
from app.operations.archive import DATABASE, KEPT, pack
from app.operations.copying import snapshot
from app.settings import data_folder

CACHES = ("corpus", "cache")  # large, and made again when missing


def back_up(target: Path, progress: Progress, *, replace: bool = False) -> None:
    if target.is_dir() or not target.parent.is_dir():
        raise InputError(f"{target}: name a file, in a folder that exists.")
    if target.exists() and not replace:
        raise ConflictError(f"{target} exists already. Choose another name, or add --replace.")
    with explaining(), _workspace(target) as folder:
        progress.update("Copying the database")
        # Stored files are replaced, never changed, so a link keeps one as it is now. Linking on
        # both sides of the snapshot catches a file whether it is added or deleted meanwhile.
        _link_files(folder)
        snapshot(folder / DATABASE)
        _link_files(folder)
        pack(folder, target, progress)


@contextmanager
def _workspace(target: Path) -> Iterator[Path]:
    """On the backup's own disk, since the data folder's may be full."""
    if target.parent.stat().st_dev == data_folder().stat().st_dev:
        with scratch_folder() as folder:
            yield folder
    else:
        with TemporaryDirectory(prefix=".aboutness-", dir=target.parent) as name:
            yield Path(name)


def kept_files(*names: str) -> Iterator[Path]:
    for name in names or KEPT:
        top = data_folder() / name
        if top.is_file():
            yield top
        for folder, below, files in os.walk(top):
            below[:] = [name for name in below if name not in CACHES]
            yield from (Path(folder, file) for file in files if not file.startswith("."))


def _link_files(folder: Path) -> None:
    for path in kept_files():
        link = folder / path.relative_to(data_folder())
        link.parent.mkdir(parents=True, exist_ok=True)
        fresh = link.with_name(".fresh")
        with suppress(FileNotFoundError):
            try:
                fresh.hardlink_to(path)
            except OSError:  # another disk, or one without links
                if link.exists() and link.stat().st_mtime_ns == path.stat().st_mtime_ns:
                    continue
                shutil.copy2(path, fresh)
            fresh.replace(link)
            fresh.unlink(missing_ok=True)  # renaming one link onto its twin does nothing


def keep_backup(occasion: str, progress: Progress | None = None) -> Path:
    target = data_folder("backups") / f"{occasion}-{now():%Y-%m-%d-%H%M%S}.zip"
    back_up(target, progress or Progress(), replace=True)
    return target


@dataclass(frozen=True)
class Backup:
    path: Path
    size: int
    made_at: datetime


def kept_backups() -> list[Backup]:
    """The newest first."""
    found = [_described(path) for path in data_folder("backups").glob("*.zip")]
    return sorted(found, key=lambda backup: backup.made_at, reverse=True)


def _described(path: Path) -> Backup:
    status = path.stat()
    made_at = datetime.fromtimestamp(status.st_mtime, UTC).replace(tzinfo=None)
    return Backup(path, status.st_size, made_at)


def find_backup(name: str) -> Path:
    for backup in kept_backups():
        if backup.path.name == name:
            return backup.path
    raise NotFoundError(f"There is no backup called “{name}”.")
