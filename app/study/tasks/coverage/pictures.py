"""A cloud as a participant sees it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from markupsafe import Markup

from app.runs.clouds.drawing import placed_svg
from app.runs.clouds.layout import Placed, lay_out
from app.study.models import Cloud


class Picture(NamedTuple):
    words: list[str]  # the largest first
    svg: Markup

    @classmethod
    def of(cls, layout: Sequence[Placed]) -> "Picture":
        return cls([placed.word for placed in layout], placed_svg(layout))


def picture_of(cloud: Cloud) -> Picture:
    return _drawn(tuple(map(tuple, cloud.layout)))


@lru_cache(maxsize=512)
def _drawn(layout: tuple[tuple[Any, ...], ...]) -> Picture:
    """Every page of a sitting has the same clouds, and drawing them was half of its cost."""
    return Picture.of([Placed(*fields) for fields in layout])


def picture_of_words(words: Sequence[str]) -> Picture:
    return Picture.of(lay_out([(word, 1 / rank) for rank, word in enumerate(words, 2)]))
