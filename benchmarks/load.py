"""60 curators and 140 participants at once, during a run: `python -m benchmarks.load`."""

import argparse
import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from sqlalchemy import select

from app.collections.store import create_collection
from app.db import session
from app.headings.importing import import_headings
from app.jobs.queue import start
from app.runs.launching import MOST_ITERATIONS, plan_run
from app.runs.models import Run
from app.schema import migrate
from app.sites.importing import import_sites
from benchmarks.crowd import Crowd
from benchmarks.scale import wait_for_quiet
from tests.support.installation import Installation
from tests.support.server import Server
from tests.support.themes import train
from tests.support.waiting import eventually

CURATORS, PARTICIPANTS = 60, 140
CURATED_WORD = "state"
MOST_GROWTH, MOST_SECONDS = 0.05, 2


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--pause", type=float, default=5, help="mean seconds between actions")
    parser.add_argument(
        "--collection",
        type=Path,
        default=Path(__file__).parents[2] / "shared" / "data" / "un-reports",
        help="a folder with pages.jsonl.gz and headings.jsonl",
    )
    parser.add_argument("--processes", default="2", help="that serve pages")
    parser.add_argument("--keep", type=Path, help="for the prepared collection, to use again")
    return parser.parse_args()


def prepare(data, folder):
    """With a finished run, and all that suggestions and search need."""
    with Installation(data).in_use():
        migrate()
        with session() as db:
            collection = create_collection(db, "default")
            import_sites(db, collection, [folder / "pages.jsonl.gz"])
            import_headings(db, collection, [folder / "headings.jsonl"])
            db.commit()
            train(db, collection)
            with Server(data / "log"):
                wait_for_quiet(db)


def follow_memory(processes, seconds):
    """Megabytes, a row a second."""
    samples, end = [], time.monotonic() + seconds
    while time.monotonic() < end:
        samples.append([process.memory_info().rss / 1e6 for process in processes])
        time.sleep(1)
    return np.array(samples)


def report(crowd, memory):
    """Whether every target was met."""
    failures = crowd.every("errors") + ["no answer"] * crowd.total("unanswered")
    print(f"Writes acknowledged: {crowd.total('acknowledged'):,}")
    print(f"Errors: {len(failures)} (target 0)", *failures[:10], sep="\n  ")
    print(f"Lost writes: {len(crowd.every('lost'))} (target 0)", *crowd.every("lost")[:10])
    seconds, waits = crowd.seconds(), {}
    for method, what in (("GET", "Pages"), ("POST", "Writes")):
        waits[what] = [one for (used, _), own in seconds.items() if used == method for one in own]
    waits |= {f"  {' '.join(request)}": seconds[request] for request in sorted(seconds)}
    for what, times in waits.items():
        median, slow, slowest = np.percentile(times, [50, 95, 100]) * 1000
        print(
            f"{what}: {len(times):,}; median {median:.0f} ms, 95% within {slow:.0f} ms, "
            f"slowest {slowest:.0f} ms"
        )
    # The first fifth fills the caches, so growth counts from the second.
    fifths = np.array([np.median(part, axis=0) for part in np.array_split(memory, 5)]).T
    growths = fifths[:, -1] / fifths[:, 1] - 1
    names = ["Worker", *["Server"] * (len(fifths) - 1)]
    for name, sizes, growth in zip(names, fifths, growths, strict=True):
        print(
            f"{name}'s memory, by fifths of the time: {', '.join(f'{mb:.0f}' for mb in sizes)} MB; "
            f"{growth:+.1%} from the second to the last (target under {MOST_GROWTH:.0%})"
        )
    is_sound = not failures and not crowd.every("lost")
    return is_sound and max(growths) < MOST_GROWTH and max(waits["Pages"]) <= MOST_SECONDS


def main():
    arguments = read_arguments()
    with TemporaryDirectory() as scratch:
        if not (prepared := (arguments.keep or Path(scratch)).resolve() / "prepared").exists():
            prepare(prepared, arguments.collection)
        data = shutil.copytree(prepared, Path(scratch, "data"))
        serving = Server(data / "log", "--processes", arguments.processes)
        with Installation(data).in_use(), session() as db, serving as server:
            wait_for_quiet(db)
            finished = db.scalars(select(Run)).one()
            crowd = Crowd(db, server.url, finished, CURATED_WORD, CURATORS, PARTICIPANTS)
            run, job = plan_run(db, finished.collection, iterations=MOST_ITERATIONS)
            start(db, job)
            eventually(lambda: db.refresh(run) or run.iteration, seconds=600)
            processes = (
                server.worker(),
                psutil.Process(server.process.pid),
                *server.children("serve"),
            )
            with crowd.working(arguments.pause):
                memory = follow_memory(processes, arguments.minutes * 60)
            db.expire_all()
            print(
                f"{CURATORS} simulated curators and {PARTICIPANTS} simulated participants, "
                f"each acting every {arguments.pause:g} s, for {arguments.minutes:g} minutes"
            )
            print(f"The run is {run.state}, at iteration {run.iteration:,}")
            if has_crashed := "Traceback" in server.log.read_text():
                print(server.log.read_text().partition("Traceback")[2][:5000])
            return report(crowd, memory) and not has_crashed and run.state == "running"


if __name__ == "__main__":
    sys.exit(not main())
