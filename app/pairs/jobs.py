"""The kinds of job that this package does."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.corpus import Corpus
from app.corpus.current import current_corpus, current_stamp
from app.files.report import ImportReport
from app.jobs.models import Job
from app.jobs.progress import Progress
from app.jobs.queue import add_job, start
from app.jobs.running import Work
from app.jobs.uploads import job_paths
from app.pairs.derivation import derived_pairs
from app.pairs.fields import MEANING, field_weights
from app.pairs.importing import import_pairs
from app.pairs.meaning.finding import find_words, wanted_state
from app.pairs.meaning.findings import FindingsFile
from app.pairs.word_editing import import_stop_words

PREPARE = "words.prepare"
FIND_WORDS = "pairs.find_by_meaning"
IMPORT_PAIRS = "pairs.import"
IMPORT_STOP_WORDS = "words.import_stop_list"


def preparation(db: Session, collection: Collection, again: bool = False) -> Job:
    """The job that brings the corpus up to date, started if need be."""
    arguments = {"stamp": current_stamp(db, collection)}
    return _job_for(db, collection, PREPARE, "Prepare the words", arguments, again)


class Finding(NamedTuple):
    """How the search for words by meaning stands."""

    job: Job | None = None  # while the findings are missing or out of date
    failure: str = ""


def finding_of_words(
    db: Session, collection: Collection, corpus: Corpus, again: bool = False
) -> Finding:
    """Starts the job if need be, once the corpus is up to date."""
    state, wanted = FindingsFile(collection).state, wanted_state(db, collection, corpus)
    is_current = state._replace(failure="") == wanted and not (again and state.failure)
    is_off = not field_weights(db, collection)[MEANING]
    if is_current or is_off or not corpus.digests or corpus.stamp != current_stamp(db, collection):
        return Finding(failure="" if is_off else state.failure)
    arguments = {"stamp": wanted.stamp, "offers": wanted.offers}
    job = _job_for(db, collection, FIND_WORDS, "Find words by meaning", arguments, again)
    return (
        Finding(job) if job.is_active else Finding(failure=job.error or "The work was cancelled.")
    )


def _job_for(
    db: Session, collection: Collection, kind: str, title: str, arguments: dict, again: bool
) -> Job:
    """One that failed or was cancelled is tried `again` only on request, or after a change."""
    ours = select(Job).where(Job.collection_id == collection.id, Job.kind == kind)
    last = db.scalars(ours.order_by(Job.id.desc()).limit(1)).first()
    if last and last.is_active:
        return last
    if last and last.state != "finished" and last.arguments == arguments and not again:
        return last
    return start(db, add_job(db, collection, kind, title, arguments, "/words"))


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
