"""Runs that stop by themselves when their topics have settled."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0010"


def upgrade() -> None:
    column = sa.Column("until_settled", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("runs", column)
