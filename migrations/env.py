"""Runs the migrations in one transaction, so that a crash leaves the database as it was."""

from alembic import context

from app.db import engine
from app.schema import all_tables

with (context.config.attributes.get("engine") or engine()).connect() as connection:
    on_sqlite = connection.dialect.name == "sqlite"
    if on_sqlite:
        # SQLite alters a table by dropping it and making it again, and the drop would cascade.
        connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
        # Its driver would commit each CREATE and DROP on its own.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    try:
        context.configure(connection, target_metadata=all_tables(), render_as_batch=True)
        with context.begin_transaction():
            context.run_migrations()
        connection.commit()
    finally:
        connection.rollback()
        if on_sqlite:
            connection.exec_driver_sql("PRAGMA foreign_keys=ON")
