"""Subject strings, and a desk for a team."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

# A step belongs to the account that had its author's name at the time. A change of order was
# stored as copies of the decisions, so only rows that are each the first of their kind are a batch.
STEPS_SO_FAR = """
INSERT INTO decision_steps (key, kind, title, author, author_id, made_at, collection_id)
SELECT step, kind,
    CASE kind WHEN 'bulk' THEN 'Accept in bulk' WHEN 'import' THEN 'Import subjects' ELSE '' END,
    author,
    (SELECT min(id) FROM users WHERE name = author AND created_at <= made_at),
    made_at, collection_id
FROM (
    SELECT step, author, collection_id, min(id) AS first_id, min(decided_at) AS made_at,
        CASE
            WHEN count(DISTINCT site_id) = 1 AND count(*) > 1 AND min(is_repeat) = 1 THEN 'decision'
            WHEN min(origin) = 'bulk' AND max(origin) = 'bulk' THEN 'bulk'
            WHEN min(origin) = 'imported' AND max(origin) = 'imported' THEN 'import'
            ELSE 'decision'
        END AS kind
    FROM (
        SELECT decisions.*,
            CASE WHEN id > min(id) OVER (PARTITION BY site_id, heading_id) THEN 1 ELSE 0 END
                AS is_repeat
        FROM decisions
    ) AS marked
    GROUP BY step, author, collection_id
) AS steps
ORDER BY first_id
"""


def upgrade() -> None:
    op.drop_index("ix_decisions_collection_id_author_id", "decisions")
    subdivisions = sa.Column("subdivisions", sa.JSON(), nullable=False, server_default="[]")
    op.add_column("decisions", subdivisions)
    op.add_column("decisions", sa.Column("overrules", sa.Integer(), nullable=True))

    op.create_table(
        "decision_steps",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("author_id", sa.Integer(), nullable=True),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        _reference("site_id", "sites", nullable=True),
        sa.Column("orders", sa.JSON(), nullable=True),
        _reference("collection_id", "collections"),
        sa.UniqueConstraint("key"),
    )
    _index("decision_steps", "collection_id")
    _index("decision_steps", "collection_id", "author", "id")
    _index("decision_steps", "site_id")
    op.execute(STEPS_SO_FAR)

    op.create_table(
        "amended_sites",
        _reference("site_id", "sites"),
        sa.Column("amended_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("site_id"),
    )
    op.create_table(
        "held_sites",
        _reference("site_id", "sites"),
        _reference("user_id", "users"),
        sa.Column("until", sa.DateTime(), nullable=False),
        _reference("collection_id", "collections"),
        sa.PrimaryKeyConstraint("site_id"),
    )
    _index("held_sites", "collection_id")
    _index("held_sites", "user_id")


def _reference(name: str, table: str, nullable: bool = False) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer(), key, nullable=nullable)


def _index(table: str, *columns: str) -> None:
    op.create_index(f"ix_{table}_{'_'.join(columns)}", table, list(columns))
