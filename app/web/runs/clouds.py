"""Clouds for pages that show many. A layout is slow the first time, and then remembered."""

import time
from collections.abc import Callable
from itertools import count

from markupsafe import Markup

from app.runs.clouds.drawing import cloud_svg
from app.runs.clouds.layout import MOST_WORDS
from app.runs.finished import FinishedRun

FIRST_SCREEN = 8
PATIENCE_SECONDS = 0.1


def cloud_words(finished: FinishedRun, topic: int) -> list[tuple[str, float]]:
    words = finished.top_words(topic, MOST_WORDS)
    return [(finished.written(word), probability) for word, probability in words]


def clouds_in_time() -> Callable[[FinishedRun, int], Markup | None]:
    """Draws a first screen of clouds, and more while there is time. The page fetches the rest."""
    deadline, places = time.monotonic() + PATIENCE_SECONDS, count()

    def cloud(finished: FinishedRun, topic: int) -> Markup | None:
        is_due = next(places) < FIRST_SCREEN or time.monotonic() < deadline
        return cloud_svg(cloud_words(finished, topic)) if is_due else None

    return cloud
