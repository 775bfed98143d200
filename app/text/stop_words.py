"""The words that carry no subject in any collection, by language."""

from functools import cache
from pathlib import Path

import regex

_LISTS = Path(__file__).parent / "stop_lists"
# Stops short of D and M, with which real words and acronyms (mix, div, DC, MD) would pass.
_ROMAN_NUMERAL = regex.compile(r"c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})")
_ONE_LETTER = regex.compile(r"\P{Han}\p{M}*")


@cache
def standard_stop_words(language: str) -> frozenset[str]:
    """Empty for a language that has no list."""
    if language not in languages_with_stop_lists():
        return frozenset()
    lines = (_LISTS / f"{language}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def languages_with_stop_lists() -> list[str]:
    return sorted(path.stem for path in _LISTS.glob("*.txt"))


def is_standard_stop_word(key: str, language: str) -> bool:
    """Lone letters and Roman numerals count too. All may still stand inside a phrase."""
    return key in standard_stop_words(language) or bool(
        _ONE_LETTER.fullmatch(key) or _ROMAN_NUMERAL.fullmatch(key)
    )
