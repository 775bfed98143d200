"""The corpus itself, and its file."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from app.corpus.packing import packed, unpacked
from app.corpus.rules import Fate
from app.files.storing import load_arrays, save_arrays
from app.text.analyser import Analyser

FORMAT = 1


@dataclass(frozen=True, eq=False)
class Census:
    """Every term that the pages have, in the vocabulary or not, in alphabetical order."""

    terms: list[str]
    keys: list[str]
    counts: np.ndarray
    site_counts: np.ndarray
    standings: np.ndarray
    fates: np.ndarray

    @cached_property
    def places(self) -> dict[str, int]:
        return {key: place for place, key in enumerate(self.keys)}

    @cached_property
    def kept(self) -> np.ndarray:
        """The places of the vocabulary's terms, in its order."""
        return np.flatnonzero(self.fates == Fate.KEPT)


@dataclass(frozen=True, eq=False)
class Corpus:
    """Shared between threads and never changed. Pages are in order of site, then of id."""

    stamp: str  # what it was made from
    analyser: Analyser
    names: str  # how names were joined: "statistical", "spacy" or "off"
    counts: sparse.csr_array  # pages × words
    page_ids: np.ndarray
    digests: list[str]
    page_sites: np.ndarray  # each page's place in `site_ids`
    site_ids: np.ndarray
    census: Census

    @property
    def vocabulary(self) -> list[str]:
        return self.analyser.vocabulary

    @cached_property
    def site_counts(self) -> sparse.csr_array:
        """Sites × words."""
        return summed_by_site(self.counts, self.page_sites, len(self.site_ids))

    @cached_property
    def word_counts(self) -> np.ndarray:
        return self.census.counts[self.census.kept]

    @cached_property
    def page_counts(self) -> np.ndarray:
        """For each word, how many pages have it."""
        return np.bincount(self.counts.indices, minlength=len(self.vocabulary))

    @cached_property
    def site_shares(self) -> np.ndarray:
        """For each word, the share of the sites that have it."""
        return self.census.site_counts[self.census.kept] / max(len(self.site_ids), 1)

    @cached_property
    def idf(self) -> np.ndarray:
        """Over sites, and above zero even for a word that all of them have."""
        return 0.1 - np.log(self.site_shares)

    @cached_property
    def page_lengths(self) -> np.ndarray:
        return self.counts.sum(axis=1)

    def page_totals(self, weights: Mapping[int, float]) -> np.ndarray:
        """Each page's counts of the words, times their weights, added up."""
        vector = np.zeros(len(self.vocabulary), dtype=np.float32)
        vector[list(weights)] = list(weights.values())
        return self.counts @ vector


def summed_by_site(
    counts: sparse.csr_array, page_sites: np.ndarray, sites: int
) -> sparse.csr_array:
    pages = np.arange(len(page_sites), dtype=np.int32)
    membership = sparse.csr_array(
        (np.ones_like(pages), (page_sites, pages)), shape=(sites, len(pages))
    )
    summed = membership @ counts
    summed.sort_indices()
    return summed


_CORPUS_ARRAYS = ("page_ids", "page_sites", "site_ids")
_CENSUS_ARRAYS = ("counts", "site_counts", "standings", "fates")
_MATRIX_ARRAYS = ("data", "indices", "indptr")


def save_corpus(path: Path, corpus: Corpus) -> None:
    census = corpus.census
    lists = [corpus.stamp, corpus.analyser.to_json(), corpus.names, corpus.digests]
    arrays = {"lists": packed([*lists, census.terms, census.keys])}
    arrays |= {name: getattr(corpus, name) for name in _CORPUS_ARRAYS}
    arrays |= {name: getattr(census, name) for name in _CENSUS_ARRAYS}
    arrays |= {name: getattr(corpus.counts, name) for name in _MATRIX_ARRAYS}
    save_arrays(path, arrays, FORMAT)


def load_stamp(path: Path) -> str:
    return unpacked(load_arrays(path, FORMAT, "lists")["lists"])[0]


def load_corpus(path: Path) -> Corpus:
    arrays = load_arrays(path, FORMAT)
    stamp, stored, names, digests, terms, keys = unpacked(arrays["lists"])
    analyser = Analyser.from_json(stored)
    shape = (len(digests), len(analyser.vocabulary))
    return Corpus(
        stamp=stamp,
        analyser=analyser,
        names=names,
        counts=sparse.csr_array(tuple(arrays[name] for name in _MATRIX_ARRAYS), shape=shape),
        digests=digests,
        census=Census(terms, keys, *(arrays[name] for name in _CENSUS_ARRAYS)),
        **{name: arrays[name] for name in _CORPUS_ARRAYS},
    )
