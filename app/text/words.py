"""Cuts text into words.

Text is first cut at white space into *chunks*. Few of those are distinct, so the costly
rules run once for each distinct chunk and not once for each word of a collection.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import regex

from app.text.english import BOUND_PREFIX, without_false_acronyms
from app.text.lemmas import fold, word_key

_NO_NAME = "mid|pre|post|under|over|top|sub|non|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_LETTERS_FIRST = (
    rf"(?!(?i:{_NO_NAME})[-‐‑])(?:(?i:sars|mers)-)?[A-Za-z]{{1,12}}+[-‐‑][0-9]{{1,3}}+[A-Za-z]?"
)
# In capitals only: 5g is a weight, and 3d an old way to write "third".
_NUMBER_FIRST = r"[2-6]G|[2-4]D|4-H|[1-9][A-Z]{3,8}+"
_DAYS = r"9/11|7/7|26/11"  # as the attacks on those days are known
NUMBERED_NAME = (
    rf"(?:{_LETTERS_FIRST}|(?<![\d/.,])(?:{_NUMBER_FIRST}|{_DAYS}))(?![A-Za-z\d]|[-/.,]\d)"
)

_SHORT = regex.compile(r"([a-z]{1,2})-(\d{1,2}[a-z]?)")
_TYPED = regex.compile(rf"\b(?:{_NUMBER_FIRST})\b", regex.IGNORECASE)
BREAK = ""
"""The key of what no phrase may cross: punctuation, a number, an address, the end of a line."""

LONGEST_WORD = 40

_CHUNK = re.compile(r"\n|\S+")
_UNSPACED = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[\p{{L}}--[\p{{Han}}\p{{Hiragana}}\p{{Katakana}}ー{_UNSPACED}]]"
_WORD = rf"{_LETTER}[{_LETTER}\p{{M}}\d\u00ad\u200c\u200d\u2060]*+"
_ADDRESS = (
    r"(?i:(?:https?://|ftp://|www\.)[!-~]+|[a-z0-9._+-]{1,64}+@[a-z0-9.-]+"
    r"|(?:[a-z0-9_-]{1,63}+\.){1,5}(?:com|org|net|edu|gov|int|info|html?|php|pdf|docx?|jpe?g|png)"
    r"\b[!-~]*)"
    r"|[A-Z]{1,8}+/[A-Z./]{0,20}+\d[\w./-]*+"  # a document's symbol: A/HRC/12/3
)
_TOO_MANY_DIGITS = regex.compile(r"(?:\D*+\d){3}")
_GRAPHEME = regex.compile(r"\X")


def numbered_key(written: str) -> str:
    """G-20 and G20 are one word."""
    key = fold(written)
    return short[1] + short[2] if (short := _SHORT.fullmatch(key)) else key


def as_written(typed: str) -> str:
    """Whoever types "5g" as a term means 5G."""
    return _TYPED.sub(lambda name: name[0].upper(), typed)


class Token(NamedTuple):
    key: str
    start: int
    end: int


def tokens(text: str, language: str, numbered: bool = True) -> list[Token]:
    """Without `numbered` names, "COVID-19" is a word and a number."""
    found = []
    for chunk in _CHUNK.finditer(without_false_acronyms(text)):
        at = chunk.start()
        for key, start, end in chunk_tokens(chunk[0], language, numbered):
            found.append(Token(key, at + start, at + end))
    return found


def chunks(text: str) -> list[str]:
    """Chunks that give the same keys as `tokens` does, quickly, where places do not matter."""
    return without_false_acronyms(text).replace("\n", " . ").split()


def term_key(text: str, language: str, numbered: bool = True) -> str:
    """The key of a word or phrase as someone typed it. Empty if it holds no word."""
    return " ".join(
        token.key for token in tokens(as_written(text), language, numbered) if token.key
    )


def spelling(text: str) -> str:
    """A phrase as it is shown."""
    return " ".join(fold(text).split())


def chunk_tokens(chunk: str, language: str, numbered: bool = True) -> tuple[Token, ...]:
    # In a script without spaces a chunk is a whole paragraph: too big, and too rare, to remember.
    cut = _cut_remembered if len(chunk) <= LONGEST_WORD else _cut
    return cut(chunk, language, numbered)


def _cut(chunk: str, language: str, numbered: bool) -> tuple[Token, ...]:
    word = chunk.rstrip(",.;:)!?")
    if word.isascii() and word.isalpha() and len(word) > 1:  # most chunks, five times as fast
        only = Token(_key(word, language), 0, len(word))
        return (only,) if word == chunk else (only, Token(BREAK, len(word), len(chunk)))
    found: list[Token] = []
    for match in _pattern(language == "en", numbered).finditer(chunk):
        kind = match.lastgroup
        if kind == "han":
            found.extend(_overlapping(match, 2))
        elif kind == "unspaced":
            found.extend(_overlapping(match, 4))
        elif kind == "initial":
            found.append(Token(fold(match[0][0]), *match.span()))
        elif kind == "numbered":
            found.append(Token(numbered_key(match[0]), *match.span()))
        elif kind == "word":
            found.append(Token(_key(match[0], language), *match.span()))
        elif kind != "silent":
            found.append(Token(BREAK, *match.span()))
    return tuple(found)


_cut_remembered = lru_cache(maxsize=1 << 17)(_cut)


def _key(word: str, language: str) -> str:
    is_code = len(word) > LONGEST_WORD or (not word.isalpha() and _TOO_MANY_DIGITS.match(word))
    return BREAK if is_code else word_key(word, language)


def _overlapping(run: regex.Match[str], size: int) -> Iterator[Token]:
    """With no spaces to go by, every `size` neighbouring characters stand for a word."""
    edges = [letter.start() for letter in _GRAPHEME.finditer(run[0])] + [len(run[0])]
    size = min(size, len(edges) - 1)
    for start, end in zip(edges, edges[size:], strict=False):
        yield Token(fold(run[0][start:end]), run.start() + start, run.start() + end)


@cache
def _pattern(english: bool, numbered: bool) -> regex.Pattern[str]:
    """English keeps "anti-slavery" and "O'Brien" whole; elsewhere "l'homme" is two words."""
    word = _WORD
    if english:
        prefixed = rf"(?i:(?:{BOUND_PREFIX})[-‐‑]|to-(?=day|morrow|night))?"
        word = rf"{prefixed}{_WORD}(?:['’]{_WORD})*+"
    return regex.compile(
        rf"(?P<address>{_ADDRESS})"
        rf"|(?P<numbered>{NUMBERED_NAME if numbered else '(?!)'})"
        r"|(?P<word>(?:[A-Za-z]\.){2,}+(?:[A-Z]\b)?|[A-Z]\.[A-Z]\b)"
        r"|(?P<initial>[\p{Lu}--I]\.)"
        rf"|(?P<word>{word}|[\p{{Katakana}}ー]++)"
        r"|(?P<han>[\p{Han}--[的了]]++)"
        rf"|(?P<unspaced>[[{_UNSPACED}]&&[\p{{L}}\p{{M}}]]++)"
        r"|(?P<silent>[-‐‑'’](?!-))"
        rf"|(?P<other>\d[\d{_LETTER}]*+|-++|[\s\S])",
        regex.VERSION1,
    )
