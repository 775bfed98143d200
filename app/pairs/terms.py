"""Words and phrases as a librarian types them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from app.collections.models import Collection
from app.corpus.current import latest_corpus
from app.errors import InputError, LimitError
from app.text.analyser import Analyser
from app.text.phrases import LONGEST_PHRASE
from app.text.words import BREAK, as_written, spelling, tokens

LONGEST_TERM = 200
MOST_AT_ONCE = 10_000


class Term(NamedTuple):
    key: str
    word: str


def reading_analyser(collection: Collection) -> Analyser:
    corpus = latest_corpus(collection)
    if corpus and corpus.analyser.language == collection.language:
        return corpus.analyser
    return Analyser([], language=collection.language)


def read_term(analyser: Analyser, typed: str) -> Term:
    if len(typed) > LONGEST_TERM:
        raise InputError(f"“{typed[:40]}…” is too long for a word or phrase.", field="words")
    typed = as_written(typed)
    key = analyser.key(typed)
    if key in analyser.columns:
        return Term(key, analyser.vocabulary[analyser.columns[key]])
    if not key:
        raise InputError(
            f"“{typed.strip()}” holds no word. Numbers and addresses are never used in topics.",
            field="words",
        )
    words = [word for word in tokens(typed, analyser.language) if word.key]
    phrase = typed[words[0].start : words[-1].end]
    if len(words) > LONGEST_PHRASE or BREAK in (
        word.key for word in tokens(phrase, analyser.language)
    ):
        raise InputError(
            f"“{typed.strip()}” cannot be one term. A phrase has up to {LONGEST_PHRASE} words, "
            "with no punctuation or number between them.",
            field="words",
        )
    return Term(key, analyser.phrases.get(key, spelling(phrase)) if len(words) > 1 else key)


def read_terms(collection: Collection, typed: Iterable[str]) -> list[Term]:
    typed = [text for text in typed if text.strip()]
    if not typed:
        raise InputError("Give at least one word.", field="words")
    if len(typed) > MOST_AT_ONCE:
        raise LimitError(f"Give at most {MOST_AT_ONCE:,} words at once.", field="words")
    analyser = reading_analyser(collection)
    return list({term.key: term for term in (read_term(analyser, t) for t in typed)}.values())


def quoted(terms: Sequence[Term]) -> str:
    """For a sentence: “a”, “b” and 3 more."""
    shown = [f"“{term.word}”" for term in terms]
    if len(shown) > 4:
        shown[2:] = [f"{len(terms) - 2:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
