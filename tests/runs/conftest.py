"""The themes are imported and trained once, and each test gets a copy."""

import pytest

from app.collections.store import create_collection, find_collection
from app.db import session
from app.runs.store import current_run
from tests.support.themes import add_themes, train


@pytest.fixture(scope="session")
def with_themes(migrated, tmp_path_factory):
    with migrated.copied_to(tmp_path_factory.mktemp("themes") / "data") as copy:
        with copy.in_use(), session() as db:
            add_themes(db, create_collection(db, "default"))
        yield copy


@pytest.fixture(scope="session")
def with_run(with_themes, tmp_path_factory):
    with with_themes.copied_to(tmp_path_factory.mktemp("run") / "data") as copy:
        with copy.in_use(), session() as db:
            train(db, find_collection(db, "default"))
        yield copy


@pytest.fixture
def installation(request, migrated, tmp_path):
    asked = request.fixturenames
    start = "with_run" if "run" in asked else "with_themes" if "themed" in asked else "migrated"
    with request.getfixturevalue(start).copied_to(tmp_path / "data") as copy, copy.in_use() as data:
        yield data


@pytest.fixture
def themed(db):
    return find_collection(db, "default")


@pytest.fixture
def run(db, themed):
    return current_run(db, themed)
