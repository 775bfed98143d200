"""A site's text, with each word given to the topic that most likely produced it."""

import re

import numpy as np

from app.runs.finished import FinishedRun

# A page may be a whole book, so it is shown a part at a time, cut between words.
_PART = re.compile(r".{1,12000}(?:\s|$)|.{12000}", re.DOTALL)


def parts_of(text: str) -> list[str]:
    return _PART.findall(text) or [""]


def best_part(finished: FinishedRun, topic: int, parts: list[str]) -> int:
    """The place of the part that has the topic's top words most often."""
    words = [finished.vocabulary[column] for column in finished.leading(topic, 20)]
    return int(np.argmax([sum(map(part.lower().count, words)) for part in parts]))


def coloured(finished: FinishedRun, text: str, shares: np.ndarray) -> list[tuple[str, int | None]]:
    """The whole text in pieces, each with its topic's number if it is a word of the run.

    `shares` are those of the document that the text belongs to.
    """
    spans = finished.analyser.spans(text)
    words, occurrences = np.unique([span.word for span in spans], return_inverse=True)
    rows = (finished.probabilities_of(words.astype(int)) * shares[:, None]).argmax(axis=0)
    pieces: list[tuple[str, int | None]] = []
    done = 0
    for (start, end, _), row in zip(spans, rows[occurrences], strict=True):
        pieces += [(text[done:start], None), (text[start:end], finished.numbers[row])]
        done = end
    return [piece for piece in [*pieces, (text[done:], None)] if piece[0]]
