"""Tasks of studies, and a draft apart from an answer."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("studies", sa.Column("task", sa.Text, nullable=False, server_default="coverage"))
    op.add_column("studies", sa.Column("sources", sa.JSON, nullable=False, server_default="[]"))
    with op.batch_alter_table("study_conditions") as table:
        table.alter_column("run_id", nullable=True)
    _gather_content()
    _set_drafts_apart()


def _gather_content() -> None:
    op.add_column("study_items", sa.Column("content", sa.JSON))
    figures = (sa.column(name, sa.JSON) for name in ("assigned", "shares", "content"))
    items = sa.table("study_items", sa.column("id"), *figures)
    for row in op.get_bind().execute(sa.select(items)).all():
        content = {"assigned": row.assigned, "shares": row.shares}
        op.get_bind().execute(items.update().where(items.c.id == row.id).values(content=content))
    with op.batch_alter_table("study_items") as table:
        table.alter_column("content", nullable=False)
        table.alter_column("site_id", nullable=True)
        table.drop_column("assigned")
        table.drop_column("shares")


def _set_drafts_apart() -> None:
    op.add_column("study_answers", sa.Column("draft", sa.JSON))
    op.add_column("study_answers", sa.Column("writer", sa.Text, nullable=False, server_default=""))
    op.add_column(
        "study_answers", sa.Column("serial", sa.Integer, nullable=False, server_default="0")
    )
    op.execute("UPDATE study_answers SET draft = picks, picks = NULL WHERE NOT complete")
