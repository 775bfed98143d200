"""The kinds of job that this package does."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.current import current_corpus
from app.files.report import ImportReport
from app.jobs.models import Job
from app.jobs.progress import Progress
from app.jobs.running import Work
from app.jobs.uploads import job_paths
from app.pairs.derivation import derived_pairs
from app.pairs.importing import import_pairs
from app.pairs.meaning.finding import find_words
from app.pairs.word_editing import import_stop_words

PREPARE = "words.prepare"
FIND_WORDS = "pairs.find_by_meaning"
IMPORT_PAIRS = "pairs.import"
IMPORT_STOP_WORDS = "words.import_stop_list"


def _find_words(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    collection = db.get_one(Collection, job.collection_id)
    find_words(db, collection, current_corpus(db, collection, progress), progress)
    return {}


def _prepare(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    collection = db.get_one(Collection, job.collection_id)
    corpus = current_corpus(db, collection, progress)
    progress.update("Reading the headings")
    derived_pairs(db, collection, corpus)
    return {"vocabulary": len(corpus.vocabulary)}


def _importing(
    read: Callable[[Session, Collection, list[Path], str, Progress], ImportReport],
) -> Work:
    def work(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
        collection = db.get_one(Collection, job.collection_id)
        with job_paths(job) as paths:
            return read(db, collection, paths, job.arguments["author"], progress).as_json()

    return work


JOBS: dict[str, Work] = {
    PREPARE: _prepare,
    FIND_WORDS: _find_words,
    IMPORT_PAIRS: _importing(import_pairs),
    IMPORT_STOP_WORDS: _importing(import_stop_words),
}
