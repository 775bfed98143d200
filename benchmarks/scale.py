"""A large archive from import to suggestions and topics, through a real server and its worker.

python -m benchmarks.scale --keep FOLDER [--sites 20000] [STAGE ...]

Each site has ten pages of ten passages from the shared collections. Those that meaning reads come
from a small stock, so their vectors are made once: `benchmarks.workers` times that for new text.
"""

import argparse
import gzip
import json
import random
import re
import time
from pathlib import Path

import psutil
from sqlalchemy import func, select

from app.collections.store import ensure_collection
from app.db import session
from app.embeddings.passages import PASSAGE_WORDS, spread
from app.headings.importing import import_headings
from app.jobs.models import ACTIVE, Job
from app.jobs.queue import add_job, start
from app.jobs.uploads import named_paths
from app.runs.launching import plan_run
from app.schema import migrate
from app.sites.jobs import IMPORT
from app.sites.models import Site
from app.sites.passages import WORDS_A_SITE
from benchmarks.suggestions.collection import source
from benchmarks.suggestions.speed import visitor_of
from benchmarks.suggestions.workspace import use
from tests.support.server import Server

PAGES, PASSAGES, STOCK_EVERY, NEARBY = 10, 10, 12, 600
QUIET_SECONDS = 12  # a worker looks for more to do at least every five


def passages():
    """Each is one sentence, about as long as the next, so that a page is cut between them."""
    for name in ("narratives", "un-reports", "theses", "freedom", "upr"):
        with gzip.open(source(name) / "pages.jsonl.gz") as lines:
            words = re.findall(r"[^\W_]+", " ".join(json.loads(line)["text"] for line in lines))
        for at in range(0, len(words) - PASSAGE_WORDS, PASSAGE_WORDS):
            if 520 <= len(text := " ".join(words[at : at + PASSAGE_WORDS])) <= 640:
                yield f"{text}."


def write_sites(path, sites):
    every, draw = list(passages()), random.Random(0)
    pages = [PASSAGES * PASSAGE_WORDS] * PAGES
    read = {page * PASSAGES + part for page, part, _ in spread(pages, WORDS_A_SITE)}
    with path.open("w") as out:
        for site in range(sites):
            first = STOCK_EVERY * draw.randrange((len(every) - NEARBY) // STOCK_EVERY)
            near = every[first : first + NEARBY]
            stock, rest = draw.sample(near[::STOCK_EVERY], len(read)), draw.sample(near, 100)
            own = [(stock if at in read else rest).pop() for at in range(PAGES * PASSAGES)]
            for at in range(0, len(own), PASSAGES):
                page = {"site": f"site-{site}", "text": " ".join(own[at : at + PASSAGES])}
                print(json.dumps(page), file=out)


def wait_for_quiet(db):
    """Prints each job that ends, and gives the seconds until the last has."""
    began = busy = time.monotonic()
    seen = {}
    while time.monotonic() - busy < QUIET_SECONDS:
        time.sleep(1)
        db.expire_all()
        active = {job.id: job.title for job in db.scalars(select(Job).where(Job.state.in_(ACTIVE)))}
        for ended in seen.keys() - active.keys():
            print(f"  {time.monotonic() - began:6.0f} s  {seen[ended]}", flush=True)
        seen, busy = active, time.monotonic() if active else busy
    if failed := db.scalar(select(Job).filter_by(state="failed")):
        raise SystemExit(f"“{failed.title}” failed: {failed.error}")
    return busy - began


def suggestions(db, collection, options):
    write_sites(options.keep / "pages.jsonl", options.sites)
    import_headings(db, collection, [source("un-reports") / "headings.jsonl"])
    paths = named_paths([options.keep / "pages.jsonl"])
    start(db, add_job(db, collection, IMPORT, "Import the sites", paths))


def topics(db, collection, _options):
    start(db, plan_run(db, collection, iterations=None)[1])


STAGES = {"suggestions": suggestions, "topics": topics}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", default=list(STAGES), metavar="STAGE")
    parser.add_argument("--keep", type=Path, required=True)
    parser.add_argument("--sites", type=int, default=20_000)
    options = parser.parse_args()
    use(options.keep.resolve() / "data")
    migrate()
    with Server(options.keep / "log") as server, session() as db:
        collection = ensure_collection(db, "default")
        db.commit()
        visitor = visitor_of(server)
        processes = {"server": psutil.Process(server.process.pid), "worker": server.worker()}
        for stage in options.stages:
            before = sum(processes["worker"].cpu_times()[:4])
            STAGES[stage](db, collection, options)
            seconds = wait_for_quiet(db)
            cpu = sum(processes["worker"].cpu_times()[:4]) - before
            print(f"To {stage}: {seconds:.0f} s, with {cpu:.0f} s of the worker's CPU")
            for page in ("catalogue/sites/1", "search?q=prison", "topics", "sites"):
                visitor.get(f"/c/default/{page}")
            for name, process in processes.items():
                peak = Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]
                print(f"  The {name}'s peak: {int(peak) // 1024:,} MB (target: 4,096)", flush=True)
        sites, words = db.execute(select(func.count(), func.sum(Site.word_count))).one()
    size = sum(path.stat().st_size for path in (options.keep / "data").rglob("*") if path.is_file())
    print(f"{sites:,} sites and {words:,} words take {size / 1e9:.1f} GB on disk")


if __name__ == "__main__":
    main()
