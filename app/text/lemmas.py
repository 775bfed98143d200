"""From a word as it is written to its key."""

import unicodedata
from collections.abc import Callable
from functools import lru_cache

import regex

from app.once import once
from app.text import english
from app.text.stop_words import standard_stop_words

# Soft hyphens, joiners, Arabic and Hebrew vowel points, and the dot that lower-casing İ leaves.
_UNSEEN = regex.compile(
    r"[\u00ad\u200d\u2060\u0640\u064b-\u0652\u0591-\u05bd\u05c1\u05c2]|(?<=i)\u0307"
)
_PLAIN_MARKS = str.maketrans("’ʼ‐‑", "''--")


def fold(text: str) -> str:
    """Lower case, with one spelling for characters that look alike."""
    if text.isascii():
        return text.lower()
    return _UNSEEN.sub("", unicodedata.normalize("NFKC", text).lower()).translate(_PLAIN_MARKS)


def word_key(written: str, language: str) -> str:
    if language != "en":
        return _settle(fold(written).replace(".", ""), language)
    if acronym := english.ACRONYMS.get(written.removesuffix("'s").removesuffix("’s")):
        return acronym
    if "." in written:
        return english.abbreviation(fold(written))
    if written.endswith("s") and written[:-1].isupper() and len(written) > 2:
        written = written[:-1]
    return _settle(english.without_clitic(fold(written)), language)


@lru_cache(maxsize=1 << 17)
def _settle(word: str, language: str) -> str:
    """Repeats until nothing changes, so that a key, typed in again, is its own key."""
    look_up = _dictionary(language)
    seen: list[str] = []
    while word not in seen:
        if word in standard_stop_words(language):
            return word
        seen.append(word)
        word = english.lemma(word, look_up) if language == "en" else look_up(word) or word
    return min(seen[seen.index(word) :])


@once
def _dictionary(language: str) -> Callable[[str], str | None]:
    """Look-up only: simplemma's guesses at unknown words would clip the names of people."""
    from simplemma.strategies import DictionaryLookupStrategy
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if language not in SUPPORTED_LANGUAGES:
        return lambda word: None
    strategy = DictionaryLookupStrategy()

    def look_up(word: str) -> str | None:
        found = strategy.get_lemma(word, language)
        return fold(found) if found and found.isalpha() else None

    return look_up
