"""Finds the phrase in which a word mostly stands: “death penalty” for “penalty”."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set

from app.pairs.terms import Term
from app.text.analyser import Analyser
from app.text.phrases import LONGEST_PHRASE
from app.text.words import Token, spelling

LEAST_COUNT = 3
LEAST_SHARE = 0.5  # of the word's occurrences
MOST_TERMS = 3


def usual_phrases(texts: Iterable[str], analyser: Analyser, keys: Set[str]) -> dict[str, Term]:
    """By key, the longest such phrase of each of the words that has one."""
    occurrences: Counter[str] = Counter()
    spellings: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for text in texts:
        terms = [term for term in analyser.terms(text) if term.key in analyser.columns]
        occurrences.update(term.key for term in terms)
        for run in _side_by_side(text, terms):
            if not keys.isdisjoint(phrase := tuple(term.key for term in run)):
                spellings[phrase][spelling(text[run[0].start : run[-1].end])] += 1
    return {
        key: Term(" ".join(phrase), spelled.most_common(1)[0][0])
        # The last holds.
        for phrase, spelled in sorted(spellings.items(), key=lambda s: (len(s[0]), s[1].total()))
        for key in keys & set(phrase)
        if spelled.total() >= max(LEAST_COUNT, LEAST_SHARE * occurrences[key])
        and " ".join(phrase).count(" ") < LONGEST_PHRASE
    }


def _side_by_side(text: str, terms: list[Token]) -> Iterator[Sequence[Token]]:
    """Every run of two or a few terms that have only a space or a hyphen between them."""
    for first in range(len(terms)):
        for last in range(first + 1, min(first + MOST_TERMS, len(terms))):
            if text[terms[last - 1].end : terms[last].start] not in (" ", "-"):
                break
            yield terms[first : last + 1]
