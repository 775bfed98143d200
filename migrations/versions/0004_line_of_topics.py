"""Reviews that belong to a collection's line of topics.

Until now each run had its own copies of the edits before it. A chain of runs becomes one line, in
which the copies of an edit become one row.
"""

from collections import defaultdict

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

SAME_EDIT = ("topic", "kind", "text", "heading_id", "absorbed", "author", "created_at")


def upgrade() -> None:
    op.create_table(
        "topic_lines",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("answered_up_to", sa.Integer(), nullable=False),
        sa.Column("collection_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection_id"],
            ["collections.id"],
            name=op.f("fk_topic_lines_collection_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_topic_lines")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_topic_lines_collection_id"), "topic_lines", ["collection_id"])
    for table, column in [
        ("runs", sa.Column("line_id", sa.Integer())),
        ("runs", sa.Column("precedence", sa.Integer())),
        ("runs", sa.Column("applied", sa.JSON())),
        ("topic_edits", sa.Column("line_id", sa.Integer())),
        ("topic_edits", sa.Column("source_id", sa.Integer())),
        ("topic_edits", sa.Column("seen", sa.JSON())),
    ]:
        op.add_column(table, column)
    _gather_into_lines(op.get_bind())
    _tighten()


def _gather_into_lines(connection: sa.Connection) -> None:
    lines, runs, edits = (
        sa.Table(name, sa.MetaData(), autoload_with=connection, resolve_fks=False)
        for name in ("topic_lines", "runs", "topic_edits")
    )
    edits_by_run = defaultdict(list)
    for edit in connection.execute(sa.select(edits).order_by(edits.c.id)):
        edits_by_run[edit.run_id].append(edit)
    originals: dict[tuple, int] = {}
    for chain in _chains(connection.execute(sa.select(runs).order_by(runs.c.id)).all()):
        collection = chain[0].collection_id
        new_line = lines.insert().values(collection_id=collection, answered_up_to=0)
        line_id = connection.scalar(new_line.returning(lines.c.id))
        kept: dict[tuple, int] = {}
        for run in chain:
            applied = []
            for edit in edits_by_run[run.id]:
                key = collection, *(getattr(edit, name) for name in SAME_EDIT)
                first = kept.setdefault(key, edit.id)
                original = originals.setdefault(key, first)
                values = {"line_id": line_id, "source_id": original if original != first else None}
                values |= {"taken_back": True} if edit.taken_back else {}
                connection.execute(edits.update().where(edits.c.id == first).values(values))
                if edit.applied and edit.kind in ("push", "pull", "merge"):
                    applied.append(first)
            # By the rule of release 1, so that the same run stays current.
            is_yardstick = run.comparison or (run.preset == "hdp" and run.origin != "update")
            values = {"line_id": line_id, "applied": applied}
            values["precedence"] = 0 if is_yardstick else run.id
            connection.execute(runs.update().where(runs.c.id == run.id).values(values))
    connection.execute(edits.delete().where(edits.c.line_id.is_(None)))


def _chains(runs: list[sa.Row]) -> list[list[sa.Row]]:
    """Each oldest first. Where two runs continue one, the newest finished keeps their past."""
    free = {run.id: run for run in runs}
    chains: list[list[sa.Row]] = []
    for run in sorted(runs, key=lambda run: (run.finished_at is None, -run.id)):
        chain, number = [], run.id
        while number in free:
            chain.insert(0, free.pop(number))
            number = chain[0].earlier_id
        if ended := next((other for other in chains if other[-1].id == number), None):
            ended += chain
        elif chain:
            chains.append(chain)
    return sorted(chains, key=lambda chain: chain[0].id)


def _tighten() -> None:
    numbered = {"sqlite_autoincrement": True}
    # SQLite makes an altered table anew, and would forget the numbers of deleted rows.
    on_sqlite = op.get_bind().dialect.name == "sqlite"
    reached = sa.text("SELECT name, seq FROM sqlite_sequence WHERE name IN ('runs', 'topic_edits')")
    counters = op.get_bind().execute(reached).mappings().all() if on_sqlite else []
    with op.batch_alter_table("runs", table_kwargs=numbered) as table:
        for name in ("line_id", "precedence", "applied"):
            table.alter_column(name, nullable=False)
        table.create_foreign_key(
            op.f("fk_runs_line_id"), "topic_lines", ["line_id"], ["id"], ondelete="CASCADE"
        )
        table.create_index(op.f("ix_runs_line_id"), ["line_id"])
    with op.batch_alter_table("topic_edits", table_kwargs=numbered) as table:
        table.drop_index(op.f("ix_topic_edits_run_id"))
        table.drop_constraint(op.f("fk_topic_edits_run_id"), type_="foreignkey")
        table.drop_column("applied")
        table.alter_column("line_id", nullable=False)
        table.create_foreign_key(
            op.f("fk_topic_edits_line_id"), "topic_lines", ["line_id"], ["id"], ondelete="CASCADE"
        )
        table.create_index(op.f("ix_topic_edits_line_id"), ["line_id"])
    for counter in counters:
        op.get_bind().execute(sa.text("DELETE FROM sqlite_sequence WHERE name = :name"), counter)
        op.get_bind().execute(sa.text("INSERT INTO sqlite_sequence VALUES (:name, :seq)"), counter)
