from alembic import context

from app.db import engine
from app.schema import all_tables

with engine().connect() as connection:
    context.configure(connection, target_metadata=all_tables(), render_as_batch=True)
    with context.begin_transaction():
        context.run_migrations()
