"""Finds known phrases in a sequence of words."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from app.text.stop_words import is_standard_stop_word, standard_stop_words
from app.text.words import BREAK, spelling, tokens

LONGEST_PHRASE = 8


def phrase_in(text: str, language: str) -> tuple[str, str] | None:
    """The key and spelling of a name or label, without stop words at its ends, if it is a phrase.

    A lone letter or Roman numeral may end one, as in "Malcolm X" and "World War II".
    """
    words = tokens(text, language)
    while words and (not words[0].key or is_standard_stop_word(words[0].key, language)):
        del words[0]
    while words and (not words[-1].key or words[-1].key in standard_stop_words(language)):
        del words[-1]
    keys = [word.key for word in words]
    if not 2 <= len(keys) <= LONGEST_PHRASE or BREAK in keys:
        return None
    return " ".join(keys), spelling(text[words[0].start : words[-1].end])


class Matches(NamedTuple):
    """Parallel arrays: which phrase, its first word's place, and the place after its last."""

    phrase: np.ndarray
    start: np.ndarray
    end: np.ndarray


class Phrasebook:
    """A trie of phrase keys, walked from every place in a text at once, one word deep at a time."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._codes: dict[str, int] = {}
        edges: dict[tuple[int, int], int] = {}
        ends: dict[int, int] = {}
        for number, key in enumerate(keys):
            node = 0
            for word in key.split(" "):
                code = self._codes.setdefault(word, len(self._codes) + 1)
                node = edges.setdefault((node, code), len(edges) + 1)
            ends[node] = number
        self._width = len(self._codes) + 1
        steps = sorted((node * self._width + code, to) for (node, code), to in edges.items())
        self._steps, self._targets = np.array(steps, dtype=np.int64).reshape(-1, 2).T.copy()
        self._phrase_at = np.full(len(edges) + 1, -1)
        self._phrase_at[list(ends)] = list(ends.values())
        self._first = np.zeros(self._width, dtype=np.int32)
        from_root = self._steps < self._width
        self._first[self._steps[from_root]] = self._targets[from_root]

    def encode(self, keys: Iterable[str]) -> np.ndarray:
        """The words' codes, which are 0 for a word that no phrase has."""
        return np.array([self._codes.get(key, 0) for key in keys], dtype=np.int32)

    def every_match(self, codes: np.ndarray) -> Matches:
        """Includes phrases that overlap or lie within others."""
        start = np.flatnonzero((self._first[codes[:-1]] > 0) & (codes[1:] > 0))
        node = self._first[codes[start]].astype(np.int64)
        found = [(start[:0], start[:0], start[:0])]
        length = 1
        while start.size:
            inside = start + length < len(codes)
            start, node = start[inside], node[inside]
            step = node * self._width + codes[start + length]
            edge = np.searchsorted(self._steps, step).clip(max=len(self._steps) - 1)
            goes_on = self._steps[edge] == step
            start, node = start[goes_on], self._targets[edge[goes_on]]
            length += 1
            whole = self._phrase_at[node] >= 0
            found.append((self._phrase_at[node[whole]], start[whole], start[whole] + length))
        return Matches(*(np.concatenate(column) for column in zip(*found, strict=True)))

    def joined(self, codes: np.ndarray) -> Matches:
        """The phrases to join: from left to right, the longest at each place."""
        phrase, start, end = self.every_match(codes)
        order = np.lexsort((-end, start))
        chosen, free_from = [], 0
        spans = zip(order.tolist(), start[order].tolist(), end[order].tolist(), strict=True)
        for match, first, after in spans:
            if first >= free_from:
                chosen.append(match)
                free_from = after
        return Matches(phrase[chosen], start[chosen], end[chosen])
