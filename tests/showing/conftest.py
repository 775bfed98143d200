import pytest

from app.db import session
from tests.support.showing import Archive, stock_archive


@pytest.fixture(scope="session")
def with_archive(migrated, tmp_path_factory):
    with migrated.copied_to(tmp_path_factory.mktemp("archive") / "data") as copy:
        with copy.in_use(), session() as db:
            stock_archive(db)
        yield copy


@pytest.fixture
def installation(request, migrated, tmp_path):
    """A test that asks for `archive` starts with it."""
    has_archive = "archive" in request.fixturenames
    start = request.getfixturevalue("with_archive") if has_archive else migrated
    with start.copied_to(tmp_path / "data") as copy, copy.in_use() as folder:
        yield folder


@pytest.fixture
def archive(db):
    return Archive(db)
