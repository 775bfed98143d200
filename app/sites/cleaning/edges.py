"""The top and bottom of a page, as blocks: lines, and within a line its sentences."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

LEAST_BLOCK = 30
"""A shorter block, such as "Chapter I.", repeats by chance. It only goes with a longer one."""

_MOST_BLOCKS = 200
_MOST_CHARACTERS = 20_000
_OWN_CHARACTERS = 150  # A footer may have this much that differs, such as the site's own name.
_BLOCK = re.compile(r"[^\n ](?:[^\n.!?]++|[.!?](?! ))*+[.!?]?")
_BLOCK_BACKWARDS = re.compile(r"[^\n ](?:[^\n ]++| (?![.!?]))*+")

Block = tuple[str, int]  # and where it starts


def _from_top(text: str) -> Iterator[Block]:
    blocks = islice(_BLOCK.finditer(text[:_MOST_CHARACTERS]), _MOST_BLOCKS)
    return ((block[0], block.start()) for block in blocks)


def _from_bottom(text: str) -> Iterator[Block]:
    backwards, length = text[: -_MOST_CHARACTERS - 1 : -1], len(text)
    blocks = islice(_BLOCK_BACKWARDS.finditer(backwards), _MOST_BLOCKS)
    return ((block[0][::-1], length - block.end()) for block in blocks)


@dataclass
class _Walk:
    """From one edge of a page inwards, for as long as most of what it meets is repeated."""

    blocks: Iterator[Block]
    met: set[str]  # on its page
    patience: int = _OWN_CHARACTERS

    def passes(self, block: str, is_repeated: bool) -> bool:
        self.patience -= 0 if is_repeated else max(len(block), LEAST_BLOCK)
        return self.patience >= 0


class EdgeCounter:
    """Counts the pages that have each block at an edge, looking no deeper than repetition goes."""

    def __init__(self) -> None:
        self._walks: list[_Walk] = []

    def add(self, text: str) -> None:
        met: set[str] = set()
        self._walks += [_Walk(_from_top(text), met), _Walk(_from_bottom(text), met)]

    def count(self, least: float) -> dict[str, int]:
        counts: Counter[str] = Counter()
        walks = self._walks
        while walks:
            steps = [(walk, found[0]) for walk in walks if (found := next(walk.blocks, None))]
            for walk, block in steps:
                counts[block] += block not in walk.met
                walk.met.add(block)
            walks = [walk for walk, block in steps if walk.passes(block, counts[block] >= least)]
        return {block: count for block, count in counts.items() if count >= least}


def trimmed(text: str, is_repeated: Callable[[str], bool]) -> str:
    """A page that is repeated through and through is a reprint, not a frame, and stays whole."""
    frame = {*_frame(_from_top(text), is_repeated), *_frame(_from_bottom(text), is_repeated)}
    if not frame:
        return text
    pieces, at = [], 0
    for block, start in sorted(frame, key=lambda block: block[1]):
        pieces.append(text[at:start])
        at = max(at, start + len(block))
    lines = ("".join(pieces) + text[at:]).split("\n")
    return "\n".join(filter(None, (" ".join(line.split()) for line in lines))) or text


def _frame(blocks: Iterable[Block], is_repeated: Callable[[str], bool]) -> list[Block]:
    walk, frame = _Walk(iter(blocks), set()), []
    for block, start in walk.blocks:
        if repeated := is_repeated(block):
            frame.append((block, start))
        if not walk.passes(block, repeated):
            break
    is_substantial = any(len(block) >= LEAST_BLOCK for block, _ in frame)
    return frame if is_substantial and len(frame) < _MOST_BLOCKS else []
