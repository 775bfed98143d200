"""The real collections, prepared by the application itself, and release 1 to compare with."""

import gzip
import re
import subprocess
import sys
import tarfile
from functools import cached_property
from importlib import import_module
from itertools import islice
from pathlib import Path
from types import ModuleType

from scipy import sparse

from app.cli.options import opened
from app.headings.importing import import_headings
from app.jobs.progress import Progress
from app.runs.models import SNAPSHOT_FILE
from app.runs.snapshot import Snapshot, load_counts, load_snapshot, save_snapshot
from app.runs.training.freezing import freeze
from app.sites.importing import import_sites

ROOT = Path(__file__).parents[2]
DATA = ROOT.parent / "shared/data"
RELEASE_1 = "1a8a263"
THREADS = 2
SMALL_PAGES = 400


class Bench:
    def __init__(self, folder: Path, small: bool, release: str, repeats: int) -> None:
        self.folder, self.small, self.sweeps = folder, small, 20 if small else 200
        self.repeats, self._release = repeats, release

    def pages(self, name: str) -> Path:
        path = DATA / name / "pages.jsonl.gz"
        if not self.small:
            return path
        with gzip.open(path) as lines:
            (few := self.folder / f"{name}.jsonl").write_bytes(b"".join(islice(lines, SMALL_PAGES)))
        return few

    def collection(self, pages: str, headings: str = "") -> tuple[Snapshot, sparse.csr_array]:
        """The snapshot, and its counts by page. The headings may be another collection's."""
        folder = self.folder / f"{pages}+{headings or pages}"
        if not (folder / SNAPSHOT_FILE).exists():
            with opened(folder.name, create=True) as (db, collection):
                import_sites(db, collection, [self.pages(pages)])
                import_headings(db, collection, [DATA / (headings or pages) / "headings.jsonl"])
                db.commit()
                save_snapshot(folder, *freeze(db, collection, Progress()))
        return load_snapshot(folder), load_counts(folder)

    def for_speed(self) -> tuple[Snapshot, sparse.csr_array]:
        """A corpus of the paper's size, with as many headings as the paper has."""
        return self.collection("narratives", "un-reports")

    @cached_property
    def release(self) -> Path:
        """The folder of release 1's source."""
        if Path(self._release).is_dir():
            return Path(self._release).resolve()
        folder, archive = self.folder / self._release, self.folder / "release.tar"
        if not folder.exists():
            subprocess.run(["git", "archive", "-o", archive, self._release], cwd=ROOT, check=True)
            with tarfile.open(archive) as files:
                files.extractall(folder)
        return folder

    @cached_property
    def released_sampler(self) -> ModuleType:
        """Its `app.sampler`, under the name `released`, so that one process can run both."""
        source, copy = self.release / "app/sampler", self.folder / "modules/released"
        for path in () if copy.exists() else source.rglob("*.py"):
            target = copy / path.relative_to(source)
            target.parent.mkdir(parents=True, exist_ok=True)
            text = path.read_text("utf-8").replace("app.sampler", "released")
            # numba dispatches slowly when two named tuples have one name.
            text = re.sub(r"\b(Block|Counts|Word|Choices|Phi|Supervision)\b", r"\g<1>1", text)
            target.write_text(text, "utf-8")
        sys.path.append(str(copy.parent))
        return import_module("released")
