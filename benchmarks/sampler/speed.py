"""Our sampler beside tomotopy's, on the same tokens, with perplexity measured along the way."""

import time
import warnings
from collections.abc import Callable
from dataclasses import replace
from types import ModuleType
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import tomotopy
from scipy import sparse

from app import sampler
from app.sampler import PRESETS, Chain, sweeping, train
from benchmarks.sampler.bench import THREADS, Bench
from benchmarks.sampler.quality import ETA, Split, coherences, hold_out, perplexity

STAGES = 20
SIZEABLE = 0.0005  # of the tokens, as `least_share`

warnings.filterwarnings("ignore", "The training result may differ")  # tomotopy's, on threads


class Runner(NamedTuple):
    sweep: Callable[[int], None]
    topic_words: Callable[[], sparse.csr_array]


class Result(NamedTuple):
    seconds: np.ndarray  # at the end of each stage
    perplexities: np.ndarray
    topic_words: sparse.csr_array


def ours(module: ModuleType, inputs: tuple, preset: str, threads: int, end: int) -> Runner:
    module.train(*inputs, module.PRESETS[preset], 2)  # loads the kernels
    chain = module.Chain(*inputs, module.PRESETS[preset], threads)

    def sweep(times: int) -> None:
        for _ in range(times):
            chain.sweep(last=chain.iteration + 1 == end)

    return Runner(sweep, lambda: chain.model().topic_words)


def theirs(counts: sparse.csr_array, model: tomotopy.LDAModel) -> Runner:
    names = np.arange(counts.shape[1]).astype(str)
    for row in range(counts.shape[0]):
        document = counts[[row]]
        words = np.repeat(document.indices, document.data)
        model.add_doc(names[np.random.default_rng(row).permutation(words)].tolist())
    model.train(0)

    def topic_words() -> sparse.csr_array:
        living = np.flatnonzero(model.get_count_by_topics())
        rows = np.zeros((len(living), counts.shape[1]))
        rows[:, np.array(list(model.used_vocabs), int)] = [
            model.get_topic_word_dist(k, normalize=False) for k in living
        ]
        return sparse.csr_array(rows.round())  # rounding takes η off again

    return Runner(lambda times: model.train(times, workers=THREADS), topic_words)


def race(runners: dict[str, Runner], sweeps: int, split: Split) -> dict[str, Result]:
    """They take turns, stage by stage, so that the host's noise falls on all alike."""
    table, words = np.zeros((len(runners), 2, STAGES)), {}
    for stage in range(STAGES):
        for row, (name, runner) in zip(table, runners.items(), strict=True):
            began = time.perf_counter()
            runner.sweep(sweeps // STAGES)
            row[0, stage], words[name] = time.perf_counter() - began, runner.topic_words()
            row[1, stage] = perplexity(words[name], split)
    rows = zip(words, table, strict=True)
    return {name: Result(row[0].cumsum(), row[1], words[name]) for name, row in rows}


def report(bench: Bench) -> None:
    snapshot, pages = bench.for_speed()
    split, sweeps = hold_out(snapshot.by_site(pages)), bench.sweeps
    inputs = counts, pairs = split.training, snapshot.pairs
    start = len(Chain(*inputs, PRESETS["hdp"]).model().numbers)
    end = len(train(*inputs, PRESETS["hdp"], sweeps).numbers)
    print(
        f"narratives with {pairs.shape[1]} headings: {counts.sum():,} training tokens, sites as "
        f"documents, {start} starting topics, {sweeps} sweeps, {THREADS} threads"
    )
    for _ in range(bench.repeats):
        runners = {
            "hdp": ours(sampler, inputs, "hdp", THREADS, sweeps),
            "hdp, 1 thread": ours(sampler, inputs, "hdp", 1, sweeps),
            "hdp, release 1": ours(bench.released_sampler, inputs, "hdp", THREADS, sweeps),
            "heavy": ours(sampler, inputs, "heavy", THREADS, sweeps),
            "tomotopy LDA": theirs(counts, tomotopy.LDAModel(k=end, eta=ETA, seed=0)),
            "tomotopy HDP": theirs(counts, tomotopy.HDPModel(initial_k=start, eta=ETA, seed=0)),
        }
        _show(race(runners, sweeps, split), pages)


def _show(results: dict[str, Result], pages: sparse.csr_array) -> None:
    goal = max(results[name].perplexities[-1] for name in ("hdp", "tomotopy LDA", "tomotopy HDP"))
    print(f"  {'':14} seconds topics perplexity coherence, sizeable topics, seconds to {goal:.0f}")
    reached = {}
    for name, (seconds, perplexities, words) in results.items():
        best = np.minimum.accumulate(perplexities)
        reached[name] = np.interp(-goal, -best, seconds, right=np.inf)
        npmi, sizeable = coherences(words, pages), words.sum(axis=1) >= SIZEABLE * words.sum()
        print(
            f"  {name:14} {seconds[-1]:7.1f} {len(npmi):6} {perplexities[-1]:10.0f} "
            f"{npmi.mean():9.3f} {npmi[sizeable].mean():9.3f} {sizeable.sum():6} "
            f"{reached[name]:9.1f}"
        )
    for name, target in (
        ("tomotopy HDP", "at least 13"),
        ("tomotopy LDA", "at least 3"),
        ("hdp, 1 thread", "at least 1.7"),
        ("hdp, release 1", "at least 1"),
        ("heavy", "at most 1.3"),
    ):
        ratio = results[name].seconds[-1] / results["hdp"].seconds[-1]
        print(f"  time of {name} over that of hdp: {ratio:.2f} (target: {target})")
    ratio = reached["tomotopy LDA"] / reached["hdp"]
    print(f"  LDA's time to {goal:.0f} over hdp's: {ratio:.2f} (target: at least 6)", flush=True)


def report_approximations(bench: Bench) -> None:
    snapshot, pages = bench.collection("un-reports")
    split = hold_out(snapshot.by_site(pages))

    def show(name: str, shards: int) -> None:
        settings = (replace(PRESETS["hdp"], shards=shards, seed=seed) for seed in range(2))
        models = (train(split.training, snapshot.pairs, each, bench.sweeps) for each in settings)
        print(f"  {name}:", *(f"{perplexity(model.topic_words, split):.0f}" for model in models))

    print("Held-out perplexity of hdp on un-reports, for two seeds")
    show("one shard", 1)
    show("the usual shards", 0)
    show("16 shards", 16)
    with patch.object(sweeping, "SPARES", 8 * sweeping.SPARES):
        show("the usual shards, eight times the spare topics", 0)
