"""The kinds of job that this package does."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.current import current_corpus, current_stamp
from app.files.report import ImportReport
from app.jobs.models import Job
from app.jobs.progress import Progress
from app.jobs.queue import add_job, start
from app.jobs.running import Work
from app.jobs.uploads import job_paths
from app.pairs.derivation import derived_pairs
from app.pairs.importing import import_pairs
from app.pairs.word_editing import import_stop_words

PREPARE = "words.prepare"
IMPORT_PAIRS = "pairs.import"
IMPORT_STOP_WORDS = "words.import_stop_list"


def preparation(db: Session, collection: Collection, again: bool = False) -> Job:
    """The job that brings the corpus up to date, started if need be.

    One that failed or was cancelled is tried `again` only on request, or after another change.
    """
    ours = select(Job).where(Job.collection_id == collection.id, Job.kind == PREPARE)
    last = db.scalars(ours.order_by(Job.id.desc()).limit(1)).first()
    arguments = {"stamp": current_stamp(db, collection)}
    if last and last.is_active:
        return last
    if last and last.state != "finished" and last.arguments == arguments and not again:
        return last
    return start(db, add_job(db, collection, PREPARE, "Prepare the words", arguments, "/words"))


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
    IMPORT_PAIRS: _importing(import_pairs),
    IMPORT_STOP_WORDS: _importing(import_stop_words),
}
