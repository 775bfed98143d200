"""Here `installation` is a stocked library, with the collections `default` and `other`."""

import pytest

from app.accounts.people import find_user
from tests.support.library import stock_collection, stock_installation
from tests.support.routes import all_routes


@pytest.fixture(scope="session")
def stocked(migrated, tmp_path_factory):
    ours, theirs = {}, {}

    def fill(db):
        ours.update(stock_installation(db))
        theirs.update(stock_collection(db, "other", find_user(db, "keeper")))

    with migrated.filled(tmp_path_factory, fill) as library:
        yield library, ours, theirs


@pytest.fixture
def installation(stocked, tmp_path):
    with stocked[0].copied_to(tmp_path / "data") as copy, copy.in_use() as folder:
        yield folder


@pytest.fixture
def ours(stocked):
    """The ids of things in the collection `default`, by the names that addresses give them."""
    return stocked[1]


@pytest.fixture
def theirs(stocked):
    return stocked[2]


@pytest.fixture(scope="session")
def routes(application):
    return all_routes(application)
