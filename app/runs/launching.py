"""Asking for runs. Each function leaves a job for the caller to `start`, or to do here and now."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields, replace
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import take_turn
from app.errors import ConflictError, InputError
from app.files.tables import read_number
from app.jobs.models import Job
from app.jobs.queue import add_job
from app.jobs.recovery import recover
from app.runs import defaults
from app.runs.comparing.table_one import PAPER_NAMES
from app.runs.models import Line, Origin, Run
from app.runs.review.lines import head_of, under_way
from app.runs.store import UNSUPERVISED, require_finished
from app.sampler.settings import MOST_UNTIL_SETTLED, PRESETS, Settings
from app.sites.models import Site

JOB_KIND = "train"
UPDATE_ITERATIONS = 10
MOST_ITERATIONS = 100_000
MOST_THREADS = 256
MOST_SEEDS = 5


def plan_run(
    db: Session,
    collection: Collection,
    preset: str = defaults.PRESET,
    iterations: int | None = None,
    threads: int | None = None,
    changes: Mapping[str, Any] | None = None,
) -> tuple[Run, Job]:
    """`changes` replace the preset's settings, by their names in `sampler.Settings`.

    Given no `iterations`, a run with moves stops when its topics have settled. The others' topics
    only creep, so they do as many as the paper did.
    """
    if threads is not None:
        _check_count("threads", threads, MOST_THREADS)
    settings = settings_for(preset, changes or {})
    usual = MOST_UNTIL_SETTLED if settings.moves else defaults.ITERATIONS
    most = usual if iterations is None else iterations
    run = _add_run(db, collection, preset, settings, most, threads=threads)
    run.until_settled = iterations is None and settings.moves
    run.precedence = 0 if preset == UNSUPERVISED else run.id
    return run, _add_job(db, [run])


def settings_for(preset: str, changes: Mapping[str, Any]) -> Settings:
    if preset not in PRESETS:
        message = f"There is no preset “{preset[:40]}”. Choose one of {', '.join(PRESETS)}."
        raise InputError(message, field="preset")
    names = [field.name for field in fields(Settings)]
    for name in changes.keys() - set(names):
        raise InputError(f"There is no setting “{name[:40]}”. Choose from {', '.join(names)}.")
    return replace(PRESETS[preset], **{name: _read(value) for name, value in changes.items()})


def _read(value: Any) -> Any:
    """A setting as it was typed. `Settings` refuses what is of the wrong kind."""
    if not isinstance(value, str):
        return value
    if (number := read_number(value)) is not None:
        return int(number) if number.is_integer() else number
    word = value.strip().lower()
    return {"true": True, "yes": True, "false": False, "no": False}.get(word, word)


def plan_comparison(
    db: Session, collection: Collection, seeds: int = 1, iterations: int = defaults.ITERATIONS
) -> tuple[list[Run], Job]:
    """The paper's four presets, once for each seed, all on one snapshot."""
    _check_count("seeds", seeds, MOST_SEEDS)
    runs = [
        _add_run(db, collection, preset, replace(PRESETS[preset], seed=seed), iterations)
        for seed in range(seeds)
        for preset in PAPER_NAMES
    ]
    for run in runs:
        run.origin, run.comparison = Origin.COMPARISON, runs[0].id
    return runs, _add_job(db, runs)


def plan_yardstick(db: Session, run: Run) -> tuple[Run, Job]:
    """A run with no supervision, as long as was asked of the fresh run behind this one."""
    while run.earlier_id and run.origin == Origin.UPDATE:
        run = db.get_one(Run, run.earlier_id)
    return plan_run(db, run.collection, UNSUPERVISED, None if run.until_settled else run.iterations)


def plan_update(db: Session, earlier: Run, iterations: int = UPDATE_ITERATIONS) -> tuple[Run, Job]:
    """A run that takes up the newest topics of a line, with its edits and today's collection."""
    run = _continue(db, _free_head(db, earlier), Origin.UPDATE, iterations)
    run.precedence = run.id
    return run, _add_job(db, [run])


def plan_extension(db: Session, earlier: Run, iterations: int) -> tuple[Run, Job]:
    """A run that takes the newest chain of a line further, on the same snapshot."""
    _check_count("iterations", iterations, MOST_ITERATIONS)
    head = _free_head(db, earlier)
    run = _continue(db, head, Origin.EXTENSION, head.iterations + iterations)
    run.precedence, run.applied = head.precedence, head.applied
    return run, _add_job(db, [run])


def plan_resumption(db: Session, run: Run) -> Job:
    """A job that takes a stopped run on from its last checkpoint: its own, if that is waiting."""
    recover(db)
    if run.job and run.job.state == "queued":
        return run.job
    if run.finished_at or run.is_active:
        raise ConflictError(f"Run {run.id} is {run.state}, so there is nothing to resume.")
    if run.earlier_id and (head := _free_head(db, db.get_one(Run, run.earlier_id))).id > run.id:
        raise ConflictError(f"Run {head.id} has since continued these topics. Delete run {run.id}.")
    stopped = select(Run).filter_by(comparison=run.comparison, job_id=run.job_id, finished_at=None)
    return _add_job(db, db.scalars(stopped.order_by(Run.id)).all() if run.comparison else [run])


def _free_head(db: Session, run: Run) -> Run:
    """A line never forks, or its edits could mean two topics by one number."""
    require_finished(run)
    recover(db)
    take_turn(db, run.collection)
    if other := under_way(db, run):
        raise ConflictError(
            f"An {other.origin} of these topics is already under way, as run {other.id}. "
            "Every edit is kept: try again when it has finished."
        )
    return head_of(db, run)


def _continue(db: Session, head: Run, origin: Origin, iterations: int) -> Run:
    run = _add_run(
        db, head.collection, head.preset, head.settings, iterations, head.threads, head.line
    )
    run.origin, run.earlier_id = origin, head.id
    return run


def _add_run(
    db: Session,
    collection: Collection,
    preset: str,
    settings: Settings,
    iterations: int,
    threads: int | None = None,
    line: Line | None = None,
) -> Run:
    _check_count("iterations", iterations, MOST_ITERATIONS)
    if not has_sites(db, collection):
        raise ConflictError(
            f"“{collection.name}” has no sites to find topics in. Import some first."
        )
    run = Run(
        collection_id=collection.id,
        line=line or Line(collection_id=collection.id),
        preset=preset,
        parameters=asdict(settings),
        iterations=iterations,
        threads=threads,
    )
    db.add(run)
    db.flush()
    return run


def has_sites(db: Session, collection: Collection) -> bool:
    included = select(Site.id).filter_by(collection_id=collection.id, included=True)
    return db.scalar(included.limit(1)) is not None


def _add_job(db: Session, runs: Sequence[Run]) -> Job:
    first = runs[0]
    title, page = "Find the topics", f"/runs/{first.id}"
    if first.earlier_id:
        title = "Update the topics" if first.origin == Origin.UPDATE else "Refine the topics"
    if first.comparison:
        title, page = "Compare the paper’s four presets", f"/comparisons/{first.comparison}"
    job = add_job(db, first.collection, JOB_KIND, title, {}, page)
    for run in runs:
        # Of two people who resume a run at once, only one may give it a job.
        hand_over = update(Run).filter_by(id=run.id, job_id=run.job_id).values(job_id=job.id)
        if not db.scalar(hand_over.returning(Run.id)):
            raise ConflictError(f"Run {run.id} has already been resumed.")
        db.expire(run, ["job", "job_id"])
    return job


def _check_count(name: str, count: int, most: int) -> None:
    if not 1 <= count <= most:
        raise InputError(f"The {name} must number from 1 to {most:,}.", field=name)
