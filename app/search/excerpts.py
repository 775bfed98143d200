"""The few lines of a passage that show why it was found, with the words marked."""

from collections.abc import Sequence
from typing import NamedTuple

from app.search.analysis import located_terms
from app.text.passages import SENTENCE_END
from app.text.words import LONGEST_WORD

LETTERS = 300
LEAD = 110  # the most that is quoted before the first mark

Pattern = list[set[str]]  # terms in a row, each in any of its forms
Pieces = list[tuple[str, bool]]  # a text, and whether each piece is marked


class Span(NamedTuple):
    start: int
    end: int
    pattern: int


def marked(text: str, patterns: Sequence[Pattern]) -> Pieces:
    return _pieces(text, _spans(text, patterns), 0, len(text))


def excerpt(text: str, patterns: Sequence[Pattern] = ()) -> Pieces:
    """Where most of the patterns are met, or else from the start."""
    spans = _spans(text, patterns)

    def merit(first: Span) -> tuple[int, int]:
        near = [one.pattern for one in spans if 0 <= one.start - first.start < LETTERS - LEAD]
        return len(set(near)), len(near)

    first = max(spans, key=merit, default=Span(0, 0, 0))
    start, is_sentence = _opening(text, first.start if len(text) > LETTERS else 0)
    end = max(start + LETTERS, first.end)
    if end < len(text) and (space := text.rfind(" ", end - LONGEST_WORD, end + 1)) >= first.end:
        end = space
    before = [] if is_sentence and not text[start : start + 1].islower() else [("… ", False)]
    after = [(" …", False)] if end < len(text) else []
    return [*before, *_pieces(text, spans, start, end), *after]


def _opening(text: str, mark: int) -> tuple[int, bool]:
    """The start of the mark's sentence if that is near, or else of a word."""
    earliest = max(mark - LEAD, 0)
    if ends := [end.end() for end in SENTENCE_END.finditer(text, earliest, mark)]:
        return ends[-1], True
    return (text.find(" ", earliest, mark) + 1 or earliest, False) if earliest else (0, True)


def _spans(text: str, patterns: Sequence[Pattern]) -> list[Span]:
    terms = located_terms(text) if patterns else []
    openers = set().union(*(pattern[0] for pattern in patterns))
    return sorted(
        Span(word.start(), terms[at + len(pattern) - 1][1].end(), number)
        for at, (term, word) in enumerate(terms)
        if term in openers
        for number, pattern in enumerate(patterns)
        if at + len(pattern) <= len(terms)
        and all(terms[at + step][0] in forms for step, forms in enumerate(pattern))
    )


def _pieces(text: str, spans: Sequence[Span], start: int, end: int) -> Pieces:
    pieces: Pieces = []
    for span in spans:
        if span.end > start and span.start < end:
            if span.start <= start and pieces:  # it overlaps the mark before
                pieces[-1] = (pieces[-1][0] + text[start : span.end], True)
            else:
                pieces += [(text[start : span.start], False)]
                pieces += [(text[max(start, span.start) : span.end], True)]
            start = span.end
    pieces.append((text[start:end], False))
    return [(piece.replace("\n", " "), is_marked) for piece, is_marked in pieces if piece]
