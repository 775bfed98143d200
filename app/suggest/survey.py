"""A pass over the whole collection: its background, its expanded headings, its sites' portraits."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from app.files.storing import load_arrays, save_arrays
from app.suggest.background import SHRINKAGE, Background
from app.suggest.documents import Document
from app.suggest.listed import HeadingList
from app.suggest.queries import Weighted
from app.suggest.sources.expansion import expand
from app.suggest.sources.neighbours import portrait, traits

FORMAT = 1


@dataclass(frozen=True, eq=False)
class Survey:
    background: Background
    usual: np.ndarray  # the mean of the sites' traits
    expansions: dict[int | None, Weighted]
    site_ids: np.ndarray  # ascending
    portraits: np.ndarray

    @classmethod
    def of(
        cls, sample: Sequence[Document], listed: HeadingList, every: Iterable[Document], sites: int
    ) -> Self:
        background = Background.of(sample, listed.vectors.shape[1])
        total = sum(np.concatenate(traits(one, background)) for one in sample)
        usual = np.asarray(total / (len(sample) + SHRINKAGE), np.float32)
        # A heading gains the words of one language, or it would have few of any.
        alike = [one for one in sample if not one.is_multilingual] or sample
        vectors, around = listed.vectors_for(alike[0]), background.around(alike[0])
        expansions = expand(alike, listed.queries, vectors, around)
        ids, portraits = [], np.zeros((sites, usual.size), np.float16)
        for row, document in enumerate(every):
            ids.append(document.site_id)
            portraits[row] = portrait(traits(document, background), usual)
        return cls(background, usual, expansions, np.array(ids, np.int64), portraits[: len(ids)])

    @cached_property
    def rows(self) -> dict[int, int]:
        return {site_id: row for row, site_id in enumerate(self.site_ids.tolist())}

    def portrayed(self, documents: Iterable[Document]) -> Iterator[tuple[Document, np.ndarray]]:
        return ((one, portrait(traits(one, self.background), self.usual)) for one in documents)

    def save(self, path: Path) -> None:
        bags = list(self.expansions.values())
        arrays = {one.name: getattr(self.background, one.name) for one in fields(Background)}
        arrays |= {"usual": self.usual, "site_ids": self.site_ids, "portraits": self.portraits}
        arrays |= {
            "expanded": np.array(list(self.expansions), np.int64),
            "ends": np.cumsum([len(bag.terms) for bag in bags], dtype=np.int64),
            "terms": np.concatenate([np.zeros(0, np.int32), *(bag.terms for bag in bags)]),
            "weights": np.concatenate([np.zeros(0, np.float32), *(bag.weights for bag in bags)]),
        }
        save_arrays(path, arrays, FORMAT)

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays = load_arrays(path, FORMAT)
        parts = (np.split(arrays[name], arrays["ends"]) for name in ("terms", "weights"))
        return cls(
            Background(*(arrays[one.name] for one in fields(Background))),
            arrays["usual"],
            dict(zip(arrays["expanded"].tolist(), map(Weighted, *parts), strict=False)),
            arrays["site_ids"],
            arrays["portraits"],
        )
