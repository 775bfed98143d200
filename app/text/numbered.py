"""Names with a number in them. Any other number is no word."""

import regex

from app.text.lemmas import fold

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


def numbered_key(written: str) -> str:
    """G-20 and G20 are one word."""
    key = fold(written)
    return short[1] + short[2] if (short := _SHORT.fullmatch(key)) else key


def as_written(typed: str) -> str:
    """Whoever types "5g" as a term means 5G."""
    return _TYPED.sub(lambda name: name[0].upper(), typed)
