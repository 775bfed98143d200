import gc
import os
from functools import lru_cache
from pathlib import Path

import pytest
from hypothesis import settings

from app.embeddings.encoder import Encoder
from app.memory import YOUNG_OBJECTS

pytest_plugins = ["tests.support.installation", "tests.support.browser", "tests.support.themes"]

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of real collections and sample files, which lies beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no sample files at {folder}")
    return folder


@pytest.fixture(scope="session", autouse=True)
def _vectors_made_once():
    """The model gives the same tokens the same vector, and many tests read the same themes."""
    run = Encoder._run
    made = lru_cache(20_000)(lambda encoder, tokens: run(encoder, list(map(list, tokens))))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Encoder, "_run", lambda it, rows: made(it, tuple(map(tuple, rows))).copy())
        yield


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Files with long tests go first, or one process would end alone with them."""
    long = {item.path for item in items if any(map(item.get_closest_marker, ("browser", "long")))}
    items.sort(key=lambda item: item.path not in long)


def pytest_collection_finish():
    """Or the collector would search all that has been imported, again and again."""
    gc.set_threshold(YOUNG_OBJECTS)
    gc.freeze()


def pytest_make_parametrize_id(val, argname):
    """A compressed file holds the time, and every process must give a test the same name."""
    return argname if isinstance(val, bytes) else None
