"""The presets on the real collections, and what the sampler's two approximations cost."""

import time
from dataclasses import replace
from unittest.mock import patch

import numpy as np
from scipy import sparse

from app.runs.naming.resemblance import linked_headings, resemblance
from app.sampler import PRESETS, sweeping, train
from app.vectors import cosines, unit_rows
from benchmarks.sampler.bench import THREADS, Bench
from benchmarks.sampler.quality import coherence, hold_out, perplexity

SEEDS = range(2)


def report_approximations(bench: Bench) -> None:
    snapshot, pages = bench.collection("un-reports")
    split = hold_out(snapshot.by_site(pages))

    def show(name: str, shards: int) -> None:
        settings = (replace(PRESETS["hdp"], shards=shards, seed=seed) for seed in SEEDS)
        models = (train(split.training, snapshot.pairs, each, bench.sweeps) for each in settings)
        print(f"  {name}:", *(f"{perplexity(model.topic_words, split):.0f}" for model in models))

    print("Held-out perplexity of hdp on un-reports, for two seeds")
    show("one shard", 1)
    show("the usual shards", 0)
    show("16 shards", 16)
    with patch.object(sweeping, "SPARES", 8 * sweeping.SPARES):
        show("the usual shards, eight times the spare topics", 0)


def report_quality(bench: Bench) -> None:
    """All take pages as documents here, so that all are tested on the same held-out pages."""
    recommended = PRESETS["recommended"]
    rivals = {
        "recommended": recommended,
        "  with no thinning": replace(recommended, thinning=0.0),
        "light": PRESETS["light"],
    }
    print(f"{'Pages as documents':20} seconds topics perplexity coherence closest pair linked")
    for name in ("un-reports", "narratives", "freedom"):
        snapshot, pages = bench.collection(name)
        split = hold_out(pages)
        print(f" {name}")
        for rival, settings in rivals.items():
            began = time.perf_counter()
            model = train(split.training, snapshot.pairs, settings, bench.sweeps, THREADS)
            seconds, words = time.perf_counter() - began, model.topic_words
            vectors = unit_rows(words, snapshot.idf)
            closest = np.triu(cosines(vectors, vectors), 1).max()
            print(
                f"  {rival:18} {seconds:7.1f} {words.shape[0]:6} "
                f"{perplexity(sparse.csr_array(words / model.kept), split):10.0f} "
                f"{coherence(words, pages):9.3f} {closest:12.2f} "
                f"{(linked_headings(resemblance(snapshot, words)) >= 0).mean():6.0%}"
            )
