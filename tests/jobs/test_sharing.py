"""Several `aboutness worker` processes on one installation, with each kind of queue."""

import os
import subprocess
import sys

import psutil
import pytest

from app.jobs import calls
from app.jobs.queue import start
from app.jobs.recovery import live_workers
from app.runs.launching import plan_run
from tests.support.postgres import REDIS, needs_postgres
from tests.support.waiting import eventually

ITERATIONS = 400

pytestmark = needs_postgres


@pytest.fixture(params=["postgres", "redis"])
def queue(request, installation, configure):
    if request.param == "redis":
        configure(redis_url=f"{REDIS}/0")
    assert type(calls.queue()).__name__ == f"{request.param.title()}Storage"
    return calls.queue()


@pytest.fixture
def workers(db, queue):
    """Two, which find a call waiting. By the names that their jobs' rows give them."""
    calls.call_a_worker()
    assert queue.queue_size() == 1
    command = [sys.executable, "-m", "app", "worker"]
    started = [psutil.Popen(command, stdin=subprocess.DEVNULL) for _ in range(2)]
    try:
        eventually(lambda: len(live_workers(db)) == 2)
        yield {f"{os.uname().nodename}:{process.pid}": process for process in started}
    finally:
        for process in started:
            if process.poll() is None:
                process.kill()
            process.wait()


def test_two_workers_share_four_runs_and_one_takes_over(db, themed, queue, workers, cli):
    planned = [plan_run(db, themed, iterations=ITERATIONS, threads=1) for _ in range(4)]
    jobs = [start(db, job) for _, job in planned]
    victim, survivor = workers

    def doing(name):
        db.expire_all()
        return next((job for job in jobs if (job.state, job.worker) == ("running", name)), None)

    def catch_both_at_work():
        workers[victim].suspend()  # so that its run cannot end between the look and the kill
        if doing(survivor) and (job := doing(victim)) and job.stage == "Finding topics":
            return job
        return workers[victim].resume()

    interrupted = eventually(catch_both_at_work, seconds=300)
    workers[victim].kill()
    eventually(lambda: db.expire_all() or not any(job.is_active for job in jobs), seconds=300)

    assert [job.state for job in jobs] == ["finished"] * 4
    assert (interrupted.worker, interrupted.crashes) == (survivor, 1)
    assert sum(job.crashes for job in jobs) == 1
    first, *others = [cli("topics", run.id, "--json").json for run, _ in planned]
    assert others == [first] * 3  # one seed gives one result, interrupted or not
    eventually(lambda: queue.queue_size() == 0)
