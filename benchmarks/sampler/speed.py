"""Our sampler beside tomotopy's, on the same tokens, with perplexity measured along the way."""

import time
import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import tomotopy
from scipy import sparse

from app.sampler import PRESETS, Chain, train
from benchmarks.sampler.bench import THREADS, Bench
from benchmarks.sampler.quality import ETA, Split, coherence, hold_out, jaccard, perplexity

STAGES = 20

warnings.filterwarnings("ignore", "The training result may differ")  # tomotopy's, on threads


class Runner(NamedTuple):
    sweep: Callable[[int], None]
    topic_words: Callable[[], sparse.csr_array]


class Result(NamedTuple):
    seconds: np.ndarray  # at the end of each stage
    perplexities: np.ndarray
    topic_words: sparse.csr_array


def ours(
    counts: sparse.csr_array, pairs: sparse.csr_array, preset: str, threads: int, end: int
) -> Runner:
    chain = Chain(counts, pairs, PRESETS[preset], threads)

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


def race(runner: Runner, sweeps: int, split: Split) -> Result:
    """Only the sweeps are timed."""
    seconds, perplexities = [], []
    for _ in range(STAGES):
        began = time.perf_counter()
        runner.sweep(sweeps // STAGES)
        seconds.append(time.perf_counter() - began)
        perplexities.append(perplexity(topic_words := runner.topic_words(), split))
    return Result(np.cumsum(seconds), np.array(perplexities), topic_words)


def report(bench: Bench) -> None:
    snapshot, pages = bench.for_speed()
    split, pairs, sweeps = hold_out(snapshot.by_site(pages)), snapshot.pairs, bench.sweeps
    counts = split.training
    train(counts, pairs, PRESETS["heavy"], 2)  # loads the kernels
    start = len(Chain(counts, pairs, PRESETS["hdp"]).model().numbers)
    print(
        f"narratives with {pairs.shape[1]} headings: {counts.sum():,} training tokens, sites as "
        f"documents, {start} starting topics, {sweeps} sweeps, {THREADS} threads"
    )
    results = {
        name: race(ours(counts, pairs, preset, threads, sweeps), sweeps, split)
        for name, preset, threads in (
            ("hdp", "hdp", THREADS),
            ("hdp, 1 thread", "hdp", 1),
            ("heavy", "heavy", THREADS),
        )
    }
    peers = {
        "tomotopy LDA": tomotopy.LDAModel(k=results["hdp"].topic_words.shape[0], eta=ETA, seed=0),
        "tomotopy HDP": tomotopy.HDPModel(initial_k=start, eta=ETA, seed=0),
    }
    results |= {name: race(theirs(counts, model), sweeps, split) for name, model in peers.items()}
    _show(results, pages)


def _show(results: dict[str, Result], pages: sparse.csr_array) -> None:
    goal = max(results[name].perplexities[-1] for name in ("hdp", "tomotopy LDA", "tomotopy HDP"))
    print(
        f"  {'':14} seconds topics perplexity coherence Jaccard  seconds to perplexity {goal:.0f}"
    )
    for name, (seconds, perplexities, words) in results.items():
        reached = [f"{time:.1f}" for time in seconds[perplexities <= goal]] or ["never"]
        print(
            f"  {name:14} {seconds[-1]:7.1f} {words.shape[0]:6} {perplexities[-1]:10.0f} "
            f"{coherence(words, pages):9.3f} {jaccard(words):7.1f}  {reached[0]}"
        )
    for name, target in (
        ("tomotopy HDP", "at least 10"),
        ("tomotopy LDA", "at least 3"),
        ("hdp, 1 thread", "at least 1.7"),
        ("heavy", "at most 1.3"),
    ):
        ratio = results[name].seconds[-1] / results["hdp"].seconds[-1]
        print(f"  time of {name} over that of hdp: {ratio:.2f} (target: {target})")
