import pytest

from tests.support.showing import Archive, stock_archive


@pytest.fixture(scope="session")
def with_archive(migrated, tmp_path_factory):
    with migrated.filled(tmp_path_factory, stock_archive) as copy:
        yield copy


@pytest.fixture
def archive(db):
    return Archive(db)
