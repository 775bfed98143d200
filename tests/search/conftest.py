import pytest

from app.jobs.progress import Progress
from app.search.index import update_index
from app.search.service import Asked, By, Search
from app.sites.importing import add_entries
from app.sites.reading.entries import Capture, Origin

FILLER = "It is said that there are many things which should be done before the end of the year. "


@pytest.fixture
def add(db, collection):
    """Imports a page: `add("key", "text")`. The filler makes it long enough, and English."""

    def add_page(key, text, filler=FILLER, **fields):
        add_entries(db, collection, [Capture(Origin(key), f"{text} {filler}", key, **fields)])
        update_index(db, collection, Progress())

    return add_page


@pytest.fixture
def find(db, collection):
    """The hits, by their sites' keys and in order."""

    def found(text="", by=By.WORDS, like=None, **filters):
        filters = {name: list(map(str, values)) for name, values in filters.items()}
        search = Search(db, collection, Asked(text, like, by, filters))
        return {hit.site.key: hit for hit in search.hits(list(search.scores))}

    return found
