"""Sites that have the words, ranked by BM25, and the passage of each that has them best."""

from collections.abc import Iterable, Sequence
from math import log
from typing import NamedTuple

from tantivy import Occur, Query, Schema, Searcher

from app.search.analysis import Clause, forms_of
from app.search.excerpts import Pattern
from app.search.index import PASSAGES, SITES, Indexes


class Located(NamedTuple):
    """A part of a page's text, as `embeddings.passages.passage` cuts it."""

    digest: str
    part: int
    parts: int


class WordSearch:
    """A word stands for its forms in each site's own language. A quoted one stands for itself."""

    def __init__(
        self,
        indexes: Indexes,
        clauses: Sequence[Clause],
        in_a_row: Sequence[str],
        languages: Iterable[str],
    ) -> None:
        """`in_a_row` is all that was typed. To have it so is not needed, but counts."""
        self._indexes, self._in_a_row = indexes, [{term} for term in in_a_row]
        self._patterns = {
            language: [self._pattern(clause, language) for clause in clauses]
            for language in languages
        }

    def _pattern(self, clause: Clause, language: str) -> Pattern:
        if clause.is_quoted or len(clause.terms) > 1:
            return [{term} for term in clause.terms]
        sites, [term] = self._indexes.sites, clause.terms
        return [forms_of(term, language, sites, "text") | forms_of(term, language, sites, "title")]

    def patterns(self, language: str) -> list[Pattern]:
        """What to mark in a site's text."""
        own = self._patterns.get(language, [])
        return own if self._in_a_row in own else [*own, self._in_a_row]

    def scores(self) -> dict[int, float]:
        """Of every site that meets all the clauses, the best first."""
        searcher = self._indexes.sites

        def anywhere(pattern: Pattern) -> Query:
            return _any(_query(searcher, SITES, field, pattern) for field in ("title", "text"))

        by_language = (
            _all([_only(SITES, "language", language), *map(anywhere, patterns)])
            for language, patterns in self._patterns.items()
        )
        query = [(Occur.Must, _any(by_language))]
        if len(self._in_a_row) > 1 and not any(
            self._in_a_row in p for p in self._patterns.values()
        ):
            query.append((Occur.Should, anywhere(self._in_a_row)))
        hits = searcher.search(Query.boolean_query(query), searcher.num_docs + 1, count=False).hits
        ids = searcher.fast_field_values("site", [address for _, address in hits])
        return {int(site_id or 0): score for site_id, (score, _) in zip(ids, hits, strict=True)}

    def best_passage(self, site_id: int, language: str) -> Located | None:
        searcher = self._indexes.passages
        words = _any(_query(searcher, PASSAGES, "text", one) for one in self.patterns(language))
        query = _all([_only(PASSAGES, "site", site_id), words])
        # With a count the library walks the site's passages, and not the words' through all sites.
        for _, address in searcher.search(query, 1, count=True).hits:
            found = searcher.doc(address)
            return Located(found["digest"][0].decode(), found["part"][0], found["parts"][0])
        return None


def _query(searcher: Searcher, schema: Schema, field: str, pattern: Pattern) -> Query:
    if len(pattern) > 1:
        return Query.phrase_query(schema, field, [min(terms) for terms in pattern])
    # All forms get the idf of the commonest, or a rare one would outweigh the word that was typed.
    idfs = {term: _idf(searcher, field, term) for term in sorted(pattern[0])}
    least = min(idfs.values())
    return Query.disjunction_max_query(
        [
            Query.boost_query(Query.term_query(schema, field, term, "freq"), least / idf)
            for term, idf in idfs.items()
        ]
    )


def _idf(searcher: Searcher, field: str, term: str) -> float:
    having = min(searcher.doc_freq(field, term), searcher.num_docs)  # it counts deleted ones too
    return log(1 + (searcher.num_docs - having + 0.5) / (having + 0.5))


def _only(schema: Schema, field: str, value: str | int) -> Query:
    return Query.const_score_query(Query.term_query(schema, field, value, "basic"), 0)


def _all(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Must, query) for query in queries])


def _any(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])
