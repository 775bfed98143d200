"""Sites that are near in meaning to a text or to a site, by the vectors that suggestions keep."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.embeddings.passages import PASSAGE_WORDS
from app.jobs.progress import Progress
from app.sites.passages import SitePassage, site_passages
from app.suggest import learning
from app.suggest.documents import Document
from app.suggest.indexing import read_collection
from app.suggest.loading import surveyed
from app.suggest.state import NotReadyError

# Of a passage with what was typed. Below the best F1 of `benchmarks/search.py`, to favour recall.
LEAST_COSINE = 0.35


class Nearest(NamedTuple):
    site_id: int
    cosine: float  # of its nearest passage, or of its title
    row: int  # of that passage, among the site's


class Meanings:
    """Raises `NotReadyError` until the jobs have had a first look at the collection."""

    def __init__(self, db: Session, collection: Collection) -> None:
        self._db, self._collection = db, collection
        self._survey, self._reader = surveyed(collection)
        self.has_model = self._reader.encoder is not None

    def of_text(self, text: str) -> np.ndarray:
        """A vector from each model in use, since a few words do not tell their language."""
        models = filter(None, [self._reader.encoder, self._reader.multilingual])
        return np.vstack([model.encode([text]) for model in models])

    def of_site(self, site_id: int) -> np.ndarray:
        return np.vstack([one.vector for one in self._documents([site_id])])

    def near_text(self, vectors: np.ndarray) -> dict[int, float]:
        """Every site, the nearest first. A portrait opens with the site's centred vector."""
        meaning = self._survey.portraits[:, : vectors.shape[1]].astype(np.float32)
        lengths = np.maximum(np.linalg.norm(meaning, axis=1), 1e-30)
        return self._ranked((meaning @ vectors.T).max(axis=1) / lengths)

    def near_site(self, site_id: int) -> dict[int, float]:
        """Those that are more like it than the collection is, in meaning, words and manner."""
        if (row := self._survey.rows.get(site_id)) is None:
            raise NotReadyError
        portraits = self._survey.portraits
        alike = self._ranked(np.einsum("ij,j->i", portraits, portraits[row], dtype=np.float32))
        return {other: one for other, one in alike.items() if one > 0 and other != site_id}

    def _ranked(self, cosines: np.ndarray) -> dict[int, float]:
        order = np.argsort(-cosines, kind="stable")
        return dict(
            zip(self._survey.site_ids[order].tolist(), cosines[order].tolist(), strict=True)
        )

    def nearest_passages(self, site_ids: Iterable[int], vectors: np.ndarray) -> dict[int, Nearest]:
        found = {}
        for one in self._documents(site_ids):
            cosines = (np.vstack([one.passage_vectors, one.title_vector]) @ vectors.T).max(axis=1)
            site_id, row = one.site_id or 0, cosines[:-1].argmax() if len(cosines) > 1 else 0
            found[site_id] = Nearest(site_id, float(cosines.max()), int(row))
        return found

    def passage_of(self, nearest: Nearest) -> SitePassage | None:
        """None for a site that has only a title."""
        words = (nearest.row + 1) * PASSAGE_WORDS  # no passage is longer
        [(_, passages)] = site_passages(self._db, self._collection, [nearest.site_id], words)
        return passages[nearest.row] if nearest.row < len(passages) else None

    def _documents(self, site_ids: Iterable[int]) -> Iterable[Document]:
        return self._reader.documents(self._db, self._collection, site_ids)


def prepare_meanings(db: Session, collection: Collection, progress: Progress) -> None:
    """A first look at the sites, for a command. A worker reads more of them by itself."""
    read_collection(db, collection, "", progress, whole=False)
    learning.survey(db, collection, progress)
