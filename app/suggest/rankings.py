"""Every site's best headings at one moment, for the queue and for lists of many sites."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from app.files.storing import load_arrays, save_arrays
from app.suggest.queries import Concept

FORMAT = 1
KEPT = 10


@dataclass(frozen=True, eq=False)
class Rankings:
    concepts: list[Concept]
    site_ids: np.ndarray
    places: np.ndarray  # sites × KEPT, in `concepts`
    chances: np.ndarray  # sites × KEPT; 0 after the end of a site's list
    likeness: np.ndarray  # of each site to the nearest that is catalogued

    @classmethod
    def of(cls, ranked: Iterable[tuple[int, Sequence[tuple[Concept, float]], float]]) -> Self:
        concepts: dict[Concept, int] = {}
        ids, likeness, cells = [], [], []
        for site_id, best, alike in ranked:
            row = np.zeros((KEPT, 2), np.float32)
            for place, (concept, chance) in enumerate(best[:KEPT]):
                row[place] = concepts.setdefault(concept, len(concepts)), chance
            ids.append(site_id)
            likeness.append(alike)
            cells.append(row)
        places, chances = np.moveaxis(np.array(cells).reshape(-1, KEPT, 2), 2, 0)
        return cls(
            list(concepts), np.array(ids, int), places.astype(int), chances, np.array(likeness)
        )

    @property
    def clearness(self) -> dict[int, float]:
        return dict(zip(self.site_ids.tolist(), self.chances[:, 0].tolist(), strict=True))

    @property
    def usefulness(self) -> dict[int, float]:
        """For active learning: doubt about a site, times its unlikeness to the catalogued ones."""
        merit = (self.chances * (1 - self.chances)).sum(axis=1) * (1 - self.likeness.clip(0, 1))
        return dict(zip(self.site_ids.tolist(), merit.tolist(), strict=True))

    def suggested(
        self, least: float = 0, first: int = KEPT
    ) -> Iterator[tuple[int, Concept, float]]:
        """Each site's `first` few headings of at least this chance, by site and best first."""
        chances = self.chances[:, :first]
        rows, columns = np.nonzero((chances >= least) & (chances > 0))
        concepts = (self.concepts[place] for place in self.places[rows, columns].tolist())
        cells = (self.site_ids[rows].tolist(), concepts, chances[rows, columns].tolist())
        return zip(*cells, strict=True)

    def save(self, path: Path) -> None:
        concepts = np.frombuffer(json.dumps(self.concepts).encode(), np.uint8)
        save_arrays(path, vars(self) | {"concepts": concepts}, FORMAT)

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays = load_arrays(path, FORMAT)
        concepts = json.loads(arrays.pop("concepts").tobytes())
        return cls([Concept(*one) for one in concepts], **arrays)
