"""How long a librarian waits for runs, updates and topic pages: `python -m benchmarks.topics`.

Chromium drives the real server and its worker. A wait ends when every cloud on the first screen
is drawn.
"""

import argparse
import subprocess
import sys
import time
from datetime import UTC
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import requests
from playwright.sync_api import sync_playwright
from sqlalchemy import select

from app.accounts import people, signing_in
from app.collections.store import create_collection
from app.db import session
from app.headings.importing import import_headings
from app.http.access import SIGN_IN_COOKIE
from app.jobs.models import Job
from app.runs.finished import open_run
from app.runs.store import current_run
from app.schema import migrate
from app.sites.importing import import_sites
from tests.support.browser import QUIET, find_chromium
from tests.support.installation import Installation
from tests.support.server import Server
from tests.support.themes import train
from tests.support.waiting import eventually

HOME = "/c/default"
MANY_TOPICS = 500
PAGES_TIMED = 60
FIRST_SCREEN_IS_DRAWN = """(run) => {
  const inView = [...document.querySelectorAll(".topic-card")]
    .filter((card) => card.getBoundingClientRect().top < innerHeight);
  return location.pathname.includes(`/runs/${run}/`) && inView.length
    && inView.every((card) => card.querySelector(".cloud")) && Date.now() / 1000;
}"""


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iterations", type=int, default=200, help="of a fresh run")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument(
        "--collection",
        type=Path,
        default=Path(__file__).parents[2] / "shared" / "data" / "un-reports",
        help="a folder with pages.jsonl.gz and headings.jsonl",
    )
    return parser.parse_args()


class Librarian:
    def __init__(self, db, collection, page):
        self.db, self.collection, self.page = db, collection, page

    def drawn_at(self, number):
        shown = self.page.wait_for_function(FIRST_SCREEN_IS_DRAWN, arg=number, timeout=900_000)
        return shown.json_value()

    def press(self, button):
        """Seconds from the click to the end of its run, and from there to the clouds."""
        number = current_run(self.db, self.collection).id + 1
        self.page.get_by_role("button", name=button).hover()
        pressed = time.time()
        self.page.get_by_role("button", name=button).dispatch_event("click")
        drawn = self.drawn_at(number)
        ended = current_run(self.db, self.collection).finished_at.replace(tzinfo=UTC).timestamp()
        return ended - pressed, drawn - ended

    def fresh_run(self, iterations, seed):
        self.page.goto(f"{HOME}/runs/new?advanced=true")
        self.page.get_by_label("Iterations", exact=True).fill(str(iterations))
        self.page.get_by_label("Random seed").fill(str(seed))
        return self.press("Find the topics")

    def update(self):
        """Pushes the top word out of the largest topic."""
        self.page.locator(".topic-card a").first.click()
        self.page.locator("#push-1").click()
        self.page.get_by_text("1 edit is waiting").wait_for()
        return self.press("Update topics")

    def start_of_sampling(self):
        self.page.goto(f"{HOME}/runs/new?advanced=true")
        self.page.get_by_label("Iterations", exact=True).fill("10000")
        pressed = time.time()
        self.page.get_by_role("button", name="Find the topics").dispatch_event("click")
        waited = self.sampling_at() - pressed
        self.page.get_by_role("button", name="Cancel").click()
        self.page.get_by_role("button", name="Resume").wait_for()
        return waited

    def start_of_a_command(self):
        began = time.time()
        command = [sys.executable, "-m", "app", "train", "--iterations", "10000"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                return self.sampling_at() - began
            finally:
                process.kill()

    def sampling_at(self):
        """By the job's progress, which is written up to 0.4 seconds late."""
        sampling = select(Job.id).filter_by(state="running", stage="Finding topics")
        eventually(lambda: self.db.scalar(sampling))
        return time.time()

    def open_gallery(self, run):
        began = time.time()
        self.page.goto(f"{HOME}/runs/{run.id}/topics", wait_until="commit")
        return self.drawn_at(run.id) - began


def slow_answer(client, url, paths):
    """The 95th percentile in milliseconds, of pages that nobody has opened before."""
    took = []
    for path in paths[:PAGES_TIMED]:
        began = time.perf_counter()
        client.get(url + path).raise_for_status()
        took.append(1000 * (time.perf_counter() - began))
    return np.percentile(took, 95)


def measure(librarian, url, secret, options):
    """Each figure as its name, its value, its unit and what it must stay under."""
    db, collection = librarian.db, librarian.collection
    _, first_gallery = librarian.fresh_run(2, 0)  # the worker's first run loads the sampler
    rounds = [
        (*librarian.fresh_run(options.iterations, seed), *librarian.update())
        for seed in range(options.repeats)
    ]
    fresh, gallery, update, changes = np.median(rounds, axis=0)
    yield "Fresh run, from click to its end", fresh, "s", None
    yield "Update, from click to its end", update, "s", None
    yield "Update ÷ fresh run", update / fresh, "", 0.2
    yield "Update, from click to new clouds", update + changes, "s", 10
    yield "First screen of the gallery after a run's end", gallery, "s", 1
    yield "The same, for the server's very first clouds", first_gallery, "s", None

    finished = open_run(current_run(db, collection))
    at, sites = f"{HOME}/runs/{finished.id}", finished.snapshot.site_ids[::5]
    client = requests.Session()
    client.cookies.set(SIGN_IN_COOKIE, secret)
    for name, paths in {
        "Topic page": [f"{at}/topics/{number}" for number in finished.numbers],
        "Site page": [f"{HOME}/sites/{site}" for site in sites],
        "Its list of topics": [f"{HOME}/fragments/site/{site}/topics" for site in sites],
        "Its text coloured by topic": [f"{at}/sites/{site}" for site in sites],
    }.items():
        yield f"{name}, 95th percentile", slow_answer(client, url, paths), "ms", 200

    many = train(db, collection, "hdp", iterations=10, start_topics=MANY_TOPICS)
    name = f"First screen of a gallery of {many.figures['topics']} topics"
    yield name, librarian.open_gallery(many), "s", 1
    yield "From click to sampling", librarian.start_of_sampling(), "s", 2
    yield "From `aboutness train` to sampling", librarian.start_of_a_command(), "s", 2


def report(figures):
    """Whether every target was met."""
    met = True
    for name, value, unit, most in figures:
        shown = f"{value:.0f} {unit}" if unit == "ms" else f"{value:.2f} {unit}"
        verdict = f"{'under' if value < most else 'MISSES'} {most} {unit}" if most else ""
        print(f"{name:<48}{shown:>9}  {verdict}", flush=True)
        met &= not most or value < most
    return met


def main():
    options = read_arguments()
    with TemporaryDirectory() as scratch, Installation(Path(scratch, "data")).in_use():
        migrate()
        with session() as db, Server(Path(scratch, "log")) as server, sync_playwright() as driver:
            collection = create_collection(db, "default")
            import_sites(db, collection, [options.collection / "pages.jsonl.gz"])
            import_headings(db, collection, [options.collection / "headings.jsonl"])
            user = people.create_user(db, "librarian", is_administrator=True)
            secret = signing_in.sign_in(db, user)
            train(db, collection, iterations=1)  # tokenises, and compiles the sampler
            browser = driver.chromium.launch(executable_path=find_chromium(driver), args=QUIET)
            page = browser.new_page(base_url=server.url, viewport={"width": 1440, "height": 900})
            page.context.add_cookies([{"name": SIGN_IN_COOKIE, "value": secret, "url": server.url}])
            page.set_default_timeout(120_000)
            return report(measure(Librarian(db, collection, page), server.url, secret, options))


if __name__ == "__main__":
    sys.exit(not main())
