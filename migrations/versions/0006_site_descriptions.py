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
    op.add_column("sites", sa.Column("added_at", sa.DateTime(), nullable=True))
    op.execute(
        "UPDATE sites SET added_at ="
        " (SELECT created_at FROM collections WHERE collections.id = sites.collection_id)"
    )
    op.create_table(
        "metadata_edits",
        sa.Column("site_id", sa.Integer(), nullable=False),
        sa.Column("element", sa.Text(), nullable=False),
        sa.Column("texts", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("edited_at", sa.DateTime(), nullable=False),
        _belongs("metadata_edits", "site"),
        sa.PrimaryKeyConstraint("site_id", "element", name=op.f("pk_metadata_edits")),
    )
    op.create_table(
        "metadata_defaults",
        sa.Column("collection_id", sa.Integer(), nullable=False),
        sa.Column("element", sa.Text(), nullable=False),
        sa.Column("texts", sa.JSON(), nullable=False),
        _belongs("metadata_defaults", "collection"),
        sa.PrimaryKeyConstraint("collection_id", "element", name=op.f("pk_metadata_defaults")),
    )
    op.create_table(
        "removed_fields",
        sa.Column("site_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        _belongs("removed_fields", "site"),
        sa.PrimaryKeyConstraint("site_id", "key", name=op.f("pk_removed_fields")),
    )


def _belongs(table: str, owner: str) -> sa.ForeignKeyConstraint:
    name = op.f(f"fk_{table}_{owner}_id")
    return sa.ForeignKeyConstraint([f"{owner}_id"], [f"{owner}s.id"], name=name, ondelete="CASCADE")
