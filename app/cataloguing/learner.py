"""Keeps each run's suggestions level with the decisions, without making anybody wait for it.

Suggestions are worked out in memory when they are first asked for after a change. Commands and
APIs wait for that. A page waits only a moment, and then makes do with the last ones.
"""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from sqlalchemy.orm import Session

from app.cataloguing.basis import Basis, basis_stamp
from app.cataloguing.candidates import offer_words
from app.cataloguing.decisions import revision
from app.cataloguing.suggestions import Suggestions
from app.corpus.current import latest_corpus
from app.db import session
from app.runs.models import Run
from app.runs.store import require_finished

PATIENCE_SECONDS = 0.15
RUNS_IN_MEMORY = 4

_background = ThreadPoolExecutor(2, "learner")


@dataclass
class _Memory:
    suggestions: Suggestions | None = None
    learning: threading.Lock = field(default_factory=threading.Lock)
    task: Future[None] | None = None
    task_began: float = 0.0


class Recent(NamedTuple):
    suggestions: Suggestions | None  # None until the first have been worked out
    is_current: bool


@lru_cache(RUNS_IN_MEMORY)
def _memory(_run_folder: Path) -> _Memory:
    return _Memory()


def current_suggestions(db: Session, run: Run) -> Suggestions:
    """They follow every decision, edit and verdict so far. That may take seconds."""
    require_finished(run)
    memory = _memory(run.folder)
    with memory.learning:
        known = memory.suggestions
        if known is None or known.basis.stamp != basis_stamp(db, run):
            known = Suggestions(db, run.collection, Basis(db, run))
        elif known.revision != revision(db, run.collection):
            known = Suggestions(db, run.collection, known.basis)
        memory.suggestions = known
        return known


def recent_suggestions(db: Session, run: Run, patience: float = PATIENCE_SECONDS) -> Recent:
    """For pages. Where they are out of date, new ones are set going.

    Patience counts from then, so a long piece of learning does not hold up every page.
    """
    memory = _memory(run.folder)
    known = memory.suggestions
    if _are_current(db, run, known):
        return Recent(known, True)
    task = memory.task
    if task is None or (task.done() and not task.exception()):
        memory.task_began = time.monotonic()
        task = memory.task = _background.submit(_learn, run.id, run.folder)
    left = max(memory.task_began + patience - time.monotonic(), 0)
    if wait([task], left).done and (failure := task.exception()):
        memory.task = None  # it is shown once, and then tried again
        raise failure
    newer = memory.suggestions
    return Recent(newer, newer is not known and _are_current(db, run, newer))


def _are_current(db: Session, run: Run, known: Suggestions | None) -> bool:
    return bool(
        known
        and known.revision == revision(db, run.collection)
        and known.basis.stamp == basis_stamp(db, run)
    )


def _learn(run_id: int, folder: Path) -> None:
    with session() as db:
        run = db.get(Run, run_id)
        if run is None or run.folder != folder:
            return
        while not _are_current(db, run, _memory(folder).suggestions):
            current_suggestions(db, run)
    _background.submit(_offer, run_id)


def _offer(run_id: int) -> None:
    with session() as db:
        if (run := db.get(Run, run_id)) and (corpus := latest_corpus(run.collection)):
            offer_words(db, run.collection, corpus)
