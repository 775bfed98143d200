"""One document beside some headings. It holds the measures that several sources need."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from app.suggest.background import Background, centred_headings, passage_words
from app.suggest.documents import Document
from app.suggest.queries import Query, Weighted

Features = dict[str, np.ndarray]  # each has a number for every heading

TEMPERATURE = 0.05  # the softmax over cosines with which the sentence model was trained


@dataclass(frozen=True, eq=False)
class Comparison:
    document: Document
    queries: Sequence[Query]
    vectors: np.ndarray  # headings × dimensions
    background: Background
    expansions: Mapping[int | None, Weighted]  # by heading id
    scarcity: float = 0.0  # headings ÷ (headings + sites), of a list

    @cached_property
    def cosines(self) -> np.ndarray:
        """Embedded passages × headings."""
        return self.document.passage_vectors @ self.vectors.T

    @cached_property
    def centred_cosines(self) -> np.ndarray:
        passages = self.background.centred(self.document.passage_vectors)
        return passages @ centred_headings(self.vectors).T

    @cached_property
    def passage_words(self) -> sparse.csr_array:
        return passage_words(self.document, self.background.idf)

    @cached_property
    def own_words(self) -> "Bags":
        return Bags([query.words for query in self.queries]).weighted(self.background.idf, 2)

    @cached_property
    def word_cosines(self) -> np.ndarray:
        """Every passage × headings."""
        return self.passage_words @ self.own_words.within(self.document)

    def named(self, presence: np.ndarray | sparse.csr_array) -> np.ndarray:
        """Texts × headings: how much of the best of its names each has, a rarer term counting more.

        `presence` is texts × the document's terms, from 0 to 1.
        """
        portions, firsts = self._names
        return np.maximum.reduceat(presence @ portions, firsts, axis=1)

    @cached_property
    def naming(self) -> np.ndarray:
        """Every passage × headings. Half of a name is worth an eighth of the whole."""
        return self.named(self.document.counts.sign()) ** 3

    @cached_property
    def _names(self) -> tuple[np.ndarray, np.ndarray]:
        names = [name for query in self.queries for name in query.names]
        bags = Bags([Weighted(name, np.ones(len(name), np.float32)) for name in names])
        firsts = np.cumsum([0, *(len(query.names) for query in self.queries[:-1])])
        return bags.weighted(self.background.idf, 1).within(self.document), firsts


class Bags:
    """Weighted terms of many headings, end to end."""

    def __init__(self, bags: Sequence[Weighted]) -> None:
        self.count = len(bags)
        self.owners = np.repeat(np.arange(len(bags)), [len(bag.terms) for bag in bags])
        self.terms = np.concatenate([np.zeros(0, np.int32), *(bag.terms for bag in bags)])
        self.weights = np.concatenate([np.zeros(0, np.float32), *(bag.weights for bag in bags)])

    def weighted(self, idf: np.ndarray | None, norm: int) -> "Bags":
        """Times idf, and then at length 1 in that norm."""
        if idf is not None:
            self.weights = self.weights * idf[self.terms]
        lengths = np.bincount(self.owners, self.weights**norm, self.count) ** (1 / norm)
        self.weights = self.weights / np.maximum(lengths, 1e-9)[self.owners]
        return self

    def times(self, by_term: np.ndarray) -> np.ndarray:
        """Each bag's product with a dense vector over all terms."""
        return np.bincount(self.owners, self.weights * by_term[self.terms], self.count)

    def within(self, document: Document) -> np.ndarray:
        """The document's terms × bags."""
        columns = document.columns(self.terms)
        table, held = np.zeros((len(document.terms), self.count), np.float32), columns >= 0
        np.add.at(table, (columns[held], self.owners[held]), self.weights[held].astype(np.float32))
        return table


def votes(cosines: np.ndarray, temperature: float = TEMPERATURE) -> np.ndarray:
    """Each passage's one vote, shared among the headings and a rival whose cosine is 0."""
    odds = np.exp(cosines / temperature)
    return odds / (odds.sum(axis=1, keepdims=True) + 1)


def relative(values: np.ndarray, slight: float) -> np.ndarray:
    """Against the best heading's, unless even that is `slight`."""
    return values / (values.max(initial=0) + slight)
