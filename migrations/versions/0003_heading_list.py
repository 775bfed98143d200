"""Merged, settled and dismissed headings."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("headings", sa.Column("sourced", sa.JSON(none_as_null=True)))
    op.add_column("headings", sa.Column("aliases", sa.JSON(), nullable=False, server_default="[]"))
    for flag in ("uri_assumed", "kept_local"):
        column = sa.Column(flag, sa.Boolean(), nullable=False, server_default=sa.false())
        op.add_column("headings", column)
    with op.batch_alter_table("change_steps") as steps:
        steps.drop_constraint(op.f("fk_change_steps_heading_id"), type_="foreignkey")
    _create_in_collection(
        "merged_headings",
        sa.Column("former_id", sa.Integer(), primary_key=True, autoincrement=False),
        _reference("heading_id", "headings.id"),
    )
    _create_in_collection(
        "dismissed_headings",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("uri", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.UniqueConstraint("collection_id", "uri"),
    )


def _create_in_collection(name: str, *parts: sa.schema.SchemaItem) -> None:
    op.create_table(name, *parts, _reference("collection_id", "collections.id"))


def _reference(name: str, target: str) -> sa.Column:
    key = sa.ForeignKey(target, ondelete="CASCADE")
    return sa.Column(name, sa.Integer(), key, nullable=False, index=True)
