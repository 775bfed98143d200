"""Reads new text exactly as a corpus was read."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from app.errors import UnavailableError
from app.text.phrases import Phrasebook
from app.text.words import Token, spelling, term_key, tokens

FORMAT = 2
FIRST_WITH_NUMBERED_NAMES = 2


class Span(NamedTuple):
    """`text[start:end]` is an occurrence of `vocabulary[word]`."""

    start: int
    end: int
    word: int


class Analyser:
    """A vocabulary, with the phrases (key to spelling) that were joined to make it."""

    def __init__(
        self,
        vocabulary: Sequence[str],
        phrases: Mapping[str, str] | None = None,
        language: str = "en",
        made_in: int = FORMAT,
    ) -> None:
        self._format, self._numbered = made_in, made_in >= FIRST_WITH_NUMBERED_NAMES
        self.vocabulary = list(vocabulary)
        self.phrases = dict(phrases or {})
        self.language = language

    def to_json(self) -> dict[str, Any]:
        return {
            "format": self._format,
            "language": self.language,
            "vocabulary": self.vocabulary,
            "phrases": self.phrases,
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        if stored["format"] > FORMAT:
            raise UnavailableError("This vocabulary was stored by a newer release of Aboutness.")
        return cls(stored["vocabulary"], stored["phrases"], stored["language"], stored["format"])

    @cached_property
    def keys(self) -> list[str]:
        """Each term's key. Unlike a phrase's spelling, it is the same in every corpus."""
        key_of = {term: key for key, term in self.phrases.items()}
        return [key_of.get(term, term) for term in self.vocabulary]

    @cached_property
    def columns(self) -> dict[str, int]:
        """From a key to its place in the vocabulary."""
        return {key: column for column, key in enumerate(self.keys)}

    def key(self, typed: str) -> str:
        """The key of a word or phrase in any spelling, whether or not the vocabulary has it."""
        known = self._keys_by_term.get(spelling(typed))
        return known or term_key(typed, self.language, self._numbered)

    def term(self, key: str) -> str:
        return self.phrases.get(key, key)

    def find(self, typed: str) -> int | None:
        """The place in the vocabulary of a word or phrase in any spelling."""
        return self.columns.get(self.key(typed))

    def counts(self, text: str) -> np.ndarray:
        """How often the text has each term of the vocabulary."""
        words = np.array([span.word for span in self.spans(text)], dtype=np.intp)
        return np.bincount(words, minlength=len(self.vocabulary))

    def spans(self, text: str) -> list[Span]:
        """The text's terms that are in the vocabulary, in order and never overlapping."""
        found, free_from = [], 0
        for key, start, end in self.terms(text):
            if (column := self.columns.get(key)) is not None:
                found.append(Span(max(start, free_from), end, column))
                free_from = end
        return found

    def terms(self, text: str) -> list[Token]:
        """Every word of the text, with phrases joined, whether or not the vocabulary has it."""
        words = tokens(text, self.language, self._numbered)
        matches = self._phrasebook.joined(self._phrasebook.encode(word.key for word in words))
        terms: list[Token] = []
        done = 0
        for phrase, start, end in zip(*(column.tolist() for column in matches), strict=True):
            terms += words[done:start]
            terms.append(Token(self._phrase_keys[phrase], words[start].start, words[end - 1].end))
            done = end
        return [term for term in terms + words[done:] if term.key]

    def find_all(self, typed: str) -> list[int]:
        """As `find`, but a phrase that was never joined gives the places of its words."""
        column = self.find(typed)
        return [span.word for span in self.spans(typed)] if column is None else [column]

    @cached_property
    def _keys_by_term(self) -> dict[str, str]:
        return dict(zip(self.vocabulary, self.keys, strict=True))

    @cached_property
    def _phrase_keys(self) -> list[str]:
        return list(self.phrases)

    @cached_property
    def _phrasebook(self) -> Phrasebook:
        return Phrasebook(self._phrase_keys)
