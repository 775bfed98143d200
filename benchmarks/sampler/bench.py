"""The real collections, prepared by the application itself."""

import gzip
from itertools import islice
from pathlib import Path

from scipy import sparse

from app.cli.options import opened
from app.headings.importing import import_headings
from app.jobs.progress import Progress
from app.runs.freezing import freeze
from app.runs.snapshot import Snapshot
from app.sites.importing import import_sites

DATA = Path(__file__).parents[3] / "shared/data"
THREADS = 2
SMALL_PAGES = 400


class Bench:
    def __init__(self, folder: Path, small: bool) -> None:
        self.folder, self.small, self.sweeps = folder, small, 20 if small else 200
        self._frozen: dict[str, tuple[Snapshot, sparse.csr_array]] = {}

    def pages(self, name: str) -> Path:
        path = DATA / name / "pages.jsonl.gz"
        if not self.small:
            return path
        with gzip.open(path) as lines:
            (few := self.folder / f"{name}.jsonl").write_bytes(b"".join(islice(lines, SMALL_PAGES)))
        return few

    def collection(self, pages: str, headings: str = "") -> tuple[Snapshot, sparse.csr_array]:
        """The snapshot, and its counts by page. The headings may be another collection's."""
        name = f"{pages} {headings or pages}"
        if name not in self._frozen:
            with opened(name, create=True) as (db, collection):
                import_sites(db, collection, [self.pages(pages)])
                import_headings(db, collection, [DATA / (headings or pages) / "headings.jsonl"])
                db.commit()
                self._frozen[name] = freeze(db, collection, Progress())
        return self._frozen[name]

    def for_speed(self) -> tuple[Snapshot, sparse.csr_array]:
        """A corpus of the paper's size, with as many headings as the paper has."""
        return self.collection("narratives", "un-reports")
