"""Finds the phrase in which a word mostly stands: “death penalty” for “penalty”."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from app.pairs.terms import Term
from app.text.analyser import Analyser
from app.text.phrases import LONGEST_PHRASE
from app.text.words import Token, spelling

LEAST_COUNT = 3
LEAST_SHARE = 0.5  # of the word's occurrences
MOST_TERMS = 3


def usual_phrases(texts: Iterable[str], analyser: Analyser) -> dict[str, Term]:
    """By key, the longest such phrase of each word that has one."""
    occurrences: Counter[str] = Counter()
    written: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for text in texts:
        terms = [term for term in analyser.terms(text) if term.key in analyser.columns]
        occurrences.update(term.key for term in terms)
        for run in _side_by_side(text, terms):
            written[tuple(term.key for term in run)].append(text[run[0].start : run[-1].end])
    repeated = (pair for pair in written.items() if len(pair[1]) >= LEAST_COUNT)
    return {
        key: Term(" ".join(phrase), Counter(map(spelling, uses)).most_common(1)[0][0])
        # The last holds.
        for phrase, uses in sorted(repeated, key=lambda pair: (len(pair[0]), len(pair[1])))
        for key in phrase
        if len(uses) >= LEAST_SHARE * occurrences[key]
        and " ".join(phrase).count(" ") < LONGEST_PHRASE
    }


def _side_by_side(text: str, terms: list[Token]) -> Iterator[Sequence[Token]]:
    """Every run of two or a few terms that have only a space or a hyphen between them."""
    for first in range(len(terms)):
        for last in range(first + 1, min(first + MOST_TERMS, len(terms))):
            if text[terms[last - 1].end : terms[last].start] not in (" ", "-"):
                break
            yield terms[first : last + 1]
