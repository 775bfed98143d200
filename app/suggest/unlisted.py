"""A whole vocabulary, and the candidates that it gives from outside the collection's list."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from app.embeddings.encoder import Encoder
from app.errors import UnavailableError
from app.files.cache import Cache
from app.files.storing import load_arrays, save_arrays
from app.headings.authority.loaded import loaded_file
from app.headings.labels import label_key
from app.jobs.progress import Progress
from app.settings import cache_folder
from app.suggest.documents import Document
from app.suggest.queries import Concept, Query, name_of, query_for
from app.suggest.scope import LCSH, edition_of
from app.suggest.state import NotReadyError
from app.suggest.terms import phrase_of, terms_of
from app.text import VERSION
from app.vocabulary.builtin import main_headings, prior_of_use
from app.vocabulary.index import PART, STAGE, VocabularyIndex

FIRST_LABELS = 8 * PART  # in LCSH, most of the headings that cataloguers assign
BY_MEANING, BY_NAME = 80, 40
PRIOR_WEIGHT = 0.05  # beside a cosine, in choosing candidates
# The mean prior of the headings that cataloguers used. It stands in where a vocabulary has none.
USUAL_PRIOR = 2.8


class Vocabulary:
    def __init__(
        self,
        labels: Sequence[str],
        uri: Callable[[int], str],
        prior: np.ndarray,
        encoder: Encoder | None,
        language: str,
    ) -> None:
        self.labels, self._uri, self._prior, self._language = labels, uri, prior, language
        self.index = VocabularyIndex(labels, prior, encoder) if encoder else None
        self._digest = hashlib.sha256("\n".join(labels).encode()).hexdigest()[:24]
        name = f"names-{self._digest}-{language}-{VERSION}.npz"
        self._names_path = cache_folder("vocabulary") / name
        self.query = lru_cache(1 << 14)(self._query)

    def prepare(self, progress: Progress, labels: int | None = None) -> None:
        """Makes the first so many labels searchable, or all."""
        progress.update(STAGE)
        if not self._names_path.exists():
            terms = (terms_of(name_of(label), self._language) for label in self.labels)
            table = np.array([(phrase_of(one), len(one) // 2) for one in terms], np.uint64)
            hashes, lengths = table.reshape(-1, 2).T
            rows = np.argsort(hashes, kind="stable").astype(np.int32)
            arrays = {"hashes": hashes[rows], "rows": rows, "lengths": lengths[rows].astype("f")}
            save_arrays(self._names_path, arrays, 1)
        if self.index:
            self.index.build(progress, labels)

    @property
    def searchable(self) -> int:
        """All of its labels, or the first, or none: results do not shift with every part."""
        if not self._names_path.exists():
            return 0
        ready = self.index.ready if self.index else len(self.labels)
        return ready if ready == len(self.labels) else FIRST_LABELS * (ready >= FIRST_LABELS)

    def _query(self, row: int) -> tuple[Query, str]:
        """With its label's key."""
        concept = Concept(None, self.labels[row], self._uri(row))
        prior = float(self._prior[row]) - USUAL_PRIOR
        return query_for(concept, self._language, prior), label_key(concept.label)

    def vectors(self, rows: Sequence[int]) -> np.ndarray:
        return self.index.vectors(rows) if self.index else np.zeros((len(rows), 0), np.float32)

    def candidates(
        self, documents: Sequence[Document], among: int, cache: Cache
    ) -> list[list[int]]:
        """For each, the rows of the headings that are nearest in meaning, and of some it names."""
        nearest = self._nearest(documents, among, cache)
        return [
            list(dict.fromkeys([*rows, *self._named(document, among)]))
            for document, rows in zip(documents, nearest, strict=True)
        ]

    def _nearest(self, documents: Sequence[Document], among: int, cache: Cache) -> list[list[int]]:
        if self.index is None:
            return [[] for _ in documents]
        way = f"{self._digest} {among}".encode()
        keys = [hashlib.sha256(way + one.vector.tobytes()).digest()[:16] for one in documents]
        known = cache.get(keys)
        if new := {k: one.vector for k, one in zip(keys, documents, strict=True) if k not in known}:
            found, _ = self.index.nearest(
                np.array([*new.values()]), BY_MEANING, PRIOR_WEIGHT, among
            )
            fresh = {k: rows.astype(np.int32).tobytes() for k, rows in zip(new, found, strict=True)}
            known |= fresh
            cache.put(fresh)
        return [np.frombuffer(known[key], np.int32).tolist() for key in keys]

    def _named(self, document: Document, among: int) -> list[int]:
        """A long name says more than a short one, and a title more than a passage."""
        hashes, rows, lengths = self._names
        said, times = np.unique(document.phrases, return_counts=True)
        firsts, lasts = hashes.searchsorted(said), hashes.searchsorted(said, "right")
        merits: dict[int, float] = {}
        titled = np.isin(said, document.title_phrases)
        for at in np.flatnonzero(lasts > firsts).tolist():
            for place in range(firsts[at], min(lasts[at], firsts[at] + 2)):  # the two most used
                if (row := int(rows[place])) < among:
                    merit = (np.log1p(times[at]) + titled[at]) * (1 + self._prior[row])
                    merits[row] = merit * lengths[place] ** 2
        return sorted(merits, key=merits.__getitem__, reverse=True)[:BY_NAME]

    @cached_property
    def _names(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Every label's phrase hash, ascending, with its row and its number of words."""
        try:
            arrays = load_arrays(self._names_path, 1)
        except UnavailableError:
            self._names_path.unlink(missing_ok=True)
            raise NotReadyError from None
        return arrays["hashes"], arrays["rows"], arrays["lengths"]


def vocabulary(code: str, encoder: Encoder | None, language: str) -> Vocabulary:
    """LCSH, or a loaded vocabulary by its code."""
    return _vocabulary(code, edition_of(code), encoder, language, cache_folder())


@lru_cache(4)
def _vocabulary(
    code: str, _edition: str, encoder: Encoder | None, language: str, _cache: Path
) -> Vocabulary:
    if code == LCSH:
        main = main_headings()
        return Vocabulary(main.labels, main.uri, prior_of_use(), encoder, language)
    with loaded_file() as loaded:
        labels, uris = loaded.usable_labels(code)
    prior = np.full(len(labels), USUAL_PRIOR, np.float32)
    return Vocabulary(labels, uris.__getitem__, prior, encoder, language)
