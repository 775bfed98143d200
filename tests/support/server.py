"""The real `aboutness serve`, with its worker, as a child process on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import requests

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
