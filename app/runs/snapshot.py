"""What a run was trained on, kept in its folder so that later edits never change it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from app.corpus.corpus import summed_by_site
from app.corpus.packing import packed, unpacked
from app.files.storing import load_arrays, save_arrays
from app.runs.models import SNAPSHOT_FILE
from app.text.analyser import Analyser

FORMAT = 1
COUNTS_FILE = "counts.npz"
_VECTORS = ("page_ids", "page_sites", "idf")
_MATRICES = ("pairs", "strengths")
_PARTS = ("data", "indices", "indptr", "shape")


class FrozenSite(NamedTuple):
    id: int
    key: str
    title: str
    url: str


class FrozenHeading(NamedTuple):
    id: int
    label: str
    uri: str | None


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Its counts, pages × words, are far larger than the rest and have a file of their own."""

    analyser: Analyser
    sites: list[FrozenSite]
    headings: list[FrozenHeading]
    page_ids: np.ndarray
    page_sites: np.ndarray  # each page's place in `sites`, ascending
    page_digests: list[str]  # for `sites.texts.texts_of`
    idf: np.ndarray
    pairs: sparse.csr_array  # ψ, words × headings
    strengths: sparse.csr_array  # of the curated pairs, headings × words
    revisions: dict[str, int]
    joining: str  # how names of people and places were joined: see `corpus.rules.Names`

    @cached_property
    def site_ids(self) -> np.ndarray:
        return np.array([site.id for site in self.sites])

    @cached_property
    def site_rows(self) -> dict[int, int]:
        return {site.id: row for row, site in enumerate(self.sites)}

    @cached_property
    def heading_columns(self) -> dict[int, int]:
        return {heading.id: column for column, heading in enumerate(self.headings)}

    def by_site(self, by_page: sparse.csr_array) -> sparse.csr_array:
        """Adds up the rows of each site's pages."""
        return summed_by_site(by_page, self.page_sites, len(self.sites))

    def documents(self, counts: sparse.csr_array, document: str) -> sparse.csr_array:
        """The counts as the sampler takes them, with a row for each page or for each site."""
        return counts if document == "page" else self.by_site(counts)

    def document_ids(self, document: str) -> np.ndarray:
        return self.page_ids if document == "page" else self.site_ids


def save_snapshot(folder: Path, snapshot: Snapshot, counts: sparse.csr_array) -> None:
    """The snapshot's file comes last, so where it exists the counts do too."""
    folder.mkdir(exist_ok=True)
    save_arrays(folder / COUNTS_FILE, _parted("counts", counts), FORMAT)
    names = {
        "analyser": snapshot.analyser.to_json(),
        "sites": snapshot.sites,
        "headings": snapshot.headings,
        "page_digests": snapshot.page_digests,
        "revisions": snapshot.revisions,
        "joining": snapshot.joining,
    }
    arrays = {name: getattr(snapshot, name) for name in _VECTORS}
    arrays["names"] = packed(names)
    for name in _MATRICES:
        arrays |= _parted(name, getattr(snapshot, name))
    save_arrays(folder / SNAPSHOT_FILE, arrays, FORMAT)


def load_snapshot(folder: Path) -> Snapshot:
    arrays = load_arrays(folder / SNAPSHOT_FILE, FORMAT)
    names = unpacked(arrays["names"])
    return Snapshot(
        analyser=Analyser.from_json(names["analyser"]),
        sites=list(map(FrozenSite._make, names["sites"])),
        headings=list(map(FrozenHeading._make, names["headings"])),
        page_ids=arrays["page_ids"],
        page_sites=arrays["page_sites"],
        page_digests=names["page_digests"],
        idf=arrays["idf"],
        pairs=_joined("pairs", arrays),
        strengths=_joined("strengths", arrays),
        revisions=names["revisions"],
        joining=names["joining"],
    )


def load_counts(folder: Path) -> sparse.csr_array:
    return _joined("counts", load_arrays(folder / COUNTS_FILE, FORMAT))


def _parted(name: str, matrix: sparse.csr_array) -> dict[str, Any]:
    return {f"{name}_{part}": getattr(matrix, part) for part in _PARTS}


def _joined(name: str, arrays: Mapping[str, np.ndarray]) -> sparse.csr_array:
    *parts, shape = (arrays[f"{name}_{part}"] for part in _PARTS)
    return sparse.csr_array(tuple(parts), shape=tuple(shape))
