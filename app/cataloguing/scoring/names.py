"""How fully a text says what a heading is called."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from app.cataloguing.scoring.terms import Terms

Name = Sequence[str]  # the keys of a label or of a variant

# All of a heading's curated words serve as one more name, which counts for less than a real one.
WORDS_AS_A_NAME = 0.6


class Names:
    def __init__(
        self, terms: Terms, names: Sequence[Sequence[Name]], vectors: sparse.csr_array
    ) -> None:
        """`names` has each heading's label, then its variants. `vectors` is headings × terms."""
        scale = WORDS_AS_A_NAME / np.maximum(vectors.sum(axis=1), 1e-9)
        spelt = terms.portions(name for own in names for name in own)
        self._portions = sparse.vstack([sparse.diags_array(scale) @ vectors, spelt]).T.tocsr()
        # Layer n holds each heading's nth name, so that the best of them is a few array steps.
        sizes = np.array([len(own) for own in names], dtype=int)
        starts = len(names) + np.cumsum(sizes) - sizes
        having = [np.flatnonzero(sizes > n) for n in range(sizes.max(initial=0))]
        self._layers = [(headings, starts[headings] + n) for n, headings in enumerate(having)]
        self.breadth = _breadth(
            [{w for key in own[0] for w in terms.words_of(key)} for own in names]
        )

    def __len__(self) -> int:
        return self._portions.shape[1]

    def said_in(self, presence: sparse.csr_array) -> np.ndarray:
        """Texts × headings, from how surely each text has each term. All lie in 0..1."""
        said = (presence @ self._portions).toarray()
        best = said[:, : len(self.breadth)].copy()
        for headings, names in self._layers:
            best[:, headings] = np.maximum(best[:, headings], said[:, names])
        return best


class TellingWords:
    """A heading's words, each as far as it is this heading's alone: among many headings for
    African Americans, it is "Baptists" that tells."""

    def __init__(self, vectors: sparse.csr_array, terms: Terms, counts: sparse.csr_array) -> None:
        """`vectors` is headings × terms, and `counts` the collection's pages × words."""
        shares = vectors @ sparse.diags_array(1 / np.maximum(vectors.sum(axis=0), 1e-9))
        self._portions = shares.T @ sparse.diags_array(1 / np.maximum(shares.sum(axis=1), 1e-9))
        totals = terms.counts(sparse.csr_array(counts.sum(axis=0)[None, :])).toarray()[0]
        self._rates = totals / max(counts.sum(), 1)

    def present(self, presence: sparse.csr_array) -> np.ndarray:
        """Texts × headings, in 0..1."""
        return (presence @ self._portions).toarray()

    def used(self, counts: sparse.csr_array, lengths: np.ndarray) -> np.ndarray:
        """Texts × headings: roughly how many times as often as in the whole collection."""
        expected = np.repeat(lengths, np.diff(counts.indptr)) * self._rates[counts.indices]
        ratios = counts.copy()
        ratios.data = np.log1p(counts.data / (expected + 0.5)).astype(np.float32)
        return np.expm1(self.present(ratios))


def _breadth(labels: list[set[str]]) -> np.ndarray:
    """How many other labels contain each: a list is finest around the collection's own subject."""
    having: dict[str, set[int]] = {}
    for heading, words in enumerate(labels):
        for word in words:
            having.setdefault(word, set()).add(heading)
    within = (
        set.intersection(*map(having.__getitem__, words)) if words else {0} for words in labels
    )
    return np.array([len(headings) - 1 for headings in within], dtype=np.float32)
