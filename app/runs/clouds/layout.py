"""Where each word of a cloud stands, and how large. `wordcloud` finds the places."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from math import ceil
from pathlib import Path
from random import Random
from typing import NamedTuple
from unicodedata import category, east_asian_width

import numpy as np
from PIL import ImageFont

WIDTH, HEIGHT = 240, 160  # small, since a layout's cost goes by its area; drawings scale it up
MOST_WORDS = 30
LARGEST, SMALLEST = 46, 9
MARGIN = 6
COVERED = 0.86  # the share of the canvas that the words' boxes, with their margins, may add up to
LONGEST_WORD = 30
BLOCK = "█"
GAP = "\u2009"  # wordcloud's margin is the same all round, but words need more room at their sides

Words = Sequence[tuple[str, float]]


class Placed(NamedTuple):
    word: str
    size: int
    middle: float
    baseline: int
    width: float


def font_file() -> Path:
    """DejaVu Serif, which comes with matplotlib, as `wordcloud` needs that anyway."""
    spec = find_spec("matplotlib")
    assert spec is not None
    return Path(spec.origin or "").with_name("mpl-data") / "fonts/ttf/DejaVuSerif.ttf"


@cache
def font(size: int, file: Path | None = None) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file or font_file(), size)


@cache
def characters_of(file: Path) -> frozenset[str]:
    from fontTools.ttLib import TTFont

    with TTFont(file, fontNumber=0, lazy=True) as opened:
        return frozenset(map(chr, opened.getBestCmap() or ()))


def is_in_font(word: str) -> bool:
    return word.isascii() or characters_of(font_file()) >= set(word)


def shortened(word: str, most: int = LONGEST_WORD) -> str:
    return word if len(word) <= most else word[: most - 1] + "…"


def lay_out(words: Words) -> tuple[Placed, ...]:
    """The heaviest words, largest first. A word's letters have an area that follows its weight."""
    heaviest = sorted((pair for pair in words if pair[1] > 0), key=lambda pair: -pair[1])
    return _lay_out(tuple(heaviest[:MOST_WORDS])) if heaviest else ()


@lru_cache(maxsize=4096)
def _lay_out(words: tuple[tuple[str, float], ...]) -> tuple[Placed, ...]:
    from wordcloud import WordCloud

    stand_ins = dict(_stand_ins(words))
    scale = {text: (weight / words[0][1]) ** 0.5 for text, (_, weight) in stand_ins.items()}
    sizes = _sizes(scale)
    cloud = WordCloud(
        font_path=str(font_file()),
        mask=_corners(),
        margin=MARGIN,
        prefer_horizontal=1,
        relative_scaling=1,
        min_font_size=SMALLEST - 2,
        max_font_size=max(sizes.values()),
        color_func=lambda *_, **__: "black",
        random_state=_TowardsTheMiddle(0),
    )
    cloud.generate_from_frequencies({GAP + text + GAP: size for text, size in sizes.items()})
    placed = []
    for (spaced, _), size, (top, left), *_ in cloud.layout_:
        text = spaced[1:-1]
        _, above, whole, _ = font(size).getbbox(spaced, anchor="ls")
        middle, width = int(left) + whole / 2, font(size).getlength(text)
        placed.append(Placed(stand_ins[text][0], size, middle, int(top - above), width))
    return tuple(placed)


def _stand_ins(words: Words) -> Iterator[tuple[str, tuple[str, float]]]:
    """A word in a script that our font lacks is laid out as solid blocks of about its size."""
    for rank, (word, weight) in enumerate(words):
        text = shortened(word)
        if not is_in_font(text):
            letters = [letter for letter in text if category(letter) != "Mn"]
            text = BLOCK * ceil(sum(1.3 if east_asian_width(c) in "WF" else 0.8 for c in letters))
        # wordcloud keys on the text, and joiners keep equal stand-ins apart while taking no room.
        yield text if text == word else text + "\u200d" * rank, (word, weight)


def _sizes(scale: dict[str, float]) -> dict[str, int]:
    """The largest that fit. Whole, as wordcloud's rounding would add up from word to word."""
    widths = np.array([font(100).getlength(GAP + text + GAP) / 100 for text in scale])
    heights = np.array([1.3 if BLOCK in text else 1 for text in scale])
    shares = np.array(list(scale.values()))
    for largest in range(LARGEST, SMALLEST - 1, -1):
        sizes = np.maximum(np.rint(largest * shares), SMALLEST).astype(int)
        area = (widths * sizes + MARGIN) @ (heights * sizes + MARGIN)
        if area <= COVERED * WIDTH * HEIGHT and max(widths * sizes) <= 0.92 * WIDTH:
            break
    return dict(zip(scale, sizes.tolist(), strict=True))


@cache
def _corners() -> np.ndarray:
    """The mask that rounds a cloud off."""
    y, x = np.ogrid[-1 : 1 : HEIGHT * 1j, -1 : 1 : WIDTH * 1j]
    return 255 * (abs(x) ** 3.5 + abs(y) ** 3.5 > 1).astype(np.uint8)


class _TowardsTheMiddle(Random):
    """wordcloud draws one of the free places, counted from the top. This takes the middle one."""

    def randint(self, a: int, b: int) -> int:
        return (a + b + 1) // 2
