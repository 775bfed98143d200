"""What a collection's public site shows, and the sites that are kept off it."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "publications",
        _owner("collection_id", "collections.id"),
        sa.Column("choices", sa.JSON, nullable=False),
    )
    op.create_table("withheld_sites", _owner("site_id", "sites.id"))


def _owner(name: str, target: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, sa.ForeignKey(target, ondelete="CASCADE"), primary_key=True)
