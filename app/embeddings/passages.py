"""Cuts pages into passages, and spreads a budget of words evenly over a site's."""

import re
from collections.abc import Sequence

import numpy as np

from app.text.passages import SENTENCE_END

PASSAGE_WORDS = 100  # about what the model's 128 tokens hold

_SPACE = re.compile(r"\s+")


def passage(text: str, part: int, parts: int) -> str:
    """One of a page's `parts` passages, which are about as long as each other."""
    return text[_edge(text, part, parts) : _edge(text, part + 1, parts)].strip()


def spread(page_words: Sequence[int], budget: int) -> list[tuple[int, int, int]]:
    """Passages as (page, part, parts), until they hold `budget` words.

    They come in van der Corput's order, so any first few are spread over the whole site, and a
    larger budget only adds to them.
    """
    words = np.array(page_words, np.int64)
    parts = -(-words // PASSAGE_WORDS)
    ends = parts.cumsum()
    total = int(parts.sum())
    bits, chosen, spent = total.bit_length(), {}, 0.0
    for step in range(1, 2**bits + 1 if total else 0):
        place = int(f"{step % 2**bits:0{bits}b}"[::-1], 2) * total >> bits
        if spent >= budget:
            break
        if place not in chosen:
            page = int(ends.searchsorted(place, "right"))
            chosen[place] = (page, int(place - ends[page] + parts[page]), int(parts[page]))
            spent += words[page] / parts[page]
    return list(chosen.values())


def _edge(text: str, part: int, parts: int) -> int:
    """The end of a sentence near where an even cut would fall, or else of a word."""
    place, reach = len(text) * part // parts, len(text) // parts // 4
    if 0 < part < parts:
        for pattern in (SENTENCE_END, _SPACE):
            if ends := [end.end() for end in pattern.finditer(text, place - reach, place + reach)]:
                return min(ends, key=lambda end: abs(end - place))
    return place
