"""A data folder that holds one shared collection, with its list and its vectors."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import find_collection, touch
from app.db import session
from app.headings.models import Heading
from app.jobs.progress import Progress
from app.schema import all_tables
from app.settings import settings
from app.sites.models import Site
from app.suggest.indexing import read_collection
from app.suggest.scope import LCSH
from benchmarks.suggestions.collection import source

Opened = tuple[Session, Collection, dict[str, int]]  # with the sites' ids by key


def command(*arguments: object) -> str:
    ended = subprocess.run(
        [sys.executable, "-m", "app", *map(str, arguments)], capture_output=True, text=True
    )
    if ended.returncode:
        raise SystemExit(ended.stderr)
    return ended.stdout


def use(data: Path) -> None:
    os.environ["ABOUTNESS_DATA"], os.environ["ABOUTNESS_DATABASE_URL"] = str(data), ""
    settings.cache_clear()
    all_tables()


@contextmanager
def workspace(name: str, keep: Path) -> Iterator[Opened]:
    """What is already below `keep` is used again."""
    use(keep / name / "data")
    if not (settings().data / "aboutness.db").exists():
        command("sites", "import", source(name) / "pages.jsonl.gz")
        command("headings", "import", source(name) / "headings.jsonl")
    yield from _opened()


@contextmanager
def copy_without_list(name: str, keep: Path) -> Iterator[Opened]:
    with tempfile.TemporaryDirectory() as folder:
        use(shutil.copytree(keep / name / "data", Path(folder, "data")))
        with session() as db:
            db.execute(delete(Heading))
            touch(db, find_collection(db, "default"), "headings")
        yield from _opened()


def _opened() -> Iterator[Opened]:
    with session() as db:
        collection = find_collection(db, "default")
        read_collection(db, collection, LCSH, Progress())
        yield db, collection, {site.key: site.id for site in db.execute(select(Site.key, Site.id))}
