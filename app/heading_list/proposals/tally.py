"""Every site's likeliest headings, kept so that proposals can be chosen again at each click."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse
from sqlalchemy.orm import Session

from app.cataloguing.suggesting import prepared_suggester
from app.collections.memoization import remembered
from app.collections.models import Collection
from app.corpus.packing import packed, unpacked
from app.errors import UnavailableError
from app.files.storing import load_arrays, save_arrays, version_of
from app.headings.labels import search_words
from app.jobs.progress import Progress
from app.suggest import state
from app.suggest.queries import Concept
from app.suggest.scope import Scope
from app.suggest.shortlist import SYNONYMS
from app.vectors import held
from app.vocabulary.natural_order import spoken

FORMAT = 1
HEADINGS_A_SITE = 10
BESIDE_A_NARROWER = 0.25  # what is left of a broad heading's chance
MOST_SITES = 10_000  # an even spread of a larger collection


@dataclass(frozen=True, eq=False)
class Tally:
    texts: str  # the `state.Inputs.texts` that it was made from
    problem: str  # why only words were read
    concepts: list[Concept]
    site_ids: np.ndarray
    chances: sparse.csr_array  # concepts × sites, of being right for the site
    vectors: np.ndarray  # of the concepts' labels

    @classmethod
    def of(cls, db: Session, collection: Collection, progress: Progress, whole: bool) -> Self:
        """Unless it is `whole`, a first look at the sites and the vocabulary will do."""
        texts, ids = state.inputs_of(db, collection).texts, state.site_ids(db, collection)
        ids = ids[:: len(ids) // MOST_SITES + 1]
        known = prepared_suggester(db, collection, Scope.ALL, progress, whole=whole)
        concepts: dict[Concept, int] = {}
        site_ids, cells = [], []
        for column, (site_id, suggestions) in enumerate(known.of_sites(ids, HEADINGS_A_SITE)):
            progress.update("Finding what each site is about", column, len(ids))
            site_ids.append(site_id)
            for one in suggestions:
                cells.append((concepts.setdefault(one.heading, len(concepts)), column, one.score))
        rows, columns, values = np.array(cells).reshape(-1, 3).T
        places = rows.astype(np.int32), columns.astype(np.int32)
        chances = sparse.csr_array((values, places), (len(concepts), len(site_ids)))
        progress.update("Comparing the headings")
        vectors = known.reader.vectors([spoken(concept.label) for concept in concepts])
        reading = state.reading_of(collection)
        problem = reading.problem if reading else ""
        return cls(texts, problem, list(concepts), np.array(site_ids), chances, vectors)

    @cached_property
    def specific_chances(self) -> sparse.csr_array:
        """Less where the site has a narrower heading that is nearly as likely.

        With no records to say so, a heading is narrower if its label has all of the other's words.
        """
        words = [frozenset(search_words(concept.label)) for concept in self.concepts]
        by_site = sparse.csr_array(self.chances.T, copy=True)
        for site in range(by_site.shape[0]):
            rows, chances = held(by_site, site)
            pairs = list(zip(rows.tolist(), chances.tolist(), strict=True))
            for place, (row, chance) in enumerate(pairs):
                if any(words[row] < words[other] and 2 * its >= chance for other, its in pairs):
                    chances[place] *= BESIDE_A_NARROWER
        return sparse.csr_array(by_site.T)

    def synonyms_of(self, row: int) -> np.ndarray:
        """The concepts that say the same as this one, itself among them."""
        same = self.vectors @ self.vectors[row] >= SYNONYMS
        same[row] = True
        return np.flatnonzero(same)

    def save(self, collection: Collection) -> None:
        arrays = {part: getattr(self.chances, part) for part in ("data", "indices", "indptr")}
        arrays |= {"site_ids": self.site_ids, "vectors": self.vectors.astype(np.float16)}
        arrays["lists"] = packed([self.texts, self.problem, self.concepts])
        save_arrays(_path(collection), arrays, FORMAT)


def latest_tally(collection: Collection) -> Tally | None:
    try:
        path = _path(collection)
        return remembered(collection, "tally", version_of(path), lambda: _loaded(path))
    except (FileNotFoundError, UnavailableError):
        return None


def _loaded(path: Path) -> Tally:
    arrays = load_arrays(path, FORMAT)
    texts, problem, concepts = unpacked(arrays["lists"])
    site_ids, vectors = arrays["site_ids"], arrays["vectors"].astype(np.float32)
    parts = arrays["data"], arrays["indices"], arrays["indptr"]
    chances = sparse.csr_array(parts, (len(concepts), len(site_ids)))
    return Tally(texts, problem, [Concept(*one) for one in concepts], site_ids, chances, vectors)


def _path(collection: Collection) -> Path:
    return collection.folder("cache") / "proposals.npz"
