"""A worker process's life: start the engine, keep it fed, do the chores, and stop cleanly."""

import faulthandler
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from datetime import timedelta
from typing import NoReturn

from sqlalchemy import delete, update
from sqlalchemy.orm import Session

from app.db import now, session, upsert
from app.errors import ConflictError, UnavailableError
from app.faults import explaining
from app.jobs.engine import Engine
from app.jobs.models import Job, Worker, this_process
from app.jobs.recovery import SILENCE
from app.jobs.running import WAITING_AGAIN
from app.memory import keep_trimming

NICENESS = 10  # pages come first
RELAY_EVERY = timedelta(seconds=0.2)
RECOVER_EVERY = timedelta(seconds=2)
REPORT_EVERY = timedelta(seconds=10)
TIDY_EVERY = timedelta(minutes=10)

log = logging.getLogger(__name__)


Chore = Callable[[Session], None]


def work(lock: str, tidy: Chore, keep_up: Chore, *, until_input_ends: bool) -> NoReturn:
    """`lock` names this process's sign of life."""
    os.nice(NICENESS)
    faulthandler.enable()
    keep_trimming()
    stop = threading.Event()
    for kind in (signal.SIGINT, signal.SIGTERM):
        signal.signal(kind, lambda *_: stop.set())
    if until_input_ends:
        _in_background(_watch_input, stop)
    _try(_report)  # before it takes any work, or a worker elsewhere would give it up for dead
    with explaining():
        engine = Engine(lock)
    _try(engine.recover)  # so that interrupted jobs keep their place
    for chore, every in (
        (_report, REPORT_EVERY),
        (engine.recover, RECOVER_EVERY),
        (engine.relay, RELAY_EVERY),
        (engine.forget_finished, TIDY_EVERY),
        (tidy, TIDY_EVERY),
    ):
        _in_background(_repeat, chore, every, stop)
    _in_background(_watch, keep_up, stop)
    stop.wait()
    engine.stop()
    _try(_leave)
    os._exit(0)  # at once, whatever a job's threads are in the middle of


def _leave(db: Session) -> None:
    """A job that has not stopped in time goes back to the queue all the same."""
    db.execute(update(Job).filter_by(state="running", worker=this_process()).values(WAITING_AGAIN))
    db.execute(delete(Worker).filter_by(name=this_process()))


def _in_background(function: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=function, args=arguments, daemon=True).start()


def _try(chore: Chore) -> None:
    """A worker outlasts a full disk or a restart of the database."""
    try:
        with session() as db:
            chore(db)
    except UnavailableError as error:
        log.warning("%s", error)
        time.sleep(2)
    except ConflictError:  # a collection was deleted under it
        pass
    except Exception:
        log.exception("A worker's chore failed")
        time.sleep(2)


def _repeat(chore: Chore, every: timedelta, stop: threading.Event) -> None:
    _try(chore)
    while not stop.wait(every.total_seconds()):
        _try(chore)


def _watch(chore: Chore, stop: threading.Event) -> None:
    """As often as a fiftieth of one core allows, but at most twice a second."""
    cost = 0.0
    while not stop.wait(min(max(0.5, 50 * cost), 5)):
        began = time.thread_time()
        _try(chore)
        cost = time.thread_time() - began


def _report(db: Session) -> None:
    db.execute(delete(Worker).where(Worker.seen_at < now() - SILENCE))
    here = upsert(db, Worker).values(name=this_process())
    db.execute(here.on_conflict_do_update(index_elements=["name"], set_={"seen_at": now()}))


def _watch_input(stop: threading.Event) -> None:
    """The server holds the other end of this pipe, which closes however the server dies."""
    os.read(sys.stdin.fileno(), 1)
    stop.set()
