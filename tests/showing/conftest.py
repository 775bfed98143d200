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
def archive(db):
    return Archive(db)
