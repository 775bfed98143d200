"""Kills at random moments while simulated people write: `python -m benchmarks.kills`.

Only a kill that finds its work under way is counted. The work must then end as it does when left
alone, no two attempts at a job may overlap, and every acknowledged write must be there at the end.
"""

import argparse
import os
import random
import re
import signal
import subprocess
import sys
import time
from collections import Counter
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from app.accounts.people import create_user
from app.collections.store import create_collection
from app.db import session
from app.jobs.models import Job
from app.locks import is_held
from app.schema import migrate
from benchmarks import victims
from benchmarks.crowd import Crowd
from tests.support.installation import Installation
from tests.support.server import Server
from tests.support.themes import add_themes, train
from tests.support.visitors import Visitor
from tests.support.waiting import eventually

SETTINGS = {"crawl_allowed_ranges": "127.0.0.1/32", "crawl_delay": "0.1"}
KINDS = (
    "import",
    "crawl",
    "run",
    "reading",
    "indexing",
    "publishing",
    "backup",
    "export",
    "migration",
)
TARGETS = ("worker", "server", "server and worker")
PAUSE = 2  # seconds; a busier crowd leaves two cores no time for the work that is killed


class Trial:
    def __init__(self, db, server, web, scratch, seed):
        self.db, self.server, self.random = db, server, random.Random(seed)
        self.kills, self.faults = Counter(), []
        self._targets = {kind: cycle(self.random.sample(TARGETS, 3)) for kind in KINDS}
        self._expected, self._seconds = {}, {}
        collection = create_collection(db, "default")
        add_themes(db, collection)
        run = train(db, collection)
        self.crowd = Crowd(db, server.url, run, "honey", curators=3, participants=5)
        visitor = Visitor(server.url, db, create_user(db, "operator", is_administrator=True))
        self._work = {
            "import": victims.Import(db, visitor),
            "crawl": victims.Crawl(db, visitor, web),
            "run": victims.Training(db, visitor),
            "reading": victims.Reading(db, visitor),
            "indexing": victims.Indexing(db, visitor),
            "publishing": victims.Publishing(db, visitor),
            "backup": victims.Backup(db, visitor),
            "export": victims.Export(scratch),
            "migration": victims.Migration(scratch),
        }

    def run(self, kinds, count):
        with self.crowd.working(PAUSE):
            # Kind by kind, so that the worker has its code loaded and the kills fall in real work.
            for place, kind in enumerate(kinds):
                self._leave_alone(kind)
                for _ in range(place, count, len(kinds)):
                    while not self._kill_during(kind):
                        pass
                if isinstance(work := self._work[kind], victims.Work):
                    work.clear_away()
        self.faults += self.crowd.every("errors") + self.crowd.every("lost")

    def _leave_alone(self, kind):
        begun = self._begin(kind)
        began = time.monotonic()
        self._see_out(begun)
        self._seconds[kind] = time.monotonic() - began
        self._expected[kind] = self._work[kind].outcome()
        assert self._expected[kind]

    def _begin(self, kind):
        begun = self._work[kind].begin()
        if isinstance(begun, Job):
            eventually(lambda: self._state_of(begun) != "queued")
        return begun

    def _kill_during(self, kind):
        begun = self._begin(kind)
        began, delay = time.monotonic(), self.random.uniform(0, self._seconds[kind])
        while (left := began + delay - time.monotonic()) > 0 and self._is_running(begun):
            time.sleep(min(left, 0.05))
        target = self._kill_job(kind, begun) if isinstance(begun, Job) else _kill_command(begun)
        if not target:  # it ended first; the margin keeps its last moments within reach
            self._seconds[kind] = 1.2 * (time.monotonic() - began)
        self._see_out(begun)
        if self._work[kind].outcome() != self._expected[kind]:
            self.faults.append(f"The {kind} ended differently after a kill of the {target}.")
        if target:
            self.kills[kind, target] += 1
            print(f"{self.kills.total():>4} {kind}: {target}", file=sys.stderr)
        return target

    def _is_running(self, begun):
        return (
            self._state_of(begun) == "running" if isinstance(begun, Job) else begun.poll() is None
        )

    def _kill_job(self, kind, job):
        worker = self.server.worker()
        if self._state_of(job) != "running":
            return None
        target = next(self._targets[kind])
        if target == "worker":
            worker.kill()
        else:
            (os.kill if target == "server" else os.killpg)(self.server.process.pid, signal.SIGKILL)
            self.server.process.wait()
            self.server.start()
        return target

    def _see_out(self, begun):
        if isinstance(begun, subprocess.Popen):
            begun.communicate()
            return
        attempts = {begun.attempt}

        def has_ended():
            state = self._state_of(begun)
            if any(map(is_held, attempts - {begun.attempt})):
                self.faults.append(f"Job {begun.id} ran twice at once.")
            attempts.add(begun.attempt)
            return state not in ("queued", "running")

        eventually(has_ended, seconds=600)
        if begun.state != "finished":
            self.faults.append(f"“{begun.title}” {begun.state}: {begun.error}")

    def _state_of(self, job):
        if (status := self.server.process.poll()) is not None:
            raise RuntimeError(
                f"The server ended by itself ({status}):\n{self.server.log.read_text()}"
            )
        self.db.refresh(job)
        return job.state


def _kill_command(process):
    process.kill()
    return "command" if process.wait() == -signal.SIGKILL else None


def kill_often(scratch, kinds, count, seed):
    """In the installation that the settings name, which must be empty and have `SETTINGS`."""
    with Server(scratch / "server.log") as server, session() as db, victims.little_web() as web:
        trial = Trial(db, server, web, scratch, seed)
        trial.run(kinds, count)
    if crash := re.search("(Traceback|Fatal Python error).*", server.log.read_text(), re.DOTALL):
        trial.faults.append(crash[0][:5000])
    return trial


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=300)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    os.environ.update({f"ABOUTNESS_{name.upper()}": value for name, value in SETTINGS.items()})
    with TemporaryDirectory() as scratch, Installation(Path(scratch, "data")).in_use():
        migrate()
        trial = kill_often(Path(scratch), arguments.kinds, arguments.kills, arguments.seed)
    print(f"Kills: {trial.kills.total()} (target at least 300)")
    for (kind, target), count in sorted(trial.kills.items()):
        print(f"  {kind}, {target}: {count}")
    print(f"Writes acknowledged: {trial.crowd.total('acknowledged'):,}")
    print(f"Requests that a kill left unanswered: {trial.crowd.total('unanswered'):,}")
    print(f"Lost writes: {len(trial.crowd.every('lost'))} (target 0)")
    print(f"Faults of any kind: {len(trial.faults)} (target 0)", *trial.faults[:20], sep="\n  ")
    return not trial.faults


if __name__ == "__main__":
    sys.exit(not main())
