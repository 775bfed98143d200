"""Picks a site's candidate headings, and gathers every source's features for them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from app.batching import batches
from app.suggest.background import Background, passage_words
from app.suggest.comparison import Bags, Comparison, Features
from app.suggest.documents import Document
from app.suggest.listed import HeadingList
from app.suggest.multilingual import ANY
from app.suggest.queries import Concept, Weighted
from app.suggest.reader import Reader
from app.suggest.sources import expansion, label_match, meaning, priors, tfidf
from app.suggest.sources.neighbours import Feedback, Neighbourhood, Usage, usage_of
from app.suggest.terms import TERMS
from app.suggest.unlisted import Vocabulary
from app.vectors import largest, unit
from app.vocabulary.natural_order import spoken

SOURCES = (meaning, tfidf, expansion, label_match, priors)
BY_MEANING, BY_WORDS, BY_NEIGHBOURS = 60, 30, 30  # of a long list
BATCH = 128
LEVELS = ("intercept", "candidates", "best site cosine", "best tf-idf")


class Outside(NamedTuple):
    vocabulary: Vocabulary
    among: int  # its first so many headings
    reader: Reader


@dataclass(frozen=True, eq=False)
class Candidates:
    """The listed ones, and then the unlisted. Each group's features compare it within itself."""

    document: Document
    groups: list[Comparison]
    around: Neighbourhood
    usage: Usage

    @cached_property
    def concepts(self) -> list[Concept]:
        return [query.concept for group in self.groups for query in group.queries]

    @cached_property
    def ids(self) -> list[int | None]:
        return [concept.id for concept in self.concepts]

    @cached_property
    def features(self) -> Features:
        parts = [_read(group) for group in self.groups]
        read = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        learnt, covered = self.around.features(self.ids, self.usage), self.usage.coverage
        listed = np.array([one is not None for one in self.ids])
        return (
            {f"{name}, listed": listed * one for name, one in read.items()}
            | {f"{name}, unlisted": ~listed * one for name, one in read.items()}
            | {f"{name}, fading": listed * (1 - covered) * one for name, one in read.items()}
            | learnt
            | {f"{name}, growing": covered * one for name, one in learnt.items()}
        )

    def table(self, names: Sequence[str]) -> np.ndarray:
        """Candidates × features."""
        return np.array([self.features[name] for name in names], np.float32).T


def _read(group: Comparison) -> Features:
    found = {name: one for source in SOURCES for name, one in source.features(group).items()}
    # These are the same for all of a site's headings, and so only calibrate.
    levels = {
        "intercept": 1.0,
        "candidates": np.log(len(group.queries) / 100),
        "best site cosine": found["site cosine"].max(),
        "best tf-idf": found["tf-idf"].max(),
    }
    return found | {name: np.full(len(group.queries), one) for name, one in levels.items()}


@dataclass(frozen=True, eq=False)
class Retriever:
    background: Background
    listed: HeadingList
    expansions: Mapping[int | None, Weighted]
    feedback: Feedback
    portraits: np.ndarray  # of `feedback.sites`

    def candidates(
        self,
        portrayed: Iterator[tuple[Document, np.ndarray]],
        outside: Outside | None,
        *,
        as_if_new: bool = False,
    ) -> Iterator[Candidates]:
        """`as_if_new` takes off the list what only the site's own decision put there."""
        usage = self._usage
        for batch in batches(portrayed, BATCH):
            documents = [document for document, _ in batch]
            own = np.array([portrait for _, portrait in batch])
            likeness = own @ self.portraits.T
            found: list[list[int]] = [[] for _ in batch]
            if outside:
                vocabulary, among, reader = outside
                found = vocabulary.candidates(documents, among, reader.cache)
            for document, portrait, alike, rows in zip(
                documents, own, likeness, found, strict=True
            ):
                around = Neighbourhood(
                    self.feedback, self.portraits, portrait, alike, document.site_id
                )
                hidden = self._added_by(document.site_id) if as_if_new and outside else set()
                groups = []
                if len(document.shares):
                    groups = [self._listed(document, around, hidden)]
                    if outside:
                        groups.append(self._unlisted(document, outside, rows, hidden))
                yield Candidates(document, [one for one in groups if one.queries], around, usage)

    def _listed(self, document: Document, around: Neighbourhood, hidden: set[int]) -> Comparison:
        listed, background = self.listed, self.background.around(document)
        vectors = listed.vectors_for(document)
        chosen = list(range(len(listed.queries)))
        if len(chosen) > BY_MEANING + BY_WORDS:
            words = np.zeros(TERMS, np.float32)
            in_passages = document.passage_weights @ passage_words(document, self.background.idf)
            words[document.terms] = in_passages + document.title_counts * in_passages.max(initial=0)
            by_words = self._list_words.times(words)
            by_meaning = vectors @ (document.vector + background.centred(document.vector))
            proposed = (listed.rows.get(one) for one in around.proposals(BY_NEIGHBOURS))
            chosen = [
                *largest(by_meaning, BY_MEANING).tolist(),
                *largest(by_words, BY_WORDS if len(document.vector) else 3 * BY_WORDS).tolist(),
                *(row for row in proposed if row is not None),
            ]
            confirmed = self.feedback.by_topic.get(document.site_id or 0, ())
            chosen += [listed.rows[one] for one in confirmed if one in listed.rows]
        rows = sorted(set(chosen) - hidden)
        queries = [listed.queries[row] for row in rows]
        scarcity = len(listed.rows) / (len(listed.rows) + len(self.background.site_vectors))
        return Comparison(document, queries, vectors[rows], background, self.expansions, scarcity)

    def _unlisted(
        self, document: Document, outside: Outside, rows: list[int], hidden: set[int]
    ) -> Comparison:
        queries, vocabulary = {}, outside.vocabulary
        for row in rows:
            query, key = vocabulary.query(row)
            if (own := self.listed.row_of(query.concept, key)) is None or own in hidden:
                queries[row] = query
        vectors = vocabulary.vectors(list(queries))
        if document.is_multilingual:
            # The map between the models blurs a label, so the site's own model reads it too.
            labels = [spoken(query.concept.label) for query in queries.values()]
            vectors = unit(vectors + outside.reader.vectors(labels, [ANY] * len(labels)))
        background = self.background.around(document)
        return Comparison(document, list(queries.values()), vectors, background, {})

    @cached_property
    def _usage(self) -> Usage:
        return usage_of(self.feedback, self.listed.rows)

    @cached_property
    def _list_words(self) -> Bags:
        return Bags([query.words for query in self.listed.queries]).weighted(self.background.idf, 2)

    @cached_property
    def is_grown(self) -> bool:
        """Whether the list came from accepting headings: few are unused, and many used once."""
        uses = [self.feedback.uses[heading] for heading in self.listed.rows]
        return uses.count(1) > 3 * (uses.count(0) + 1)

    def _added_by(self, site_id: int | None) -> set[int]:
        own = self.feedback.accepted.get(site_id or 0, ()) if self.is_grown else ()
        rows = self.listed.rows
        return {rows[one] for one in own if self.feedback.uses[one] == 1 and one in rows}
