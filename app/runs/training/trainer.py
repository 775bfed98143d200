"""The job that trains runs. Called again after any stop, it goes on from the last checkpoint."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from scipy import sparse
from sqlalchemy import select
from sqlalchemy.orm import Session

from app import sampler
from app.db import now
from app.errors import UnavailableError
from app.files.storing import load_arrays, save_arrays
from app.jobs.models import Job
from app.jobs.progress import Progress
from app.jobs.tasks import spread, task
from app.runs.candidates import offer_topic_words
from app.runs.finished import save_model
from app.runs.models import Origin, Run
from app.runs.naming.job import inherit_naming, name_later
from app.runs.preview import save_preview
from app.runs.snapshot import FORMAT, Snapshot, load_counts, load_snapshot, save_snapshot
from app.runs.training.freezing import freeze
from app.runs.training.measuring import figures_of, measure
from app.runs.training.updating import guarded, updated_chain

if TYPE_CHECKING:
    from app.sampler import Chain

STAGE = "Finding topics"
CHECKPOINT_FILE = "checkpoint.npz"
CHECKPOINT_SECONDS = 15.0
REPORT_SECONDS = 0.5
PREVIEW_SHARE = 0.05  # of the time, at most

Frozen = tuple[Snapshot, sparse.csr_array]


def train_runs(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    runs = db.scalars(select(Run).filter_by(job_id=job.id).order_by(Run.id)).all()
    waiting = [run for run in runs if not run.finished_at]
    today = cache(lambda by_meaning: freeze(db, runs[0].collection, progress, by_meaning))
    # All are frozen before any is trained, so that the runs of a comparison see one collection.
    for run in waiting:
        if run.revisions is None:
            _freeze(db, run, today)
    today.cache_clear()
    for _ in spread(db, _train, [run.id for run in waiting], progress, STAGE):
        db.expire_all()  # another worker may have done it
    if job.for_workers:
        name_later(db, runs)
    return {"runs": [run.id for run in runs]}


@task
def _train(db: Session, run_id: int, progress: Progress) -> None:
    run = db.get_one(Run, run_id)
    snapshot, counts = _thaw(run)
    progress.update("Starting the sampler")
    chain = _chain(db, run, snapshot, snapshot.documents(counts, run.settings.document))
    _sample(db, run, snapshot, chain, progress)
    _finish(db, run, snapshot, counts, chain.model())


def _freeze(db: Session, run: Run, today: Callable[[bool], Frozen]) -> None:
    if run.origin == Origin.EXTENSION:
        snapshot, counts = _thaw(db.get_one(Run, run.earlier_id))
    else:
        snapshot, counts = today(run.preset == "recommended")
    save_snapshot(run.folder, snapshot, counts)
    run.revisions = snapshot.revisions
    db.commit()


def _thaw(run: Run) -> Frozen:
    return load_snapshot(run.folder), load_counts(run.folder)


def _chain(db: Session, run: Run, snapshot: Snapshot, documents: sparse.csr_array) -> "Chain":
    inputs = documents, snapshot.pairs, run.settings
    # Without a readable checkpoint the chain starts over, which leads to the same result.
    with suppress(UnavailableError):
        return sampler.Chain.restore(*inputs, _checkpoint(run), run.threads)
    if run.origin == Origin.EXTENSION:
        earlier = db.get_one(Run, run.earlier_id)
        return sampler.Chain.restore(
            *inputs, guarded(db, earlier, _checkpoint(earlier)), run.threads
        )
    if run.origin == Origin.UPDATE:
        return updated_chain(db, run, snapshot, documents)
    return sampler.Chain(*inputs, run.threads)


def _checkpoint(run: Run) -> dict[str, Any]:
    return load_arrays(run.folder / CHECKPOINT_FILE, FORMAT)


def _sample(db: Session, run: Run, snapshot: Snapshot, chain: "Chain", progress: Progress) -> None:
    """The last checkpoint stays after the end, so that the run can be extended."""
    saved = reported = preview_due = time.monotonic()
    while chain.iteration < run.iterations:
        run.iteration = chain.iteration
        try:
            progress.update(STAGE, run.iteration, 0 if run.until_settled else run.iterations)
        except BaseException:
            _save(db, run, chain)  # between sweeps the chain is whole, so nothing is lost
            raise
        if time.monotonic() - saved >= CHECKPOINT_SECONDS:
            _save(db, run, chain)
            saved = time.monotonic()
        if time.monotonic() - reported >= REPORT_SECONDS:
            db.commit()
            reported = time.monotonic()
        if chain.iteration and (started := time.monotonic()) >= preview_due:
            save_preview(run, snapshot, chain.model())
            cost = time.monotonic() - started
            preview_due = started + max(REPORT_SECONDS, cost / PREVIEW_SHARE)
        if run.until_settled and chain.has_settled:
            run.iterations = chain.iteration + 1
        began = time.perf_counter()
        chain.sweep(last=chain.iteration + 1 == run.iterations)
        run.sampling_seconds += time.perf_counter() - began
    _save(db, run, chain)


def _save(db: Session, run: Run, chain: "Chain") -> None:
    save_arrays(run.folder / CHECKPOINT_FILE, chain.checkpoint(), FORMAT)
    run.iteration = chain.iteration
    db.commit()


def _finish(
    db: Session, run: Run, snapshot: Snapshot, counts: sparse.csr_array, model: "sampler.Model"
) -> None:
    measures = measure(snapshot, counts, model, run.settings.document)
    save_model(run.folder, model, measures)
    if run.earlier_id:
        inherit_naming(db.get_one(Run, run.earlier_id), run)
    run.figures = figures_of(snapshot, model, measures, run.settings.document)
    run.finished_at = now()
    db.commit()
    if not run.comparison:
        offer_topic_words(db, run)
