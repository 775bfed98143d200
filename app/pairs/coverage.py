"""How well the pairs cover the collection, and where they are thin or blunt."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.corpus import Corpus
from app.headings.models import Heading
from app.headings.store import all_headings
from app.pairs.curated import Curated, Pairs, as_matrices, curated_pairs
from app.pairs.derivation import Derived

COMMON_IN_SITES = 0.8
FEWEST_SITES = 3  # with fewer, being in all of them says nothing
MANY_HEADINGS = 5
ALIKE = 0.8


class LabelledWord(NamedTuple):
    word: str
    occurrences: int
    site_share: float
    headings: int
    main_heading: int  # its id


@dataclass(frozen=True, eq=False)
class PairCoverage:
    corpus: Corpus
    pairs: Pairs

    @cached_property
    def headings_by_word(self) -> np.ndarray:
        return np.diff(self.pairs.weights.indptr)

    @property
    def labelled_words(self) -> int:
        return int(np.count_nonzero(self.headings_by_word))

    @property
    def share_of_vocabulary(self) -> float:
        return self.labelled_words / max(len(self.corpus.vocabulary), 1)

    @property
    def share_of_text(self) -> float:
        counts = self.corpus.word_counts
        return float(counts[self.headings_by_word > 0].sum() / max(counts.sum(), 1))

    @property
    def headings_per_word(self) -> float:
        return self.pairs.weights.nnz / max(self.labelled_words, 1)

    def headings_with(self, word_count: int) -> list[int]:
        ids = self.pairs.heading_ids
        words = np.bincount(self.pairs.weights.indices, minlength=len(ids))
        return [ids[place] for place in np.flatnonzero(words == word_count)]

    @cached_property
    def common_words(self) -> np.ndarray:
        """Labelled words that nearly every site has, commonest first. One mostly left to "none"
        has been dealt with."""
        labelled = self.pairs.weights.sum(axis=1) > 0.5
        enough = len(self.corpus.site_ids) >= FEWEST_SITES
        words = np.flatnonzero(labelled & (self.corpus.site_shares >= COMMON_IN_SITES) & enough)
        return words[np.argsort(-self.corpus.word_counts[words], kind="stable")]

    @cached_property
    def shared_words(self) -> np.ndarray:
        words = np.flatnonzero(self.headings_by_word >= MANY_HEADINGS)
        return words[np.argsort(-self.headings_by_word[words], kind="stable")]

    @cached_property
    def near_duplicates(self) -> list[tuple[int, int, float]]:
        """Headings whose vectors point almost the same way, with their cosine, closest first."""
        vectors = self.pairs.vectors @ sparse.diags_array(self.corpus.idf)
        lengths = np.sqrt(vectors.multiply(vectors).sum(axis=1))
        vectors = sparse.diags_array(1 / np.maximum(lengths, 1e-12)) @ vectors
        cosines = (vectors @ vectors.T).tocoo()
        close = np.flatnonzero((cosines.data >= ALIKE) & (cosines.row < cosines.col))
        close = close[np.argsort(-cosines.data[close], kind="stable")]
        ids = np.array(self.pairs.heading_ids)
        columns = ids[cosines.row[close]], ids[cosines.col[close]], cosines.data[close]
        return list(zip(*(column.tolist() for column in columns), strict=True))

    def described(self, word: int) -> LabelledWord:
        split = self._split(word)
        return LabelledWord(
            self.corpus.vocabulary[word],
            int(self.corpus.word_counts[word]),
            float(self.corpus.site_shares[word]),
            len(split),
            max(split, key=split.__getitem__),
        )

    def _split(self, word: int) -> dict[int, float]:
        """By heading's id."""
        weights, ids = self.pairs.weights, self.pairs.heading_ids
        cells = range(weights.indptr[word], weights.indptr[word + 1])
        return {ids[weights.indices[cell]]: weights.data[cell] for cell in cells}

    def labelled_only_here(self, other: "PairCoverage") -> list[str]:
        """Commonest first."""
        words = np.flatnonzero((self.headings_by_word > 0) & (other.headings_by_word == 0))
        words = words[np.argsort(-self.corpus.word_counts[words], kind="stable")]
        return [self.corpus.vocabulary[word] for word in words]

    def split_otherwise(self, other: "PairCoverage") -> list[str]:
        """Words labelled in both of which a twentieth or more changes hands, most first."""
        moved = abs(self.pairs.weights - other.pairs.weights).sum(axis=1) / 2
        words = np.flatnonzero(
            (moved >= 0.05) & (self.headings_by_word * other.headings_by_word > 0)
        )
        words = words[np.argsort(-moved[words], kind="stable")]
        return [self.corpus.vocabulary[word] for word in words]


def coverage_of(db: Session, collection: Collection, corpus: Corpus) -> PairCoverage:
    curated = curated_pairs(db, collection, corpus)
    return PairCoverage(corpus, as_matrices(curated, corpus.analyser))


def coverage_with(
    db: Session, collection: Collection, corpus: Corpus, field_weights: Mapping[str, float]
) -> PairCoverage:
    """As it would be if the fields counted otherwise."""
    now = curated_pairs(db, collection, corpus)
    then = Curated(Derived(now.derived.headings, now.derived.counts, field_weights), now.edits)
    return PairCoverage(corpus, as_matrices(then, corpus.analyser))


def deprecated_headings(db: Session, collection: Collection) -> list[Heading]:
    return list(all_headings(db, collection, Heading.deprecated.is_(True)))
