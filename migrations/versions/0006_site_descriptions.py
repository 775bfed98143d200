"""Descriptive metadata of sites."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("pages", sa.Column("stated", sa.Text(), nullable=False, server_default="{}"))
    op.create_table(
        "seed_rows",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("site_id", sa.Integer(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("cells", sa.JSON(), nullable=False),
        _belongs("seed_rows", "site"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_seed_rows")),
        sa.UniqueConstraint("site_id", "url", name=op.f("uq_seed_rows_site_id_url")),
    )


def _belongs(table: str, owner: str) -> sa.ForeignKeyConstraint:
    name = op.f(f"fk_{table}_{owner}_id")
    return sa.ForeignKeyConstraint([f"{owner}_id"], [f"{owner}s.id"], name=name, ondelete="CASCADE")
