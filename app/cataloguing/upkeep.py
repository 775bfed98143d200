"""The jobs behind suggestions, and when they are due."""

from contextlib import suppress
from functools import partial
from typing import Any

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.jobs.models import Job
from app.jobs.progress import Progress
from app.jobs.queue import add_job
from app.jobs.running import Work
from app.suggest import state
from app.suggest.scope import Scope, chosen_scope, chosen_vocabulary, edition_of
from app.upkeep import Upkeep, last_job

READ, LEARN, PREPARE = "suggestions.read", "suggestions.learn", "suggestions.prepare"
TITLES = {READ: "Read the sites for their subjects", LEARN: "Work out the suggestions"}
_RECORDS = {READ: "read", LEARN: "learnt"}  # what each was last done for


def _due(kind: str, db: Session, collection: Collection) -> list[Any] | None:
    stamp = _stamp(db, collection, kind)
    return None if stamp == state.load(collection, _RECORDS[kind]) else stamp


UPKEEP = [Upkeep(kind, title, "/catalogue", partial(_due, kind)) for kind, title in TITLES.items()]


def try_again(db: Session, collection: Collection) -> None:
    state.forget(collection, *_RECORDS.values())
    for one in UPKEEP:
        if one.due(db, collection):
            one.start(db, collection)


def hindrance(db: Session, collection: Collection) -> str:
    """Why the suggestions are not being brought up to date, if they are not."""
    for kind in (READ, LEARN):
        job = last_job(db, collection, kind)
        if job and job.state in ("failed", "cancelled"):
            return (
                f"“{job.title}” failed. {job.error}"
                if job.error
                else f"“{job.title}” was cancelled."
            )
    return ""


def preparation(
    db: Session, collection: Collection, scope: Scope | None, whole: bool = True
) -> Job:
    """For a command, which does it itself."""
    return add_job(
        db, collection, PREPARE, TITLES[LEARN], {"scope": scope, "whole": whole}, "/catalogue"
    )


def _stamp(db: Session, collection: Collection, kind: str) -> list[Any] | None:
    """What a job of this kind would work from, or None if it has nothing to do."""
    from app.cataloguing.feedback import feedback_revision

    if kind == READ:
        inputs = state.inputs_of(db, collection)
        return [*inputs, edition_of(chosen_vocabulary(db, collection))] if inputs.sites else None
    if (looked := state.load(collection, "looked")) is None:
        return None
    others = (state.load(collection, name) for name in ("reading", "read"))
    return [looked, *others, feedback_revision(db, collection)]


def _read(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    """Learning starts on the first look, while this goes on to read the rest."""
    from app.suggest.indexing import read_collection

    collection = db.get_one(Collection, job.collection_id)
    stamp, code = _stamp(db, collection, READ), chosen_vocabulary(db, collection)
    read_collection(db, collection, code, progress, whole=False)
    state.save(collection, "looked", stamp)
    reading = read_collection(db, collection, code, progress)
    state.save(collection, "read", stamp)
    return {"sites": reading.inputs.sites}


def _learn(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    from app.cataloguing.candidates import offer_words
    from app.cataloguing.outsiders import adopt_outsiders
    from app.cataloguing.suggesting import learn
    from app.corpus.current import current_corpus, latest_corpus

    collection = db.get_one(Collection, job.collection_id)
    stamp, before = _stamp(db, collection, LEARN), state.load(collection, "learnt")
    adopt_outsiders(db, collection)
    db.commit()
    with suppress(state.NotReadyError):  # another vocabulary has been chosen, and is being read
        learn(db, collection, progress)
    decided = [one[-1][:3] if one else [0, 0, 0] for one in (before, stamp)]
    if decided[0] != decided[1]:
        corpus = latest_corpus(collection) or current_corpus(db, collection, progress)
        offer_words(db, collection, corpus)
    db.commit()
    state.save(collection, "learnt", stamp)
    return {}


def _prepare(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    from app.cataloguing.suggesting import prepared_suggester
    from app.suggest.multilingual import problem_of

    collection = db.get_one(Collection, job.collection_id)
    scope = Scope(job.arguments["scope"] or chosen_scope(db, collection))
    prepared_suggester(db, collection, scope, progress, whole=job.arguments["whole"])
    if problem := problem_of(collection):
        return {"notes": [f"Sites that are not in English get few suggestions or none. {problem}"]}
    problem = reading.problem if (reading := state.reading_of(collection)) else ""
    return {"notes": [f"Headings are suggested by their words alone. {problem}"] if problem else []}


JOBS: dict[str, Work] = {READ: _read, LEARN: _learn, PREPARE: _prepare}
