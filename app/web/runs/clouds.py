"""Clouds for pages that show many. A layout is slow the first time, and then remembered."""

import time
from collections.abc import Callable

from markupsafe import Markup

from app.runs.cloud_layout import MOST_WORDS
from app.runs.clouds import cloud_svg
from app.runs.finished import FinishedRun

PATIENCE_SECONDS = 0.2  # about a first screen of new clouds


def cloud_words(finished: FinishedRun, topic: int) -> list[tuple[str, float]]:
    return finished.top_words(topic, MOST_WORDS)


def clouds_in_time() -> Callable[[FinishedRun, int], Markup | None]:
    """Draws clouds until the page has waited long enough. It fetches the others afterwards."""
    deadline = time.monotonic() + PATIENCE_SECONDS

    def cloud(finished: FinishedRun, topic: int) -> Markup | None:
        return cloud_svg(cloud_words(finished, topic)) if time.monotonic() < deadline else None

    return cloud
