"""Starts the jobs that the pages of words need, so that looking at a page never writes.

A worker looks at every collection every few moments. A page only asks what is still to come.
"""

from datetime import timedelta
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import all_collections, take_turn
from app.corpus.current import current_stamp, latest_stamp
from app.db import now
from app.headings.store import count_headings
from app.jobs.models import Job
from app.jobs.queue import active_jobs, add_job, start
from app.pairs.fields import MEANING, field_weights
from app.pairs.jobs import FIND_WORDS, PREPARE
from app.pairs.meaning.finding import wanted_state
from app.pairs.meaning.findings import FindingsFile
from app.sites.jobs import IMPORT as IMPORT_SITES

TITLES = {PREPARE: "Prepare the words", FIND_WORDS: "Find words by meaning"}
LONGEST_REST = timedelta(seconds=20)


class Backlog(NamedTuple):
    """How one kind of this work stands. It is coming, has failed, or is done."""

    is_coming: bool = False
    job: Job | None = None  # once a worker has started it
    failure: str = ""


def backlog(db: Session, collection: Collection, kind: str) -> Backlog:
    """A job that failed or was cancelled waits for another change, or for `try_again`."""
    if (wanted := _wanted(db, collection, kind)) is None:
        is_on = kind == FIND_WORDS and field_weights(db, collection)[MEANING]
        return Backlog(failure=FindingsFile(collection).state.failure if is_on else "")
    last = _last_job(db, collection, kind)
    if last and last.state in ("failed", "cancelled") and last.arguments == wanted:
        return Backlog(failure=last.error or "The work was cancelled.")
    return Backlog(is_coming=True, job=last if last and last.is_active else None)


def keep_words_up(db: Session) -> None:
    for collection in all_collections(db):
        for kind in TITLES:
            if backlog(db, collection, kind) == Backlog(is_coming=True) and not (
                _is_resting(_last_job(db, collection, kind))
                or active_jobs(db, collection, IMPORT_SITES)
            ):
                try_again(db, collection, kind)
                db.commit()


def try_again(db: Session, collection: Collection, kind: str) -> None:
    arguments = _wanted(db, collection, kind) or {}
    take_turn(db, collection)  # another worker may have the same idea
    if not active_jobs(db, collection, kind):
        start(db, add_job(db, collection, kind, TITLES[kind], arguments, "/words"))


def _is_resting(last: Job | None) -> bool:
    """Any decision at the desk can change the words, so this may run half the time at most."""
    if not (last and last.ended_at):
        return False
    return now() - last.ended_at < min(last.ended_at - last.created_at, LONGEST_REST)


def _wanted(db: Session, collection: Collection, kind: str) -> dict[str, Any] | None:
    """What a job of this kind would work from, or None if it has nothing to do yet."""
    stamp = current_stamp(db, collection)
    is_counted = latest_stamp(collection) == stamp
    if kind == PREPARE:
        return None if is_counted else {"stamp": stamp}
    if not (
        is_counted and field_weights(db, collection)[MEANING] and count_headings(db, collection)
    ):
        return None
    wanted = wanted_state(db, collection, stamp)
    is_found = FindingsFile(collection).state._replace(failure="") == wanted
    return None if is_found else {"stamp": wanted.stamp, "offers": wanted.offers}


def _last_job(db: Session, collection: Collection, kind: str) -> Job | None:
    ours = select(Job).filter_by(collection_id=collection.id, kind=kind).order_by(Job.id.desc())
    return db.scalar(ours.limit(1).execution_options(populate_existing=True))
