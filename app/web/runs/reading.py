"""A text coloured by topic, with its legend, as `topics/reading.html` shows it."""

from typing import NamedTuple

import numpy as np

from app.runs.topics import LEAST_SHARE, Topic
from app.runs.views.colouring import coloured
from app.web.runs.dependencies import View

COLOURS = 6  # the series of base.css


class ColouredText(NamedTuple):
    legend: list[tuple[Topic, float]]
    colours: dict[int, int]  # by topic number; other topics' words stay plain
    pieces: list[tuple[str, int | None]]


def reading(
    view: View, text: str, own: np.ndarray, whole: np.ndarray, only: int | None = None
) -> ColouredText:
    """`own` are the shares of the text's document, and `whole` those that the legend gives."""
    legend = view.ranked(whole, LEAST_SHARE)
    colours = {topic.number: place + 1 for place, (topic, _) in enumerate(legend[:COLOURS])}
    if only in view.topics:
        colours = {only: colours.get(only, 1)}
    return ColouredText(legend, colours, coloured(view.finished, text, own))
