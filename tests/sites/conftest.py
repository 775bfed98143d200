from contextlib import ExitStack

import pytest

from app.sites.importing import import_sites
from tests.sites.support import WebSite


@pytest.fixture
def load(db, collection):
    return lambda *paths: import_sites(db, collection, paths)


@pytest.fixture
def serve(installation, configure):
    """Starts web sites on loopback, and lets the crawler reach that one address."""
    configure(crawl_allowed_ranges="127.0.0.1/32", crawl_delay=0)
    with ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(WebSite(*arguments))
