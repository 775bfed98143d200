"""Stands in for a later release: the same migrations, and one more that rebuilds two tables."""

import os
import shutil
import sys
from pathlib import Path

from app import schema
from app.db import engine
from app.operations.upgrading import bring_up_to_date
from app.settings import bundled

MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9999", "{head}"


def upgrade():
    for name in ("collections", "sites"):
        with op.batch_alter_table(name, recreate="{recreate}") as table:
            table.add_column(sa.Column("later", sa.Text))
    {last_step}
"""


def write_release(folder, last_step=""):
    recreate = "always" if engine().dialect.name == "sqlite" else "auto"
    text = MIGRATION.format(head=schema.revisions()[-1], recreate=recreate, last_step=last_step)
    shutil.copytree(bundled("migrations"), folder / "migrations")
    (folder / "migrations" / "versions" / "9999_later.py").write_text(text)
    return folder


def upgrade_command(release):
    """It prints a line once it has loaded, and then backs up and migrates."""
    return [sys.executable, "-m", __name__, str(release)]


if __name__ == "__main__":
    import alembic.command  # noqa: F401

    import app.operations.backing_up  # noqa: F401

    schema.bundled = Path(sys.argv[1]).joinpath
    print("loaded", flush=True)
    bring_up_to_date()
    os._exit(0)  # so that a kill meant for the migration does not fall in Python's shutdown
