"""How long suggestions take and how much memory, through a real server and its worker.

python -m benchmarks.suggestions.speed first
python -m benchmarks.suggestions.speed large --keep FOLDER [--sites 5700] [--annif PYTHON]

`first` starts from an empty cache, so it fetches the model. `large` deals the passages of `theses`
and `narratives` into made-up sites, under LCSH's most used headings, with a quarter catalogued.
"""

import argparse
import gzip
import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import psutil
from sqlalchemy import select

from app.accounts import people, tokens
from app.collections.store import find_collection
from app.db import session
from app.headings.models import Heading
from app.sites.models import Site
from app.sites.passages import site_passages
from app.suggest import state
from app.vocabulary.builtin import main_headings
from benchmarks.suggestions.collection import source, write_subjects
from benchmarks.suggestions.workspace import command, use, workspace
from tests.support.server import Server
from tests.support.visitors import Visitor

HEADINGS, PAGES_A_SITE, TRIES = 6_280, 4, 15
DESK, API = "/c/default/catalogue", "/api/collections/default"


def seconds(do: Callable[[], object]) -> float:
    began = time.perf_counter()
    do()
    return time.perf_counter() - began


def until(is_done: Callable[[], object]) -> None:
    while not is_done():
        time.sleep(0.5)


def visitor_of(server: Server) -> Visitor:
    with session() as db:
        user = people.named(db, "benchmark")
        user = user or people.create_user(db, "benchmark", is_administrator=True)
        token = tokens.create_token(db, user, "benchmark")
        visitor = Visitor(server.url, db, user)
    visitor.headers["Authorization"] = f"Bearer {token}"
    return visitor


def first(folder: Path) -> None:
    os.environ["ABOUTNESS_CACHE"] = str(folder / "cache")
    use(folder / "data")
    with Server(folder / "log") as server:
        visitor = visitor_of(server)
        command("sites", "import", source("websites") / "pages.jsonl.gz")
        page = f"{DESK}/sites/1"
        took = seconds(lambda: until(lambda: "data-suggested" in visitor.get(page).text))
    print(f"The first suggestions from LCSH came {took:.0f} s after the import.")


def make_large(keep: Path, folder: Path, sites: int) -> list[str]:
    """The passages' vectors are known already, so what is timed is all the rest."""
    passages, titles, draw = [], [], random.Random(0)
    for name in ("narratives", "theses"):
        with workspace(name, keep) as (db, collection, ids):
            found = site_passages(db, collection, ids.values())
            passages += [
                one.text for _, own in found for one in own if len(one.text.split()) <= 100
            ]
            titles += db.scalars(select(Site.title))
    passages = passages[-4_000:]
    with gzip.open(folder / "pages.jsonl.gz", "wt", compresslevel=1) as pages:
        for site in range(sites):
            named = {"site": f"site-{site}", "site_title": draw.choice(titles[-400:])}
            start = draw.randrange(len(passages) - 24)
            for text in draw.sample(passages[start : start + 24], PAGES_A_SITE):
                pages.write(json.dumps(named | {"text": text}) + "\n")
    main = main_headings()
    records = [{"label": main.labels[row], "uri": main.uri(row)} for row in range(HEADINGS)]
    (folder / "headings.jsonl").write_text("\n".join(map(json.dumps, records)))
    subjects = {
        f"site-{site}": draw.sample(main.labels[:HEADINGS], 2) for site in range(0, sites, 4)
    }
    write_subjects(subjects, folder / "subjects.csv")
    (folder / "lessons.json").write_text(json.dumps({"quarter": subjects}))
    use(folder / "data")
    command("sites", "import", folder / "pages.jsonl.gz")
    command("headings", "import", folder / "headings.jsonl")
    command("subjects", "import", folder / "subjects.csv")
    for known in (keep / "large", keep / "theses/data/collections/1/cache"):
        if vectors := list(known.glob("vectors-*")):
            (folder / "data/collections/1/cache").mkdir(exist_ok=True)
            for path in vectors:
                shutil.copy(path, folder / "data/collections/1/cache")
            break
    return [" ".join(passages[at * 40 : at * 40 + 10]).swapcase() for at in range(TRIES + 1)]


def large(keep: Path, folder: Path, sites: int, annif: str | None) -> None:
    texts = make_large(keep, folder, sites)
    with Server(folder / "log") as server, session() as db:
        visitor, collection = visitor_of(server), find_collection(db, "default")
        processes = {"server": psutil.Process(server.process.pid), "worker": server.worker()}
        ready = seconds(lambda: until(lambda: state.load(collection, "survey")))
        ranked = ready + seconds(lambda: until(lambda: _is_idle(collection)))
        cpu = sum(processes["worker"].cpu_times()[:2])
        print(f"{sites:,} sites: read in {ready:.0f} s, ranked in {ranked:.0f} s, CPU {cpu:.0f} s")
        shutil.copytree(
            collection.folder("cache"), keep / "large", dirs_exist_ok=True, ignore=_not_vectors
        )
        for scope in ("collection", "all"):
            route = (
                f"{API}/suggest?from={scope}" if scope == "all" else "/v1/projects/default/suggest"
            )
            body = "json" if scope == "all" else "data"
            asks = [lambda t=t, r=route, b=body: visitor.post(r, **{b: {"text": t}}) for t in texts]
            times = list(map(seconds, asks))
            print(
                f"A text, from {scope}: {1000 * median(times[1:]):.0f} ms; first {times[0]:.1f} s"
            )
        heading = db.scalar(select(Heading.id))
        _report("A retitled site", [_retitled(visitor, db.get(Site, n + 2)) for n in range(5)])
        _report("A decision", [_decided(visitor, 4 * n + 2, heading) for n in range(5)])
        _report("Accepting a new heading", [_decided(visitor, 4 * n + 3, None) for n in range(5)])
        for name, process in processes.items():
            status = Path(f"/proc/{process.pid}/status").read_text()
            print(f"The {name}'s peak: {int(status.split('VmHWM:')[1].split()[0]) // 1024} MB")
    if annif:
        peer = Path(__file__).with_name("peer.py")
        subprocess.run([annif, peer, folder, folder / "lessons.json"], check=True)


def _not_vectors(_: str, names: list[str]) -> list[str]:
    return [name for name in names if not name.startswith("vectors-")]


def _is_idle(collection) -> bool:
    learnt = state.load(collection, "learnt")
    return bool(learnt and learnt[2] and learnt[1] == state.load(collection, "reading"))


def _retitled(visitor: Visitor, site: Site) -> float:
    suggestions = f"{API}/sites/{site.id}/suggestions?from=all"
    before = visitor.get(suggestions).json()

    def retitle() -> None:
        wording = {"title": f"Keeping honeybees, part {site.id}", "description": ""}
        visitor.post(f"/c/default/sites/{site.id}", data=wording)
        assert visitor.get(suggestions).json() != before

    return seconds(retitle)


def _decided(visitor: Visitor, site_id: int, heading_id: int | None) -> float:
    """From the key to the next site's page, which is ranked with that decision."""
    named = (
        {"heading_id": heading_id}
        if heading_id
        else {"uri": main_headings().uri(HEADINGS + site_id)}
    )

    def decide() -> None:
        visitor.post(f"{DESK}/sites/{site_id}/decide", data=named)
        assert "data-suggested" in visitor.get(f"{DESK}/sites/{site_id + 1}").text

    return seconds(decide)


def _report(what: str, times: list[float]) -> None:
    print(f"{what}: {median(times):.2f} s, at worst {max(times):.2f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["first", "large"])
    parser.add_argument("--keep", type=Path, help="the folder of `benchmarks.suggestions`")
    parser.add_argument("--sites", type=int, default=5_700)
    parser.add_argument("--annif", metavar="PYTHON")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.part == "first":
            first(Path(folder))
        else:
            large(options.keep.resolve(), Path(folder), options.sites, options.annif)


if __name__ == "__main__":
    main()
