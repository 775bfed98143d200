"""A worker process's life: listen for calls, take jobs, recover others', and stop cleanly."""

import faulthandler
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import NoReturn

from sqlalchemy import delete
from sqlalchemy.orm import Session

from app.db import now, session, upsert
from app.errors import ConflictError, UnavailableError
from app.jobs.calls import queue
from app.jobs.crew import Crew
from app.jobs.models import Worker, this_process
from app.jobs.recovery import SILENCE, recover

NICENESS = 5  # pages come first
REPORT_EVERY = timedelta(seconds=10)
TIDY_EVERY = timedelta(minutes=10)

log = logging.getLogger(__name__)


Chore = Callable[[Session], None]


def work(tidy: Chore, keep_up: Chore, *, until_input_ends: bool) -> NoReturn:
    os.nice(NICENESS)
    faulthandler.enable()
    wake, stop = threading.Event(), threading.Event()
    for kind in (signal.SIGINT, signal.SIGTERM):
        signal.signal(kind, lambda *_: stop.set())
    _in_background(_listen, wake)
    _in_background(_repeat, _report, REPORT_EVERY, stop)
    _in_background(_repeat, tidy, TIDY_EVERY, stop)
    _in_background(_watch, keep_up, stop)
    if until_input_ends:
        _in_background(_watch_input, stop)
    crew = Crew(wake)
    while not stop.is_set():
        wake.clear()
        _try(recover)
        _try(crew.take_jobs)
        wake.wait(0.5)
    with suppress(UnavailableError), session() as db:
        crew.hand_back()
        db.execute(delete(Worker).filter_by(name=this_process()))
    os._exit(0)  # at once, whatever a job's threads are in the middle of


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


def _repeat(chore: Chore, every: timedelta, stop: threading.Event) -> None:
    _try(chore)
    while not stop.wait(every.total_seconds()):
        _try(chore)


def _watch(chore: Chore, stop: threading.Event) -> None:
    """As often as a fiftieth of one core allows, but at most twice a second."""
    cost = 0.0
    while not stop.wait(min(max(0.5, 50 * cost), 5)):
        began = time.thread_time()
        try:
            _try(chore)
        except ConflictError:  # a collection was deleted under it
            pass
        except Exception:
            log.exception("Looking for work failed")
        cost = time.thread_time() - began


def _report(db: Session) -> None:
    db.execute(delete(Worker).where(Worker.seen_at < now() - SILENCE))
    here = upsert(db, Worker).values(name=this_process())
    db.execute(here.on_conflict_do_update(index_elements=["name"], set_={"seen_at": now()}))


def _listen(wake: threading.Event) -> None:
    while True:
        try:
            if queue().dequeue():
                wake.set()
            elif not queue().blocking:
                time.sleep(0.05)
        except Exception as error:
            log.warning("The queue cannot be reached, so jobs start a little later: %s", error)
            time.sleep(10)


def _watch_input(stop: threading.Event) -> None:
    """The server holds the other end of this pipe, which closes however the server dies."""
    os.read(sys.stdin.fileno(), 1)
    stop.set()
