"""DBOS, which queues the jobs and their tasks and deals them out to the workers' threads.

A job's row is written in the transaction of whatever asked for it, and `relay` passes it on (the
outbox pattern). So only workers talk to DBOS, and its tables can be lost without losing a job.
"""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, WorkflowStatus
from sqlalchemy import URL, create_engine, select
from sqlalchemy.orm import Session

from app.db import engine
from app.jobs import tasks
from app.jobs.models import Job, this_process
from app.jobs.progress import Progress
from app.jobs.queue import lane_of
from app.jobs.recovery import KEEPS_CRASHING, MOST_CRASHES, has_died, live_workers, recover
from app.jobs.running import run_queued
from app.locks import holding
from app.settings import data_folder, settings

JOBS, TASKS = "jobs", "tasks"  # the queues
MOST_AT_ONCE = 8
SECONDS_TO_STOP = 4
RECORDED_WITHIN = (0.05, 0.25)  # seconds, as a rule and on a busy machine
CRASHED = "MAX_RECOVERY_ATTEMPTS_EXCEEDED"
UNFINISHED = ["ENQUEUED", "PENDING"]
VERSION = "1"  # of the workflows' arguments. DBOS leaves alone those of another version

_WAITING = (
    select(Job.id, Job.kind, Job.collection_id)
    .where(Job.state == "queued", Job.for_workers)
    .order_by(Job.id)
)
_under_way: set[Progress] = set()
_stopping = threading.Event()


class Engine:
    """This process's one connection to DBOS. `lock` names its sign of life."""

    def __init__(self, lock: str) -> None:
        file = URL.create("sqlite", database=str(data_folder() / "workflows.db"))
        shared: Any = {
            "system_database_engine": (
                engine()
                if settings().database_url
                else create_engine(file, max_overflow=-1, connect_args={"timeout": 30})
            ),
            "serializer": DBOSPortableJSONSerializer(),  # never pickles
            "use_listen_notify": False,
        }
        own = {"name": "aboutness", "application_version": VERSION, "log_level": "ERROR"}
        DBOS(config=shared | own | {"executor_id": f"{this_process()} {lock}"})
        tasks.dispatcher = self
        self._client = DBOSClient(application_name="aboutness", **shared)
        with holding("queue"):  # DBOS waits only so long for another worker to upgrade its tables
            DBOS.launch()
        for queue in (JOBS, TASKS):
            DBOS.register_queue(
                queue, worker_concurrency=MOST_AT_ONCE, partition_worker_concurrency=1
            )

    def relay(self, db: Session) -> None:
        """Hands over the jobs that are waiting, and spares them DBOS's second between polls."""
        if waiting := db.execute(_WAITING).all():
            known = {one.deduplication_id for one in _listed(status=UNFINISHED, queue_name=JOBS)}
            for job in (job for job in waiting if str(job.id) not in known):
                once = {"deduplication_id": str(job.id), "duplication_policy": "return-existing"}
                lane = lane_of(job.kind, job.collection_id)
                self._enqueue(JOBS, lane, job.id, priority=job.id, **once)  # the oldest first
            DBOS.wake_queue(JOBS)

    def recover(self, db: Session) -> None:
        """DBOS queues a dead worker's work again, but only once it is told of the death."""
        heard = {worker.name: worker.seen_at for worker in live_workers(db)}
        executors = {one.executor_id or "" for one in _listed(status="PENDING")}
        named = ((executor, *executor.rsplit(" ", 1)) for executor in executors)
        dead = [executor for executor, name, lock in named if has_died(name, lock, heard.get(name))]
        recover(db)
        if dead:
            DBOS.recover_workflows(dead)

    def forget_finished(self, db: Session) -> None:
        """The tasks of an attempt that is still going may not have been collected yet."""
        finished = _listed(status=["SUCCESS", "ERROR", "CANCELLED", CRASHED], limit=10_000)
        going = tuple(db.scalars(select(Job.attempt).filter_by(state="running")))
        ids = [one.workflow_id for one in finished if not one.workflow_id.startswith(going)]
        DBOS.delete_workflows(ids)

    def stop(self) -> None:
        """Gives the jobs a moment to save their place. The process must then end."""
        _stopping.set()
        deadline = time.monotonic() + SECONDS_TO_STOP
        while _under_way and time.monotonic() < deadline:
            for progress in list(_under_way):
                progress.handed_back = True
            time.sleep(0.02)

    def submit(self, key: str, call: tasks.Call) -> None:
        lane = lane_of(call["job"].kind, call["job"].collection_id)
        self._enqueue(TASKS, lane, call, workflow_id=key)
        DBOS.wake_queue(TASKS)

    def outcomes(self, keys: Sequence[str]) -> dict[str, tasks.Outcome]:
        found = self._tasks(keys)
        return {one.workflow_id: _outcome(one) for one in found if one.status not in UNFINISHED}

    def withdraw(self, keys: Sequence[str]) -> None:
        if waiting := [one.workflow_id for one in self._tasks(keys) if one.status == "ENQUEUED"]:
            self._client.cancel_workflows(waiting)

    def _tasks(self, keys: Sequence[str]) -> list[WorkflowStatus]:
        """To DBOS, no keys would mean any key."""
        return self._client.list_workflows(workflow_ids=[*keys], load_input=False) if keys else []

    def _enqueue(self, queue: str, lane: str, argument: object, **options: Any) -> None:
        where = {"queue_name": queue, "workflow_name": queue, "queue_partition_key": lane}
        self._client.enqueue(where | {"app_version": VERSION} | options, argument)  # type: ignore[arg-type]


def _listed(**filters: Any) -> list[WorkflowStatus]:
    return DBOS.list_workflows(load_input=False, load_output=False, **filters)


def _outcome(task: WorkflowStatus) -> tasks.Outcome:
    reason = KEEPS_CRASHING if task.status == CRASHED else "Cancelled."
    return task.output or tasks.Outcome(error=reason)


@DBOS.workflow(name=JOBS)
def _job(job_id: int) -> None:
    DBOS.run_step({"name": "attempt"}, _attempt, job_id)


@DBOS.workflow(name=TASKS, max_recovery_attempts=MOST_CRASHES - 1)
def _task(call: tasks.Call) -> tasks.Outcome:
    # A worker that stops leaves its task pending, for another to take over.
    outcome = DBOS.run_step({"name": "task"}, tasks.run_task, call)
    # Its lane is free once DBOS has recorded this. To poll for that would take a tenth of a core.
    for seconds in RECORDED_WITHIN:
        threading.Timer(seconds, DBOS.wake_queue, [TASKS]).start()
    return outcome


def _attempt(job_id: int) -> None:
    began, progress = time.monotonic(), Progress()
    _under_way.add(progress)
    if not _stopping.is_set():
        with suppress(Exception):  # it is in the log and on the job's row
            run_queued(job_id, progress)
    _under_way.remove(progress)
    # A job that cannot even be claimed, as on a full disk, must not spin.
    time.sleep(max(began + 0.1 - time.monotonic(), 0))
