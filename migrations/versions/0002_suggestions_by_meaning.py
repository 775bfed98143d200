"""Suggestions by meaning."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "suggestion_settings",
        sa.Column("collection_id", sa.Integer(), nullable=False),
        sa.Column("vocabulary", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection_id"],
            ["collections.id"],
            name=op.f("fk_suggestion_settings_collection_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("collection_id", name=op.f("pk_suggestion_settings")),
    )
    # SQLite makes the table anew, and would forget the ids of headings that have been removed.
    reached = None
    if op.get_bind().dialect.name == "sqlite":
        counter = sa.text("SELECT seq FROM sqlite_sequence WHERE name = 'headings'")
        reached = op.get_bind().scalar(counter)
    with op.batch_alter_table("headings", table_kwargs={"sqlite_autoincrement": True}) as headings:
        headings.alter_column("collection_id", existing_type=sa.Integer(), nullable=True)
    if reached:
        op.execute("DELETE FROM sqlite_sequence WHERE name = 'headings'")
        op.execute(f"INSERT INTO sqlite_sequence VALUES ('headings', {reached})")
