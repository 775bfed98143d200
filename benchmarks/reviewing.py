"""How long a cataloguer waits at the review desk: `python -m benchmarks.reviewing`.

A script works through the queue of a real server as the desk's own script does: it accepts a site's
first suggestion, rejects the next two, and goes on. A quarter of the sites are catalogued first, so
the server learns afresh from all of them behind each decision.
"""

import argparse
import os
import re
import statistics
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from subprocess import run
from tempfile import TemporaryDirectory

from sqlalchemy import func, select

from app.accounts import signing_in
from app.cataloguing.models import Decision
from app.db import session
from app.settings import settings
from tests.support.server import Server
from tests.support.visitors import Visitor

SHARED = Path(__file__).parents[2] / "shared"
QUEUE = "/c/default/catalogue"
VERDICTS = ("accepted", "rejected", "rejected")
TARGET_MS = 200
BARE, SAVE, NEXT = "A health check, for comparison", "Saving a decision", "Opening the next site"


class Stopwatch(defaultdict):
    @contextmanager
    def timing(self, name):
        began = time.perf_counter()
        yield
        self[name].append(1000 * (time.perf_counter() - began))


def stock(folder, iterations):
    for command in (
        ["sites", "import", folder / "pages.jsonl.gz"],
        ["headings", "import", folder / "headings.jsonl"],
        ["train", "--iterations", str(iterations), "--seed", "1"],
        ["subjects", "import", folder / "catalogued.csv"],
    ):
        run([sys.executable, "-m", "app", *command], check=True, capture_output=True)


def review(visitor, sites, pause):
    watch = Stopwatch(list)
    while not (first := visitor.get(QUEUE)).history:
        time.sleep(0.5)  # the first suggestions are being worked out
    address, page = first.request.path_url, first.text
    for _ in range(sites):
        offered = re.findall(r'data-heading="(\d+)"[^>]*data-suggested', page)
        for heading_id, verdict in zip(offered, VERDICTS, strict=False):
            time.sleep(pause)
            with watch.timing(BARE):
                visitor.get("/healthz")
            with watch.timing(SAVE):
                decision = {"heading_id": heading_id, "verdict": verdict, "suggested": "true"}
                visitor.post(f"{address}/decide", data=decision)
        with watch.timing(NEXT):
            address = visitor.post(f"{address}/next").json()["location"]
            page = visitor.get(address).text
    return watch


def show(watch):
    print("count  median ms  slowest ms  × health check")
    for name, took in watch.items():
        middle = statistics.median(took)
        ratio = middle / statistics.median(watch[BARE])
        print(f"{len(took):5d} {middle:10.0f} {max(took):11.0f} {ratio:15.1f}  {name}")
    in_time = sum(took <= TARGET_MS for took in watch[SAVE])
    print(f"{in_time} of {len(watch[SAVE])} decisions were saved within {TARGET_MS} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--collection", default="narratives", help="a folder of shared/data")
    parser.add_argument("--iterations", type=int, default=50, help="of the run")
    parser.add_argument("--sites", type=int, default=40, help="how many to review")
    parser.add_argument("--pause", type=float, default=0.15, help="seconds between two keys")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        os.environ["ABOUTNESS_DATA"] = folder
        settings.cache_clear()
        stock(SHARED / "data" / options.collection, options.iterations)
        with Server(Path(folder, "server.log")) as server, session() as db:
            user = signing_in.create_user(db, "simulated", is_administrator=True)
            watch = review(Visitor(server.url, db, user), options.sites, options.pause)
            stored = db.scalar(select(func.count()).where(Decision.author == user.name))
    if stored != len(watch[SAVE]):
        sys.exit(f"{len(watch[SAVE])} decisions were sent, but {stored} are stored.")
    show(watch)


if __name__ == "__main__":
    main()
