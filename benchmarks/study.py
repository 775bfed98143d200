"""Fifty simulated participants answer while a run is sampling: `python -m benchmarks.study`.

Each takes a sitting of 15 sites over HTTP, saving about once a second: some 80 times the pace of
the paper's participants. Then, several times over, all of them save at the same instant.
"""

import argparse
import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Barrier

import numpy as np
from sqlalchemy import select

from app.collections.store import create_collection
from app.db import session
from app.http.csrf import CSRF_COOKIE
from app.jobs.queue import start
from app.runs.launching import MOST_ITERATIONS, plan_run
from app.schema import migrate
from app.settings import settings
from app.sites.importing import import_sites
from app.study.design.creating import create_study
from app.study.design.plan import USUAL_SITES, Plan
from app.study.models import Answer
from app.study.store import open_study
from app.study.taking.participants import participants_of, path_of, record_consent
from app.study.taking.sittings import Sitting
from app.study.tasks.registry import task_of
from tests.support.server import Server
from tests.support.themes import train

PAGES = Path(__file__).parents[2] / "shared/data/freedom/pages.jsonl.gz"
PARTICIPANTS = 50
STAMPEDES = 5
TARGET_MS = 200
HEADERS = {
    "Content-Type": "application/json",
    "Cookie": f"{CSRF_COOKIE}=token",
    "X-CSRF-Token": "token",
    "X-Requested-With": "fetch",
}


class Simulated:
    def __init__(self, participant, port):
        self.path, self.random = path_of(participant), Random(participant.number)
        sitting = Sitting(participant, 1)
        self.answers = {
            (participant.id, item.id): task_of(participant.study).simulated(
                sitting, item, self.random
            )
            for item in sitting.items
        }
        self.connection = HTTPConnection("127.0.0.1", port, timeout=120)
        self.milliseconds = {"page": [], "save": [], "stampede": []}
        self.failures = 0

    def request(self, kind, step, picks=None):
        method, body = ("GET", None) if kind == "page" else ("POST", json.dumps({"picks": picks}))
        began = time.perf_counter()
        self.connection.request(method, f"{self.path}/1/{step}", body, HEADERS)
        response = self.connection.getresponse()
        response.read()
        self.milliseconds[kind].append(1000 * (time.perf_counter() - began))
        self.failures += response.status != 200

    def take_part(self, together):
        time.sleep(self.random.uniform(0, 3))
        for step, picks in enumerate(self.answers.values(), 1):
            self.request("page", step)
            for so_far in (dict.fromkeys(list(picks)[:1]), dict.fromkeys(picks), picks):
                time.sleep(self.random.uniform(0.5, 1.5))
                self.request("save", step, so_far)
        for _ in range(STAMPEDES):
            self.connection.close()  # the server would drop it while she waits for the others
            together.wait()
            self.request("stampede", step, picks)


def prepare(db, pages, people, sites):
    collection = create_collection(db, "default")
    import_sites(db, collection, [pages])
    runs = [str(train(db, collection, "hdp", 30).id)]
    plan = Plan(runs, [("simulated", people)], sites, topics=sites + 1, seed=0)
    study = create_study(db, collection, plan)
    open_study(study)
    for participant in participants_of(db, study):
        record_consent(participant)
    db.commit()
    return collection, participants_of(db, study)


def iteration_of(db, run):
    db.refresh(run)
    if not run.is_active:
        raise SystemExit(f"The run is {run.state}, but it should still be sampling.")
    return run.iteration


def measure(db, server, collection, participants):
    run, job = plan_run(db, collection, "hdp", MOST_ITERATIONS)
    start(db, job)
    while not (first := iteration_of(db, run)):
        time.sleep(0.5)
    crowd = [Simulated(each, server.port) for each in participants]
    together = Barrier(len(crowd), timeout=300)
    with ThreadPoolExecutor(len(crowd)) as pool:
        list(pool.map(lambda each: each.take_part(together), crowd))
    print(f"Iterations sampled meanwhile: {iteration_of(db, run) - first:,}")
    return crowd


def report(db, crowd, log):
    stored = {
        (each.participant_id, each.item_id): each.picks for each in db.scalars(select(Answer))
    }
    given = {key: picks for each in crowd for key, picks in each.answers.items()}
    lost = sum(stored.get(key) != picks for key, picks in given.items())
    print(f"Answers lost: {lost} of {len(given)} (target 0)")
    print(f"Requests that failed: {sum(each.failures for each in crowd)} (target 0)")
    print(f"“database is locked” in the log: {log.count('database is locked')} (target 0)")
    for kind, label, target in [
        ("save", "Saves", f" (target {TARGET_MS} ms)"),
        ("page", "Pages", ""),
        ("stampede", "Saves by everyone at the same instant", ""),
    ]:
        times = [one for each in crowd for one in each.milliseconds[kind]]
        middle, high = np.percentile(times, [50, 95])
        print(f"{label}: median {middle:.0f} ms, 95th percentile {high:.0f} ms{target}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="?", type=Path, default=PAGES, help="the sites to import")
    parser.add_argument("--small", action="store_true", help="five participants and three sites")
    options = parser.parse_args()
    size = (5, 3) if options.small else (PARTICIPANTS, USUAL_SITES)
    with TemporaryDirectory() as folder:
        os.environ["ABOUTNESS_DATA"] = folder
        settings.cache_clear()
        migrate()
        with session() as db:
            collection, participants = prepare(db, options.pages, *size)
            with Server(Path(folder) / "server.log") as server:
                crowd = measure(db, server, collection, participants)
            report(db, crowd, server.log.read_text())


if __name__ == "__main__":
    main()
