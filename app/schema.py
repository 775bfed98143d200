"""Brings the database level with this release."""

from importlib import import_module
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData

from app.db import Base
from app.settings import bundled


def all_tables() -> MetaData:
    """Every table: each package declares its own, in its `models` module."""
    for module in sorted(Path(__file__).parent.glob("*/models.py")):
        import_module(f"app.{module.parent.name}.models")
    return Base.metadata


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(bundled("migrations")).replace("%", "%%"))
    return config


def migrate() -> None:
    command.upgrade(alembic_config(), "head")
