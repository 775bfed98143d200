"""Databases on the PostgreSQL server that `.ci/servers` starts. Each test has its own."""

import os
import uuid
from contextlib import contextmanager

import pytest

# An address without a database's name, such as postgresql://postgres@127.0.0.1:5432
POSTGRES = os.environ.get("TEST_POSTGRES")

needs_postgres = pytest.mark.skipif(not POSTGRES, reason="no PostgreSQL: run .ci/servers")
needs_sqlite = pytest.mark.skipif(bool(POSTGRES), reason="this is about SQLite's own file")


@contextmanager
def new_database(copy_of=None):
    import psycopg

    name = f"test_{uuid.uuid4().hex}"
    template = copy_of.rpartition("/")[2] if copy_of else "template0"
    with psycopg.connect(f"{POSTGRES}/postgres", autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        try:
            yield f"{POSTGRES}/{name}"
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")
