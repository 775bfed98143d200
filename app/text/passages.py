"""Finds the stretch of a text that best shows a set of weighted words."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from app.text.analyser import Analyser, Span

LENGTH = 320
_LONGEST_READ = 12_000
_BLOCK = re.compile(r".{1,2000}(?:\s|$)|.{2000}", re.DOTALL)
SENTENCE_END = re.compile(r"[.!?؟][\"'”’)]*\s+|[。！？\n]\s*")
_SPACE = re.compile(r"\s+")


@dataclass(frozen=True)
class Excerpt:
    text: str
    spans: list[Span]
    score: float

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """The whole text in order, each piece with whether to highlight it."""
        pieces, done = [], 0
        for start, end, _ in self.spans:
            pieces += [(self.text[done:start], False), (self.text[start:end], True)]
            done = end
        return [piece for piece in [*pieces, (self.text[done:], False)] if piece[0]]


def best_excerpt(
    text: str, analyser: Analyser, weights: Mapping[int, float], length: int = LENGTH
) -> Excerpt | None:
    """About `length` characters. `weights` go by place in the analyser's vocabulary."""
    text = _promising_part(text, analyser, weights)
    hits = [span for span in analyser.spans(text) if weights.get(span.word, 0) > 0]
    if not hits:
        return None
    windows = (_window(hits, first, length * 3 // 4) for first in range(len(hits)))
    best = max(windows, key=lambda window: _score(window, weights))
    start, end = _edges(text, best[0].start, best[-1].end, length)
    before = "" if start == 0 or _ends_sentence(text, start) else "… "
    after = "" if end == len(text) or _ends_sentence(text, end) else " …"
    shift = len(before) - start
    inside = [hit for hit in hits if start <= hit.start and hit.end <= end]
    return Excerpt(
        before + text[start:end].rstrip() + after,
        [Span(hit.start + shift, hit.end + shift, hit.word) for hit in inside],
        _score(inside, weights),
    )


def _promising_part(text: str, analyser: Analyser, weights: Mapping[int, float]) -> str:
    """A page may be a whole book. Read only the block where the words' first letters gather."""
    if len(text) <= _LONGEST_READ:
        return text
    heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:10]
    stems = [(analyser.vocabulary[word], weights[word]) for word in heaviest]
    stems = [(term[: max(4, len(term) - 2)], weight) for term, weight in stems]

    def promise(block: str) -> float:
        block = block.lower()
        return sum(weight * block.count(stem) ** 0.5 for stem, weight in stems)

    blocks = sorted(_BLOCK.findall(text), key=promise, reverse=True)
    return "\n".join(blocks[:4])


def _window(hits: list[Span], first: int, length: int) -> list[Span]:
    last = first + 1
    while last < len(hits) and hits[last].end - hits[first].start <= length:
        last += 1
    return hits[first:last]


def _score(hits: list[Span], weights: Mapping[int, float]) -> float:
    """Square roots let several of the words beat one word repeated, or the heaviest alone."""
    totals: dict[int, float] = {}
    for hit in hits:
        totals[hit.word] = totals.get(hit.word, 0) + weights[hit.word]
    return sum(total**0.5 for total in totals.values())


def _edges(text: str, start: int, end: int, length: int) -> tuple[int, int]:
    """Widens a stretch to whole sentences where they fit, and otherwise to whole words."""
    earliest = max(0, start - max(60, (length - (end - start)) // 2))
    openings = [match.end() for match in SENTENCE_END.finditer(text, earliest, start)]
    if openings or earliest == 0:
        start = max(openings, default=0)
    else:
        start = space.end() if (space := _SPACE.search(text, earliest, start)) else earliest
    latest = max(end + 40, start + length)
    if latest >= len(text):
        return start, len(text)
    closings = [match.end() for match in SENTENCE_END.finditer(text, end, latest)]
    spaces = [match.start() for match in _SPACE.finditer(text, end, latest)]
    return start, max(closings or spaces, default=latest)


def _ends_sentence(text: str, place: int) -> bool:
    return any(m.end() == place for m in SENTENCE_END.finditer(text, max(0, place - 8), place))
