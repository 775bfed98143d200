"""Bringing a backup back. It is checked whole before anything is touched, and nothing is erased."""

import tempfile
from pathlib import Path

from sqlalchemy import delete, select, update

from app.db import engine, now
from app.errors import ConflictError, InputError, UnavailableError
from app.faults import explaining
from app.jobs.models import ACTIVE, Job, Worker
from app.locks import holding, is_held, scratch_folder, signs_of_life
from app.operations.archive import DATABASE, KEPT, unpack
from app.operations.backing_up import kept_files
from app.operations.copying import load_into_postgres, opened, snapshot, tables_of
from app.schema import check_known, revision_of, upgrade
from app.settings import data_folder, settings

UNDER_WAY = "This was under way when the backup was made."
# Merely starting Aboutness can fill these.
_BOOKKEEPING = {"credentials", "password_attempts", "workers"}


def restore(source: Path, *, replace: bool = False) -> Path | None:
    """Gives the folder to which the installation's earlier data was moved, if it had any."""
    if not source.is_file():
        raise InputError(f"{source}: there is no such file.")
    with explaining(), holding("migration"):
        if any(is_held(lock.name) for lock in signs_of_life()):
            raise ConflictError("Aboutness is running. Stop its server and workers first.")
        has_data = _has_data()
        if has_data and not replace:
            raise ConflictError(
                f"The installation in {data_folder()} is not empty. "
                "Add --replace to move its data aside and restore all the same."
            )
        with scratch_folder() as folder:
            unpack(source, folder)
            _prepare(folder / DATABASE, str(source))
            earlier = _new_folder_for_earlier_data() if has_data else tempfile.mkdtemp(dir=folder)
            (_into_postgres if settings().database_url else _into_sqlite)(folder, Path(earlier))
    return Path(earlier) if has_data else None


def _has_data() -> bool:
    if any(kept_files("collections", "authority")):
        return True
    try:
        with explaining(), engine().connect() as connection:
            for name, table in tables_of(connection).items():
                rows = select(1).select_from(table).limit(1)
                rows = rows.where(table.c.slug != "default") if name == "collections" else rows
                if name not in _BOOKKEEPING and connection.scalar(rows):
                    return True
    except UnavailableError:
        if settings().database_url:
            raise
        return True  # a damaged database may yet be rescued
    return False


def _prepare(file: Path, what: str) -> None:
    with opened(file) as database:
        with database.connect() as connection:
            check_known(revision_of(connection), what)
        upgrade(database)
        with database.begin() as connection:
            connection.execute(delete(Worker))
            # The job that made this backup is in it, and did not fail.
            making = delete(Job).filter_by(kind="backup", collection_id=None)
            connection.execute(making.where(Job.state.in_(ACTIVE)))
            active = update(Job).where(Job.state.in_(ACTIVE))
            connection.execute(active.values(state="failed", error=UNDER_WAY, ended_at=now()))


def _new_folder_for_earlier_data() -> Path:
    prefix = f"replaced-{now():%Y-%m-%d}-"
    return Path(tempfile.mkdtemp(prefix=prefix, dir=data_folder("backups")))


def _into_sqlite(restored: Path, earlier: Path) -> None:
    """The database goes out first and comes in last, so no crash leaves it without its files."""
    engine().dispose()
    _move(data_folder(), earlier, DATABASE, f"{DATABASE}-wal", f"{DATABASE}-shm", *KEPT)
    _move(restored, data_folder(), *KEPT, DATABASE)


def _into_postgres(restored: Path, earlier: Path) -> None:
    snapshot(earlier / DATABASE)
    upgrade(engine())
    _move(data_folder(), earlier, *KEPT)
    _move(restored, data_folder(), *KEPT)
    try:
        load_into_postgres(restored / DATABASE)
    except BaseException:
        _move(data_folder(), restored, *KEPT)
        _move(earlier, data_folder(), *KEPT)
        raise


def _move(source: Path, target: Path, *names: str) -> None:
    for name in names:
        if (source / name).exists():
            (source / name).rename(target / name)
