import os
from pathlib import Path

import pytest
from hypothesis import settings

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
