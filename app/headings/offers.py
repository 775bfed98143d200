"""Headings of the authority file that could name a topic, found from the topic's words."""

from collections.abc import Sequence
from itertools import combinations

from app.headings.authority.file import AuthorityFile, authority_file
from app.headings.authority.lcsh import Term
from app.headings.labels import search_key, search_words
from app.headings.search import Hit, hits_of

TOPIC_WORDS = 8
_LINKING_WORDS = frozenset(["and", "of", "the", "in", "for", "to", "on", "with", "a", "against"])


def headings_for_words(words: Sequence[str], limit: int = 8) -> list[Hit]:
    """Authority records whose label or variant is made of a topic's words, given best first."""
    phrases = [stems for word in words[:20] if (stems := tuple(map(_stem, _content_words(word))))]
    weights: dict[str, float] = {}
    for place, phrase in enumerate(phrases):
        for stem in phrase:
            weights.setdefault(stem, 1 / (place + 3))
    with authority_file() as authority:
        terms = _terms_with(authority, phrases[:TOPIC_WORDS])
    scored = [(_coverage(term, weights), term) for term in terms if term[1].is_usable]
    scored.sort(key=lambda pair: -pair[0])
    return hits_of((term for score, term in scored if score), limit)


def _terms_with(authority: AuthorityFile, phrases: list[tuple[str, ...]]) -> list[Term]:
    wanted = phrases + [first + second for first, second in combinations(phrases, 2)]
    return [term for stems in wanted for term in authority.containing(stems, 8)]


def _content_words(text: str) -> list[str]:
    return [word for word in search_words(text) if word not in _LINKING_WORDS]


def _stem(word: str) -> str:
    """Topics have lemmas where headings have plurals: "minority" must find "Minorities"."""
    for ending in ("ies", "es", "s", "y", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            return word.removesuffix(ending)
    return word


def _coverage(term: Term, weights: dict[str, float]) -> float:
    """The weight of the topic's words in the term, cut sharply by any word that is not theirs."""
    key, record = term
    stems = set(map(_stem, _content_words(key)))
    shared = stems & weights.keys()
    if 2 * len(shared) <= len(stems):
        return 0
    score = sum(weights[stem] for stem in shared) * (len(shared) / len(stems)) ** 3
    return score if key == search_key(record.label) else 0.8 * score
