"""Servers on loopback: `aboutness serve` as a child process, or its parts in this process."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from itertools import count

import psutil
import requests
import uvicorn
from sqlalchemy import select

from app.db import session
from app.errors import AboutnessError
from app.jobs.models import Job
from app.jobs.progress import Progress
from app.jobs.queue import lane_of
from app.jobs.running import run_queued
from app.worker import keep_up
from tests.support.waiting import eventually


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Server:
    def __init__(self, log, *options, command=(sys.executable, "-m", "app")):
        self.command = command
        self.options = options
        self.log = log
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        command = [*self.command, "serve", "--port", str(self.port), *self.options]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True)
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline and self.process.poll() is None:
            with suppress(requests.RequestException):
                if requests.get(f"{self.url}/healthz", timeout=10).ok:
                    return self
            time.sleep(0.1)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")

    def worker(self):
        return eventually(lambda: self.children("worker"))[0]

    def children(self, command):
        with suppress(psutil.NoSuchProcess):
            every = psutil.Process(self.process.pid).children()
            return [child for child in every if command in child.cmdline()]
        return []

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


class ServerInProcess:
    """Uvicorn and the jobs in threads, so that tests share the code and models that are loaded.

    The application, the database and the jobs are real. What it lacks is a worker's process and
    its engine: a test of those uses `Server`.
    """

    def __init__(self, application, portal):
        self.application, self._portal = application, portal
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        options = {"port": self.port, "log_config": None, "timeout_graceful_shutdown": 5}
        self._server = uvicorn.Server(uvicorn.Config(self.application, access_log=False, **options))
        self._stopping, self._lanes = threading.Event(), {}
        self._serving = self._portal.start_task_soon(self._server.serve)
        self._dealing = threading.Thread(target=self._deal)
        self._dealing.start()
        eventually(lambda: self._server.started)
        return self

    def _deal(self):
        active = select(Job).filter_by(state="queued", for_workers=True).order_by(Job.id)
        for beat in count():
            if self._stopping.wait(0.05):
                return
            with suppress(AboutnessError), session() as db:
                for job in db.scalars(active).all():
                    lane = lane_of(job.kind, job.collection_id)
                    if lane not in self._lanes or not self._lanes[lane][0].is_alive():
                        progress = Progress()
                        thread = threading.Thread(target=run_queued, args=(job.id, progress))
                        self._lanes[lane] = thread, progress
                        thread.start()
                if beat % 10 == 9:
                    keep_up(db)

    def stop(self):
        self._stopping.set()
        self._server.should_exit = True
        self._serving.result()
        self._dealing.join()
        for thread, progress in self._lanes.values():
            progress.handed_back = True
            thread.join()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
