"""Brings the database level with this release."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, Engine, MetaData, inspect, text

from app.db import Base, engine
from app.errors import UnavailableError
from app.faults import explaining
from app.locks import holding
from app.settings import bundled

if TYPE_CHECKING:
    from alembic.config import Config


def all_tables() -> MetaData:
    """Every table: each package declares its own, in its `models` module."""
    for module in sorted(Path(__file__).parent.glob("*/models.py")):
        import_module(f"app.{module.parent.name}.models")
    return Base.metadata


def revisions() -> list[str]:
    """Oldest first. Read from the files' names, since loading Alembic slows every command."""
    files = (bundled("migrations") / "versions").glob("[0-9]*.py")
    return sorted(file.name.partition("_")[0] for file in files)


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(text("SELECT version_num FROM alembic_version"))


def check_known(revision: str | None, what: str) -> None:
    if revision is not None and revision not in revisions():
        raise UnavailableError(
            f"{what} was written by a newer release of Aboutness, and has been left as it is. "
            "Upgrade Aboutness to open it."
        )


def alembic_config() -> Config:
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(bundled("migrations")).replace("%", "%%"))
    return config


def upgrade(database: Engine, revision: str = "head") -> None:
    from alembic import command

    config = alembic_config()
    config.attributes["engine"] = database
    command.upgrade(config, revision)


def migrate(before_upgrade: Callable[[], None] = lambda: None) -> bool:
    """Makes or upgrades the tables, and says if it had to. Processes that start together queue."""
    with explaining(), holding("migration"):
        with engine().connect() as connection:
            revision = revision_of(connection)
        check_known(revision, "The database")
        if revision == revisions()[-1]:
            return False
        if revision is not None:
            before_upgrade()
        _make_the_queue()
        upgrade(engine())
    return True


def _make_the_queue() -> None:
    """A worker could, but on PostgreSQL it would first wait for every open transaction to end."""
    if engine().dialect.name == "postgresql":
        from dbos import DBOS

        DBOS.migrate(engine().url.render_as_string(hide_password=False))
