"""The collection's own list of headings, with what its librarians have said of their words."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.memoization import remembered
from app.collections.models import Collection
from app.corpus.heading_text import describing_sentences
from app.corpus.rules import Choice, word_choices
from app.headings.labels import label_key, main_heading
from app.headings.models import Heading
from app.pairs.curated import load_edits
from app.suggest.documents import Document
from app.suggest.multilingual import ANY
from app.suggest.queries import Concept, Query, name_of, query_for
from app.suggest.reader import Reader
from app.suggest.state import NotReadyError
from app.suggest.terms import terms_of
from app.vocabulary.builtin import prior_of_label
from app.vocabulary.natural_order import spoken

MOST_AT_ONCE = 100  # labels that are embedded while someone waits


@dataclass(frozen=True, eq=False)
class HeadingList:
    queries: list[Query]
    vectors: np.ndarray  # headings × dimensions
    broader: dict[str, list[str]]  # by label, as far as their records say
    # As the multilingual model reads them. Its own labels suit its sites better than the other's.
    multilingual_vectors: np.ndarray | None = None

    def vectors_for(self, document: Document) -> np.ndarray:
        own = self.multilingual_vectors if document.is_multilingual else None
        return self.vectors if own is None else own

    @cached_property
    def rows(self) -> dict[int | None, int]:
        """By heading id."""
        return {query.concept.id: row for row, query in enumerate(self.queries)}

    @cached_property
    def _rows_by_name(self) -> dict[str, int]:
        concepts = [query.concept for query in self.queries]
        by_label = {label_key(one.label): row for row, one in enumerate(concepts)}
        return {one.uri: row for row, one in enumerate(concepts) if one.uri} | by_label

    def row_of(self, concept: Concept, key: str) -> int | None:
        """The list's own copy of a vocabulary's heading, whose `label_key` is given."""
        return self._rows_by_name.get(concept.uri or key, self._rows_by_name.get(key))

    def id_of(self, concept: Concept) -> int | None:
        row = self.row_of(concept, label_key(concept.label))
        return None if row is None else self.queries[row].concept.id


# By heading: the edits to its words, and the text and query that were made with them.
_Made = dict[Concept, tuple[object, str, Query]]


class _Record(NamedTuple):
    concept: Concept
    variants: list[str]
    describing: list[str]
    broader: list[str]
    prior: float
    breadth: float


def heading_list(db: Session, collection: Collection, reader: Reader) -> HeadingList:
    """Most edits are to one heading's words, so what the others' records gave is used again."""
    language = collection.language
    revision = db.scalar(select(Collection.headings_revision).filter_by(id=collection.id))
    records, made = remembered(
        collection, "records", (revision, language), lambda: (_records(db, collection), _Made())
    )
    weights, blocked, stopped = _curated(db, collection)
    texts, queries = [], []
    for concept, variants, describing, _, prior, breadth in records:
        own, barred = weights.get(concept.id or 0, {}), stopped
        if concept.id in blocked:
            barred = stopped | blocked[concept.id]
        edits = [*own.items()], barred
        if (found := made.get(concept)) is None or found[0] != edits:
            query = query_for(concept, language, prior, variants, describing, own, barred, breadth)
            text = _text_of(concept.label, [*describing, ", ".join(own)])
            found = made[concept] = edits, text, query
        texts.append(found[1])
        queries.append(found[2])
    if not reader.keeps and reader.missing(texts) > MOST_AT_ONCE:
        raise NotReadyError
    broader = {one.concept.label: one.broader for one in records if one.broader}
    others = reader.vectors(texts, [ANY] * len(texts)) if reader.multilingual else None
    return HeadingList(queries, reader.vectors(texts), broader, others)


def _records(db: Session, collection: Collection) -> list[_Record]:
    """Without the deprecated headings. One that LCSH lacks gets the list's usual prior."""
    columns = (Heading.variants, Heading.notes, Heading.description, Heading.broader)
    query = select(Heading.id, Heading.label, Heading.uri, *columns)
    query = query.filter_by(collection_id=collection.id, deprecated=False).order_by(Heading.id)
    headings, language = db.execute(query).all(), collection.language
    known = [prior_of_label(main_heading(row.label)) for row in headings]
    usual = float(np.mean([one for one in known if one is not None] or [0]))
    breadths = _breadths([set(terms_of(name_of(row.label), language)[::2]) for row in headings])
    return [
        _Record(
            Concept(row.id, row.label, row.uri),
            row.variants,
            [*(one for note in row.notes for one in describing_sentences(note)), row.description],
            row.broader,
            0.0 if prior is None else prior - usual,
            breadth,
        )
        for row, prior, breadth in zip(headings, known, breadths, strict=True)
    ]


def _text_of(label: str, sentences: list[str]) -> str:
    return ". ".join(filter(None, [spoken(label), *(one.strip() for one in sentences)]))


def _curated(
    db: Session, collection: Collection
) -> tuple[dict[int, dict[str, float]], dict[int, set[int]], set[int]]:
    """By heading, the words that were added or pinned, and the blocked; then the stop words."""
    weights: defaultdict[int, dict[str, float]] = defaultdict(dict)
    blocked: defaultdict[int, set[int]] = defaultdict(set)

    def lemma(word: str) -> list[int]:
        """To block a phrase leaves its words."""
        terms = terms_of(word, collection.language)
        return terms[:1].tolist() if len(terms) == 2 else []

    for edits in load_edits(db, collection).values():
        for heading_id, edit in edits.items():
            if edit.blocked:
                blocked[heading_id].update(lemma(edit.word))
            else:
                weights[heading_id][edit.word] = 1.0 if edit.weight is None else edit.weight
    stopped = (
        word for word, choice in word_choices(db, collection).values() if choice == Choice.STOP
    )
    return weights, blocked, {term for word in stopped for term in lemma(word)}


def _breadths(labels: list[set[int]]) -> list[float]:
    """A list is finest around the collection's own subject, so many labels contain that one's."""
    having = defaultdict(set)
    for heading, words in enumerate(labels):
        for word in words:
            having[word].add(heading)
    within = (set.intersection(*(having[w] for w in words)) if words else {0} for words in labels)
    return [(len(headings) - 1) / len(labels) for headings in within]
