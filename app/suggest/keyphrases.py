"""A text's keyphrases: the runs of words between its stop words and punctuation, as in RAKE.

A label is nearer in meaning to a phrase than to a passage: "fast food" is far from Fasting.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import sqrt

from app.text.stop_words import is_standard_stop_word
from app.text.words import Token, tokens

LONGEST = 3  # words
OF_TITLE, OF_PASSAGES = 6, 12


def keyphrases(texts: Sequence[str], language: str, count: int) -> list[str]:
    """The best first. A phrase is worth its repeats, and those of its words."""
    said: Counter[tuple[str, ...]] = Counter()
    spellings: dict[tuple[str, ...], str] = {}
    for text in texts:
        for run in _runs(text, language):
            said[key := tuple(word.key for word in run)] += 1
            spellings.setdefault(key, text[run[0].start : run[-1].end])
    words = Counter(word for key in said.elements() for word in key)
    merit = {key: sqrt(said[key] * len(key)) * sum(sqrt(words[one]) for one in key) for key in said}
    return [spellings[key] for key in sorted(merit, key=merit.__getitem__, reverse=True)[:count]]


def _runs(text: str, language: str) -> Iterator[list[Token]]:
    def is_content(word: Token) -> bool:
        return bool(word.key) and not is_standard_stop_word(word.key, language)

    for is_kept, words in groupby(tokens(text, language), is_content):
        if is_kept:
            run = list(words)
            yield from (run[at : at + LONGEST] for at in range(max(len(run) - LONGEST + 1, 1)))
