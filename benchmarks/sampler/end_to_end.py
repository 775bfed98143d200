"""Whole waits, each beside its rival in turn: from the click, and from a text file."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import tomotopy
from scipy import sparse

from app.sampler import train
from benchmarks.sampler.bench import DATA, ROOT, THREADS, Bench
from benchmarks.sampler.quality import ETA, hold_out, perplexity
from benchmarks.sampler.speed import theirs
from benchmarks.sampler.waits import importing, run
from benchmarks.sites import measure

# Does the default run's job for each line that it reads. Like a worker, it stays loaded.
WORKER = """
import sys, time
from app.cli.options import opened
from app.runs.launching import plan_run
from app.cli.output import run_with_progress
for _ in sys.stdin:
    began = time.perf_counter()
    with opened(None) as (db, collection):
        run, job = plan_run(db, collection, threads=int(sys.argv[1]))
        run_with_progress(db, job)
        seconds = time.perf_counter() - began
        print(seconds, run.iterations, run.figures["topics"], run.figures["coherence"], flush=True)
"""
LDA_SCRIPT = """
import gzip, json, re, sys, warnings
import tomotopy
warnings.simplefilter("ignore")
path, k, sweeps, threads = sys.argv[1], *map(int, sys.argv[2:])
model = tomotopy.LDAModel(k=k, eta=0.01, min_df=5, rm_top=100, seed=0)
for line in (gzip.open if path.endswith(".gz") else open)(path):
    if words := re.findall(r"[^\\W\\d]{3,}", json.loads(line)["text"].lower()):
        model.add_doc(words)
model.train(sweeps, workers=threads)
print([model.get_topic_words(topic) for topic in range(k)])
"""


def report_click(bench: Bench) -> None:
    print("From the click to finished topics, with the words and pairs ready")
    for name in ("un-reports", "theses"):
        with ExitStack() as stack:
            sources = {"release 1": bench.release, "today": ROOT}
            workers = [stack.enter_context(_worker(bench, name, *one)) for one in sources.items()]
            turns = [[_click(one) for one in workers] for _ in range(1 + bench.repeats)]
        table = np.array(turns[1:])  # the first loads the kernels and prepares the words
        for title, row in zip(sources, np.median(table, axis=0), strict=True):
            line = "{:.2f} s, {:.0f} sweeps, {:.0f} topics, coherence {:.3f}".format(*row)
            print(f"  {name}, {title}: {line}")
        print(f"  {name}: {_ratio(table[:, 1, 0], table[:, 0, 0])} of the time (target: 0.33)")


def _worker(bench: Bench, name: str, title: str, source: Path) -> subprocess.Popen:
    data = bench.folder / f"click, {name}, {title}"
    if not data.exists():
        run(data, *importing(bench.pages(name), DATA / name / "headings.jsonl"), source=source)
    return subprocess.Popen(
        [sys.executable, "-c", WORKER, str(THREADS)],
        cwd=source,
        env=os.environ | {"ABOUTNESS_DATA": str(data)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def _click(worker: subprocess.Popen) -> list[float]:
    print(file=worker.stdin, flush=True)
    return list(map(float, worker.stdout.readline().split()))


def _ratio(ours: np.ndarray, rival: np.ndarray) -> str:
    ratios = ours / rival
    return f"{np.median(ratios):.2f} ({ratios.min():.2f} to {ratios.max():.2f})"


def report_script(bench: Bench) -> None:
    """Neither has headings. The script is tuned beforehand, on our tokens, at no charge."""
    split, path = hold_out(bench.collection("un-reports")[1]), bench.pages("un-reports")
    model = train(split.training, iterations=None)
    goal = perplexity(sparse.csr_array(model.topic_words / model.kept), split)
    tunings = []
    for k in (50, 100, 200):
        peer = theirs(split.training, tomotopy.LDAModel(k=k, eta=ETA, seed=0))
        seconds, sweeps, is_short = 0.0, 0, True
        while is_short and sweeps < bench.sweeps:
            began = time.perf_counter()
            peer.sweep(5)
            seconds += time.perf_counter() - began
            sweeps, is_short = sweeps + 5, perplexity(peer.topic_words(), split) > goal
        tunings.append((is_short, seconds, k, sweeps))
    *_, k, sweeps = min(tunings)
    print(f"From un-reports' file to topics. LDA reaches {goal:.0f} soonest at {k=}, {sweeps=}")
    table = np.zeros((bench.repeats, 3))
    for row in table:
        with TemporaryDirectory() as data:
            commands = ["sites", "import", path], ["train", "--threads", THREADS, "--json"]
            cost = run(Path(data), *commands)
        row[0], row[1] = cost.seconds, measure("-c", LDA_SCRIPT, path, k, sweeps, THREADS).seconds
        row[2] = json.loads(cost.output[cost.output.rindex(b"{") :])["sampling_seconds"]
    print("  ours {:.1f} s, the script {:.1f} s; our sweeps {:.1f} s".format(*np.median(table, 0)))
    print(f"  {_ratio(table[:, 0], table[:, 1])} of its time (target: 0.5)")
