"""An address keeps each of its texts, and each text its dates."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_LEAST_WORDS = 30


def upgrade() -> None:
    _move_captures()
    _add_language_collections()
    op.add_column("sites", sa.Column("years", sa.JSON(), nullable=False, server_default="[]"))
    for name in ("first_capture", "last_capture", "lapsed"):
        op.add_column("sites", _text(name))
    days = sa.Column("capture_days", sa.Integer(), nullable=False, server_default="0")
    op.add_column("sites", days)
    dated = "FROM pages WHERE site_id = sites.id AND captured <> ''"
    op.execute(
        f"UPDATE sites SET first_capture = (SELECT coalesce(min(captured), '') {dated}),"
        f" last_capture = (SELECT coalesce(max(captured), '') {dated}),"
        f" capture_days = (SELECT count(DISTINCT substr(captured, 1, 8)) {dated})"
    )
    # A site in another language is now catalogued, so it too must have enough text.
    op.execute(
        "UPDATE sites SET verdict = 'too-little', reason = 'It has too little text: '"
        f" || word_count || ' of the {_LEAST_WORDS} words needed.'"
        f" WHERE verdict = 'language' AND word_count < {_LEAST_WORDS}"
    )


def _move_captures() -> None:
    op.create_table(
        "page_captures",
        sa.Column("page_id", sa.Integer(), nullable=False),
        sa.Column("date", sa.Text(), nullable=False),
        sa.Column("payload", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["page_id"], ["pages.id"], name=op.f("fk_page_captures_page_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("page_id", "date", name=op.f("pk_page_captures")),
    )
    op.execute("INSERT INTO page_captures SELECT id, captured, payload FROM pages")
    op.create_index(op.f("ix_page_captures_payload"), "page_captures", ["payload"])
    op.drop_index(op.f("ix_pages_payload"), "pages")
    last_id = _last_page_id()
    with op.batch_alter_table("pages", table_kwargs={"sqlite_autoincrement": True}) as pages:
        pages.drop_column("payload")
        pages.add_column(_text("resembles"))
        pages.add_column(_text("lapse"))
        pages.add_column(sa.Column("own", sa.Boolean(), nullable=True))
        pages.drop_constraint(op.f("uq_pages_site_id_identity"), type_="unique")
        pages.create_unique_constraint(
            op.f("uq_pages_site_id_identity_found_digest"), ["site_id", "identity", "found_digest"]
        )
    if last_id:
        op.execute("DELETE FROM sqlite_sequence WHERE name = 'pages'")
        op.execute(f"INSERT INTO sqlite_sequence VALUES ('pages', {last_id})")


def _add_language_collections() -> None:
    table = "language_collections"
    op.create_table(
        table,
        sa.Column("copy_id", sa.Integer(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("collection_id", sa.Integer(), nullable=False),
        *(
            sa.ForeignKeyConstraint(
                [column], ["collections.id"], name=op.f(f"fk_{table}_{column}"), ondelete="CASCADE"
            )
            for column in ("copy_id", "collection_id")
        ),
        sa.PrimaryKeyConstraint("copy_id", name=op.f(f"pk_{table}")),
        sa.UniqueConstraint(
            "collection_id", "language", name=op.f(f"uq_{table}_collection_id_language")
        ),
    )
    op.create_index(op.f(f"ix_{table}_collection_id"), table, ["collection_id"])


def _last_page_id() -> int | None:
    """SQLite forgets it when the table is made again, and runs remember deleted pages by id."""
    if op.get_bind().dialect.name != "sqlite":
        return None
    return op.get_bind().scalar(sa.text("SELECT seq FROM sqlite_sequence WHERE name = 'pages'"))


def _text(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.Text(), nullable=False, server_default="")
