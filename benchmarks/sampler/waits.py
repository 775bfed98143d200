"""The waits around the sampler, and how time and memory grow with the corpus."""

import gzip
import json
import os
import time
from itertools import chain, islice
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy import sparse

from app.sampler import PRESETS, train
from benchmarks.sampler.bench import DATA, ROOT, THREADS, Bench
from benchmarks.sites import Cost, measure, write_corpus

# Runs commands, given as JSON, in one process on the data folder that is given first.
COMMANDS = """
import json, os, sys
os.environ["ABOUTNESS_DATA"] = sys.argv[1]
from app.cli.main import main
for sys.argv[1:] in json.loads(sys.argv[2]):
    try:
        main()
    except SystemExit as stop:
        if stop.code:
            raise
"""
CLOCK_EACH_SWEEP = """
import time
from app.sampler import Chain
sweep = Chain.sweep
Chain.sweep = lambda chain, last: (print(time.time()), sweep(chain, last))
"""


def run(data: Path, *commands: list[object], prelude: str = "", source: Path = ROOT) -> Cost:
    prelude = f"import sys; sys.path.insert(0, {str(source)!r})\n{prelude}"
    words = [list(map(str, command)) for command in commands]
    return measure("-c", prelude + COMMANDS, data, json.dumps(words))


def wait_for_sampling(data: Path) -> str:
    began = time.time()
    cost = run(data, training("recommended", 1), prelude=CLOCK_EACH_SWEEP)
    return f"{float(cost.output.split()[0]) - began:.1f} s"


def importing(pages: Path, headings: Path = DATA / "un-reports/headings.jsonl") -> list[list]:
    return [["sites", "import", pages], ["headings", "import", headings]]


def training(preset: str, sweeps: int) -> list[object]:
    return ["train", "--preset", preset, "--iterations", sweeps, "--threads", THREADS]


def report_waits(bench: Bench) -> None:
    data, added = bench.folder / "waits", bench.folder / "added.jsonl"
    added.write_text(json.dumps({"site": "new", "text": "The ship left for the north. " * 99}))
    run(data, *importing(bench.pages("narratives")))
    print("From typing `aboutness train` on narratives to its first sweep")
    with patch.dict(os.environ, NUMBA_CACHE_DIR=str(bench.folder / "kernels")):
        print(f"  the first, which tokenises and compiles: {wait_for_sampling(data)}")
        print(f"  the second: {wait_for_sampling(data)} (target: within 2)")
        run(data, ["sites", "import", added])
        print(f"  after a site is added: {wait_for_sampling(data)}")
    whole = run(data, training("hdp", bench.sweeps))
    print(f"A whole run of hdp: {whole} (target: under 1,500 MB)")
    _report_inference(bench)


def _report_inference(bench: Bench) -> None:
    snapshot, pages = bench.for_speed()
    model = train(snapshot.by_site(pages), snapshot.pairs, PRESETS["hdp"], bench.sweeps // 10)
    # 5,000 tokens are more than 5,000 words leave once the stop words are gone.
    text = np.random.default_rng(0).multinomial(5_000, pages.sum(axis=0) / pages.sum())
    began = time.perf_counter()
    model.infer(sparse.csr_array([text]))
    milliseconds, topics = 1000 * (time.perf_counter() - began), len(model.numbers)
    print(
        f"Inferring 5,000 tokens under {topics} topics: {milliseconds:.0f} ms (target: under 100)"
    )


def report_growth(bench: Bench) -> None:
    print("From import to a finished run of recommended")
    path, costs = bench.folder / "pages.jsonl", []
    for copies in (1, 2) if bench.small else (1, 10):
        write_corpus(path, copies)
        commands = *importing(path), training("recommended", bench.sweeps)
        costs.append(run(bench.folder / f"growth-{copies}", *commands))
        print(f"  {6 * copies} million words: {costs[-1]}")
    small, large = costs
    print(f"  growth in time: {large.seconds / small.seconds:.1f} (target: at most 12)")
    print(f"  growth in memory: {large.megabytes / small.megabytes:.1f} (target: at most 12)")
    print(f"  peak, all processes: {large.megabytes:.0f} MB (target: under 4,000)")


def report_headings(bench: Bench) -> None:
    """Real pages, each made a site, with the collections' LCSH and then a spread of others."""
    sites, headings = (100, 300) if bench.small else (5_700, 6_280)
    names, paths = ("theses", "websites", "un-reports"), []
    pages = chain(*(_lines(DATA / name / "pages.jsonl.gz") for name in names))
    others = _lines(DATA.parent / "samples/authorities/lcsh-32k.jsonl.gz")[::7]
    lists = [(DATA / name / "headings.jsonl").read_bytes().splitlines() for name in names]
    records = {one["label"].casefold(): one for one in map(json.loads, chain(*lists, others))}
    texts = ({"site": f"s{n}", "text": json.loads(page)["text"]} for n, page in enumerate(pages))
    for name, rows, count in (("sites", texts, sites), ("list", records.values(), headings)):
        paths.append(bench.folder / f"many-{name}.jsonl")
        paths[-1].write_text("\n".join(map(json.dumps, islice(rows, count))))
    print(f"Ten iterations on {sites:,} sites with {headings:,} headings (target: 600 MB)")
    for title, source in (("release 1", bench.release), ("today", ROOT)):
        if not (data := bench.folder / f"headings, {title}").exists():
            first = run(data, *importing(*paths), training("recommended", 1), source=source)
            print(f"  {title}, importing and preparing the words and pairs: {first}")
        for preset in ("recommended", "light"):
            cost = run(data, [*training(preset, 10), "--json"], source=source)
            print(f"  {title}, {preset}: {cost}, {json.loads(cost.output)['topics']:,} topics")


def _lines(path: Path) -> list[bytes]:
    return gzip.decompress(path.read_bytes()).splitlines()
