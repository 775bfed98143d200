"""A looser vocabulary, in which "fugitive" partly matches "fugitive slaves", and "migrants"
partly matches "migration"."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy import sparse

from app.runs.vectors import unit_rows
from app.text.analyser import Analyser
from app.text.stop_words import is_standard_stop_word

STEM_LETTERS = 6
PARTLY = 0.5


class Terms:
    """Each word of the vocabulary stands for itself, its parts if it is a phrase, and its stems."""

    def __init__(self, analyser: Analyser, counts: sparse.csr_array, worth: np.ndarray) -> None:
        """`worth` is how much an occurrence of each word counts, from 0 to 1."""
        self._language = analyser.language
        self._columns: dict[str, int] = {}
        cells = [
            (word, self._columns.setdefault(term, len(self._columns)), weight)
            for word, key in enumerate(analyser.keys)
            for term, weight in self._terms_of(key)
        ]
        self.of_words = _matrix(cells, (len(analyser.keys), len(self._columns)))
        self._counted = sparse.csr_array(
            sparse.diags_array(worth, dtype=np.float32) @ self.of_words
        )
        pages = counts.shape[0]
        pages_with = np.bincount(counts.indices, minlength=counts.shape[1]) @ (self.of_words > 0)
        self.idf = np.log((pages + 1) / (np.minimum(pages_with, pages) + 0.5)).astype(np.float32)

    def _terms_of(self, key: str) -> Iterator[tuple[str, float]]:
        yield key, 1.0
        for word in self.words_of(key):
            yield f"{word[:STEM_LETTERS]}*", PARTLY
            if word != key:
                yield word, PARTLY

    def words_of(self, key: str) -> list[str]:
        return [word for word in key.split(" ") if not is_standard_stop_word(word, self._language)]

    def counts(self, word_counts: sparse.csr_array) -> sparse.csr_array:
        return word_counts.astype(np.float32) @ self._counted

    def vectors(self, term_counts: sparse.csr_array) -> sparse.csr_array:
        return unit_rows(term_counts.log1p(), self.idf)

    def portions(self, names: Iterable[Sequence[str]]) -> sparse.csr_array:
        """Each term's portion of each name, which is a list of keys. A rarer term has more.

        A term that no page has keeps its portion, so that the rest cannot pass for the whole name.
        """
        cells, rarest, rows = [], self.idf.max(initial=0), 0
        for rows, keys in enumerate(names, 1):
            terms = dict(pair for key in keys for pair in self._terms_of(key))
            found = [(self._columns.get(term), weight) for term, weight in terms.items()]
            parts = [(at, w * (rarest if at is None else self.idf[at])) for at, w in found]
            whole = sum(part for _, part in parts)
            cells += [(rows - 1, at, part / whole) for at, part in parts if at is not None]
        return _matrix(cells, (rows, len(self._columns)))


def _matrix(cells: list[tuple[int, int, float]], shape: tuple[int, int]) -> sparse.csr_array:
    rows, columns, values = np.array(cells, dtype=np.float64).reshape(-1, 3).T
    places = (rows.astype(np.int32), columns.astype(np.int32))
    return sparse.csr_array((values.astype(np.float32), places), shape)
