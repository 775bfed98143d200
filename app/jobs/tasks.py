"""A job's work in parts, which any worker may take.

A task belongs to one attempt at its job: it stops, and can commit nothing, once that has ended.
It must be safe to repeat, and its argument and result are JSON.
"""

import pkgutil
import time
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import chain, repeat
from typing import Any, Protocol, TypedDict, TypeVar

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db import session
from app.errors import ConflictError, InputError, LimitError, NotFoundError, UnavailableError
from app.jobs.attempts import fenced, heartbeat, is_cancelled
from app.jobs.models import Job
from app.jobs.progress import CancelledError, Part, Progress
from app.jobs.recovery import live_workers
from app.jobs.running import Attempt, current_attempt, reason_for

Task = TypeVar("Task", bound=Callable[[Session, Any, Progress], Any])
AHEAD = 4  # tasks for each worker, that may be waiting or uncollected
POLL_SECONDS, SLOW_POLL_SECONDS = 0.1, 0.4  # at first, and once a task has proved long
_KINDS = {kind.__name__: kind for kind in (InputError, LimitError, ConflictError, NotFoundError)}


class Call(TypedDict):
    function: str
    argument: Any
    job: Attempt


class Outcome(TypedDict, total=False):
    result: Any
    error: str
    kind: str  # the name of its class in `app.errors`


class Dispatcher(Protocol):
    def submit(self, key: str, call: Call) -> None: ...
    def outcomes(self, keys: Sequence[str]) -> dict[str, Outcome]: ...
    def withdraw(self, keys: Sequence[str]) -> None: ...


dispatcher: Dispatcher | None = None  # in a worker
_tasks: set[Callable[..., Any]] = set()


def task(function: Task) -> Task:
    """Marks a function `(db, argument, progress)` at the top of its module as one to call."""
    _tasks.add(function)
    return function


def workers_at_hand(db: Session) -> int:
    """How many could share this thread's job. A command works alone."""
    return len(live_workers(db)) if dispatcher and current_attempt.get() else 1


def spread(
    db: Session, function: Task, arguments: Sequence[Any], progress: Progress, stage: str
) -> Generator[Any, None, None]:
    """Each argument's result, in order. It works alone until there is someone to share with."""
    for done, argument in enumerate(arguments):
        if len(arguments) - done > 1 and workers_at_hand(db) > 1:
            yield from _shared(db, function, arguments, done, progress, stage)
            return
        progress.update(stage, done, len(arguments))
        yield function(db, argument, Part(progress, done, len(arguments)))


def _shared(
    db: Session, function: Task, arguments: Sequence[Any], done: int, progress: Progress, stage: str
) -> Iterator[Any]:
    job, engine = current_attempt.get(), dispatcher
    assert job
    assert engine
    db.commit()  # the tasks must see what the job has written, and be able to write
    name, pending = f"{function.__module__}:{function.__name__}", deque[str]()
    try:
        while done < len(arguments):
            ahead = AHEAD * max(workers_at_hand(db), 1)
            for argument in arguments[done + len(pending) : done + ahead]:
                pending.append(f"{job.attempt} {uuid.uuid4().hex}")
                engine.submit(pending[-1], Call(function=name, argument=argument, job=job))
            pauses = chain(repeat(POLL_SECONDS, 3), repeat(SLOW_POLL_SECONDS))
            while True:
                progress.update(stage, done, len(arguments))
                if outcome := engine.outcomes([pending[0]]).get(pending[0]):
                    break
                time.sleep(next(pauses))
            if "error" in outcome:
                raise _failure(db, job.job_id, outcome)
            pending.popleft()
            done += 1
            yield outcome["result"]
    except BaseException as error:
        engine.withdraw(pending)
        # Those under way have been told too, and may save their place while the job still runs.
        while type(error) is CancelledError and len(engine.outcomes(pending)) < len(pending):
            time.sleep(POLL_SECONDS)
        raise


def _failure(db: Session, job_id: int, outcome: Outcome) -> Exception:
    """A task may hear of a cancellation before its job does."""
    was_asked = db.scalar(select(Job.cancel_requested).filter_by(id=job_id))
    kind = _KINDS.get(outcome.get("kind", ""), UnavailableError)
    return CancelledError() if was_asked else kind(outcome["error"])


def run_task(call: Call) -> Outcome:
    (job_id, attempt, *_), progress = call["job"], Progress()

    def listen(db: Session) -> bool | None:
        return is_cancelled(db, job_id, attempt)

    try:
        function = pkgutil.resolve_name(call["function"])
        assert function in _tasks, f"{call['function']} is no task"
        with heartbeat(progress, listen), session() as db:
            if listen(db) is not False:
                raise CancelledError
            with fenced(db, job_id, attempt):
                result = function(db, call["argument"], progress)
                db.commit()
    except Exception as error:
        kinds = (name for name, kind in _KINDS.items() if isinstance(error, kind))
        return {"error": reason_for(error), "kind": next(kinds, "")}
    return {"result": result}
