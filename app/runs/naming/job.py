"""The job that names a run's topics. It follows the run, so that the topics need not wait."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sqlalchemy.orm import Session

from app.embeddings.model_files import ModelUnavailableError
from app.embeddings.store import VectorStore
from app.errors import BusyError, UnavailableError
from app.jobs.models import Job
from app.jobs.progress import Progress
from app.jobs.queue import active_jobs, add_job, cancel, start
from app.runs.candidates import offer_topic_words
from app.runs.finished import open_run
from app.runs.models import Run
from app.runs.naming.offers import Naming, save_naming
from app.runs.review.reviews import recall_sights
from app.runs.store import current_run, require_finished

JOB_KIND = "name topics"
FIRST_HEADINGS = 16_384  # of LCSH, the most used: a new installation offers these while it reads on


def naming_job(db: Session, run: Run) -> Job | None:
    """The one that is queued or running for this run."""
    jobs = active_jobs(db, run.collection, JOB_KIND)
    return next((job for job in jobs if job.arguments["run"] == run.id), None)


def _add_naming(db: Session, run: Run) -> Job:
    require_finished(run)
    title, page = "Find headings for the topics", f"/runs/{run.id}/topics"
    return add_job(db, run.collection, JOB_KIND, title, {"run": run.id}, page)


def plan_naming(db: Session, run: Run) -> Job:
    return naming_job(db, run) or _add_naming(db, run)


def name_later(db: Session, runs: Sequence[Run]) -> None:
    """Leaves it to a worker. Runs that are only rows of a Table 1 are named when she asks."""
    current = current_run(db, runs[0].collection)
    for run in runs:
        if run is current or not run.comparison:
            with suppress(BusyError):  # the run's pages offer to do it
                start(db, plan_naming(db, run))


def leave_naming(db: Session, run: Run) -> None:
    """For a command, which may make many runs before a server starts: only the last one waits."""
    if run is current_run(db, run.collection) and not open_run(run).naming.is_done:
        for waiting in active_jobs(db, run.collection, JOB_KIND):
            if waiting.state == "queued":
                cancel(db, waiting)
        name_later(db, [run])


def name_now(db: Session, run: Run, do: Callable[[Job], object]) -> Naming:
    """`do` carries the job out, unless the topics are named already."""
    if not open_run(run).naming.is_done:
        do(_add_naming(db, run))
    return open_run(run).naming


def name_topics(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    """The run may have been deleted meanwhile, or named by a command."""
    run = db.get(Run, job.arguments["run"])
    if run and (not (naming := open_run(run).naming).is_done or naming.problem):
        try:
            name_run(db, run, progress)
        except (UnavailableError, FileNotFoundError):
            if run.folder.exists():
                raise
    return {"run": job.arguments["run"]}


def name_run(db: Session, run: Run, progress: Progress) -> None:
    from app.runs.naming.features import TOPIC_WORDS
    from app.runs.naming.namer import Namer
    from app.runs.naming.reading import read_topics
    from app.vocabulary.alignment import encoder_for

    recall_sights(db, run)
    db.commit()
    finished = open_run(run)
    passages, spellings = read_topics(db, run.collection, finished, progress)
    try:
        store = VectorStore(run.collection, encoder_for(run.collection.language, progress))
    except ModelUnavailableError as error:
        save_naming(run.folder, Naming({}, spellings, is_done=True, problem=str(error)))
        return
    namer = Namer(db, run.collection, finished, passages, store, progress)
    written = [
        [spellings.get(word, word) for word, _ in finished.top_words(number, TOPIC_WORDS)]
        for number in finished.numbers
    ]
    if namer.index.ready < len(namer.index.labels):
        namer.index.build(progress, FIRST_HEADINGS)
        save_naming(run.folder, Naming(namer.named(written), spellings))
        namer.index.build(progress)
    save_naming(run.folder, Naming(namer.named(written), spellings, is_done=True))
    if run is current_run(db, run.collection):
        offer_topic_words(db, run)


def inherit_naming(earlier: Run, later: Run) -> None:
    """So that the suggestions stay as they were until the later run has its own."""
    if (naming := open_run(earlier).naming).spellings or naming.topics:
        save_naming(later.folder, replace(naming, is_done=False))
