"""Real worker processes, stopped and killed."""

import subprocess
import sys

import psutil
import pytest
from sqlalchemy import select

from app.collections.store import all_collections
from app.jobs import recovery
from app.jobs.models import Job
from app.jobs.queue import add_job, cancel, start
from app.jobs.recovery import live_workers
from tests.support.server import Server, is_alive
from tests.support.waiting import eventually


@pytest.fixture
def spawn(installation):
    processes = []

    def start_process(*arguments):
        processes.append(subprocess.Popen([sys.executable, "-m", "tests.jobs.trial", *arguments]))
        return processes[-1]

    yield start_process
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def queue_job(db, tmp_path):
    def queue(kind, until):
        return start(db, add_job(db, None, kind, "Wait", {"until": str(tmp_path / until)}))

    return queue


def reaches(db, job, **values):
    return eventually(lambda: db.scalar(select(Job.id).filter_by(id=job.id, **values)))


def test_jobs_outlive_their_workers(db, spawn, queue_job, tmp_path):
    run, next_run = queue_job("train", "go"), queue_job("train", "never")
    first = spawn("worker")
    reaches(db, run, state="running", stage="Waiting")
    reaches(db, queue_job("wait", "."), state="finished")  # a long run holds up no import
    reaches(db, next_run, state="queued")

    first.terminate()
    assert first.wait() == 0
    reaches(db, run, state="queued", crashes=0)

    second = spawn("worker")
    reaches(db, run, state="running")
    spawn("worker")
    reaches(db, next_run, state="running")
    second.kill()
    reaches(db, run, state="queued", crashes=1)
    cancel(db, next_run)
    db.commit()
    reaches(db, next_run, state="cancelled")
    (tmp_path / "go").touch()
    reaches(db, run, state="finished")
    assert len(all_collections(db)) == 2


def test_a_killed_commands_job_is_known_to_have_failed_at_once(db, spawn, tmp_path):
    command = spawn("wait", tmp_path / "never")
    job = eventually(lambda: db.scalar(select(Job).filter_by(state="running")))
    recovery.recover(db)
    assert job.state == "running"
    command.kill()
    command.wait()
    recovery.recover(db)
    assert (job.state, job.error) == ("failed", recovery.COMMAND_DIED)


@pytest.mark.parametrize("module", ["app.worker", "app.application"])
def test_no_table_is_left_for_a_thread_to_import(module):
    program = (
        f"import {module}, app.db, app.schema\n"
        "loaded = set(app.db.Base.metadata.tables)\n"
        "print(*app.schema.all_tables().tables.keys() - loaded)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == []


def test_the_servers_worker_is_restarted_and_dies_with_it(db, tmp_path):
    with Server(tmp_path / "server.log") as server:
        first = server.worker()
        first.kill()
        eventually(lambda: not first.is_running())
        second = server.worker()
        eventually(lambda: any(each.name.endswith(f":{second.pid}") for each in live_workers(db)))
        assert second.nice() > psutil.Process().nice() or second.nice() == 19
        server.process.kill()
        eventually(lambda: not is_alive(second))
