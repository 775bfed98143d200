"""A site, or any other text, as the sources of evidence read it."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from app.suggest.terms import TERMS, counted, function_words, phrases_in, terms_of
from app.vectors import unit

LEAST_WORDS = 4  # different ones, besides stop words
TITLE_WEIGHT = 0.5  # in a site's one vector, against 1 for its passages


class Body(NamedTuple):
    """The pages. Words read every passage, and meaning the first few, which are an even spread."""

    vectors: np.ndarray  # those passages × dimensions; there are no dimensions without a model
    keys: np.ndarray  # the vectors of their keyphrases
    words: np.ndarray  # in each of those passages
    sequence: np.ndarray  # their terms, in order
    function_words: np.ndarray
    counts: sparse.csr_array  # every passage × terms

    @classmethod
    def read(
        cls,
        passages: Sequence[str],
        words: Sequence[float],
        vectors: np.ndarray,
        keys: np.ndarray,
        language: str,
    ) -> Self:
        terms, spread = [terms_of(text, language) for text in passages], len(vectors)
        return cls(
            vectors.astype(np.float16),
            keys.astype(np.float16),
            np.array(words[:spread], np.float32),
            np.concatenate([*terms[:spread], np.zeros(0, np.int32)]),
            function_words(passages[:spread], language),
            counted(terms),
        )

    def packed(self) -> bytes:
        """A line of JSON, then the arrays. `np.load` is slow to parse its headers."""
        counts = self.counts
        arrays = (*self[:-1], counts.data.astype(np.float16), counts.indices, counts.indptr)
        header = json.dumps([(array.dtype.str, array.shape) for array in arrays])
        return b"".join([f"{header}\n".encode(), *(array.tobytes() for array in arrays)])

    @classmethod
    def unpacked(cls, packed: bytes) -> Self:
        stream = io.BytesIO(packed)
        arrays = [np.empty(shape, kind) for kind, shape in json.loads(stream.readline())]
        for array in arrays:
            stream.readinto(array.ravel().data)
        *dense, data, terms, starts = arrays
        counts = sparse.csr_array(
            (data.astype(np.float32), terms, starts), (len(starts) - 1, TERMS)
        )
        return cls._make([*dense, counts])


@dataclass(frozen=True, eq=False)
class Document:
    body: Body
    title_terms: np.ndarray  # of the title and the description
    title_vector: np.ndarray  # zeros if it has neither
    title_keys: np.ndarray
    site_id: int | None = None
    is_multilingual: bool = False  # read by the model for languages other than English

    @cached_property
    def passage_vectors(self) -> np.ndarray:
        return self.body.vectors.astype(np.float32)

    @cached_property
    def shares(self) -> np.ndarray:
        """How much of the text each embedded passage stands for."""
        return self.body.words / max(self.body.words.sum(), 1)

    @cached_property
    def body_vector(self) -> np.ndarray:
        return self.shares @ self.passage_vectors

    @cached_property
    def vector(self) -> np.ndarray:
        return unit(unit(self.body_vector) + TITLE_WEIGHT * self.title_vector)

    @cached_property
    def terms(self) -> np.ndarray:
        """Those that it has, ascending. They are the columns of `counts`."""
        return np.unique(np.concatenate([self.body.counts.indices, self.title_terms]))

    @cached_property
    def counts(self) -> sparse.csr_array:
        """Every passage × its own terms."""
        counts = self.body.counts
        columns = self.terms.searchsorted(counts.indices).astype(np.int32)
        return sparse.csr_array(
            (counts.data, columns, counts.indptr), (counts.shape[0], len(self.terms))
        )

    @cached_property
    def passage_weights(self) -> np.ndarray:
        """Of every passage. A long one counts for more than a short one, but not in proportion."""
        roots = np.sqrt(self.counts.sum(axis=1))
        return roots / max(roots.sum(), 1)

    @cached_property
    def is_thin(self) -> bool:
        """A sentence model takes a word or two by their spelling as much as by their sense."""
        return len(self.terms) < 2 * LEAST_WORDS

    @property
    def log_length(self) -> float:
        """The more passages, the surer is a share of them."""
        return float(np.log(self.body.counts.shape[0]))

    @cached_property
    def title_counts(self) -> np.ndarray:
        columns = self.terms.searchsorted(self.title_terms)
        return np.bincount(columns, minlength=len(self.terms)).astype(np.float32)

    @cached_property
    def totals(self) -> np.ndarray:
        """How often it has each of its terms."""
        counts = self.counts
        return np.bincount(counts.indices, counts.data, len(self.terms)) + self.title_counts

    @cached_property
    def title_phrases(self) -> np.ndarray:
        return np.unique(phrases_in(self.title_terms))

    @cached_property
    def phrases(self) -> np.ndarray:
        """Those of the title and the embedded passages, ascending, with repeats."""
        return np.sort(np.concatenate([phrases_in(self.body.sequence), self.title_phrases]))

    def columns(self, terms: np.ndarray) -> np.ndarray:
        """Each term's place among its own, or -1."""
        if not len(self.terms):
            return np.full(len(terms), -1)
        places = np.minimum(self.terms.searchsorted(terms), len(self.terms) - 1)
        return np.where(self.terms[places] == terms, places, -1)
