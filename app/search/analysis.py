"""From text to the index's terms, and from what was typed to the terms that are sought.

The index holds words as they are written, less case and accents, so one index serves every
language and a quoted phrase is exact. A word's other forms are looked up when it is sought.
"""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

import regex
from tantivy import Filter, Searcher, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from app.errors import InputError
from app.text.stop_words import standard_stop_words

LONGEST_QUERY = 300
LONGEST_TERM = 120  # bytes
SHORTEST_STEM = 3  # a shorter one opens too much of the dictionary to say anything

# In these scripts each letter is a term, and a word is sought as a phrase of its letters.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[{_UNSPACED}]&&[\p{{L}}\p{{N}}]]\p{{M}}*"
_WORD = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]+"
_WORD_OR_RUN = regex.compile(rf"(?:{_LETTER})+|{_WORD}", regex.VERSION1)
# Accents, Hebrew and Arabic vowel points, soft hyphens and joiners.
_UNSEEN = r"\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670\u00ad\u200d\u2060"
_IGNORED = re.compile(f"[{_UNSEEN}\ud800-\udfff]")
_WRITTEN = regex.compile(rf"{_LETTER}|{_WORD}(?:[{_UNSEEN}]{_WORD})*", regex.VERSION1)
_QUOTES = re.compile(r"[\"“”„«»「」＂]")
_POSSESSIVE = "s"

_STEMMERS = {
    "ar": "arabic", "da": "danish", "de": "german", "el": "greek", "en": "english",
    "es": "spanish", "fi": "finnish", "fr": "french", "hu": "hungarian", "it": "italian",
    "nl": "dutch", "no": "norwegian", "pt": "portuguese", "ro": "romanian", "ru": "russian",
    "sv": "swedish", "ta": "tamil", "tr": "turkish",
}  # fmt: skip
# Arabic writes its article and some particles as part of the next word.
_PROCLITICS = {"ar": ("", "ال", "وال", "بال", "كال", "فال", "لل", "و", "ب", "ل")}


class Clause(NamedTuple):
    """A word, or terms that must stand side by side."""

    terms: tuple[str, ...]
    is_quoted: bool = False


@cache
def analyser() -> TextAnalyzer:
    built = TextAnalyzerBuilder(Tokenizer.regex(f"{_LETTER}|{_WORD}"))
    return built.filter(Filter.remove_long(LONGEST_TERM)).filter(Filter.ascii_fold()).build()


def normalised(text: str) -> str:
    """What the analyser is given."""
    if text.isascii():
        return text.lower()
    plain = _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", plain)


def terms_of(text: str) -> tuple[str, ...]:
    return tuple(analyser().analyze(normalised(text)))


_terms_of_word = lru_cache(1 << 16)(terms_of)


def located_terms(text: str) -> list[tuple[str, regex.Match[str]]]:
    """Each term, with its word in the text as it is written."""
    return [(term, word) for word in _WRITTEN.finditer(text) for term in _terms_of_word(word[0])]


def clauses_of(typed: str, language: str) -> list[Clause]:
    """All must be met. Quotation marks are the only syntax, and an open one runs to the end."""
    if len(typed) > LONGEST_QUERY:
        raise InputError(f"A search may have {LONGEST_QUERY} characters.", field="q")
    clauses = []
    for place, part in enumerate(_QUOTES.split(typed)):
        words = [part] if place % 2 else _WORD_OR_RUN.findall(normalised(part))
        clauses += [Clause(terms, bool(place % 2)) for word in words if (terms := terms_of(word))]
    telling = [
        one
        for one in clauses
        if one.is_quoted or one.terms[1:] or not _is_stop_word(one.terms[0], language)
    ]
    return list(dict.fromkeys(telling or clauses))


def _is_stop_word(term: str, language: str) -> bool:
    return term in standard_stop_words(language) or term == _POSSESSIVE


def forms_of(term: str, language: str, searcher: Searcher, field: str) -> set[str]:
    """The term, and those in the index that Snowball gives the same stem."""
    if language not in _STEMMERS:
        return {term}
    stem = _stem(term, language)
    if len(stem) < SHORTEST_STEM:
        return {term}
    # A stem's last letter need not be the word's: that of "policy" is "polici".
    opening = stem[: max(len(stem) - 1, SHORTEST_STEM)]
    prefixes = (before + opening for before in _PROCLITICS.get(language, [""]))
    found = (one for prefix in prefixes for one, _ in searcher.terms_with_prefix(field, prefix))
    return {term, *(one for one in found if _stem(one, language) == stem)}


def _stem(term: str, language: str) -> str:
    return "".join(_stemmer(language).analyze(term))


@cache
def _stemmer(language: str) -> TextAnalyzer:
    return TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.stemmer(_STEMMERS[language])).build()
