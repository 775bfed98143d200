"""What each part of `recommended` is worth, by measures that the sampler does not optimise."""

import csv
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from types import MappingProxyType, ModuleType
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from scipy import sparse

from app import sampler
from app.runs.naming.resemblance import resemblance
from app.runs.training.measuring import as_shares
from benchmarks.sampler.bench import DATA, Bench
from benchmarks.sampler.quality import coherences, hold_out, ndcg, perplexity
from tests.sampler.planting import plant, recovered, sizeable

# `six-languages` is left out: a run models one language, and it has only ten books in each.
COLLECTIONS = ("theses", "un-reports", "narratives", "freedom", "upr", "websites")
SWEEPS = 60


class Variant(NamedTuple):
    released: bool = False
    settings: Mapping[str, Any] = MappingProxyType({})
    patches: Mapping[str, Any] = MappingProxyType({})
    sweeps: int | None = SWEEPS  # None: until the topics have settled

    def train(self, bench: Bench, counts: Any, pairs: Any, **changes: Any) -> sampler.Model:
        module: ModuleType = bench.released_sampler if self.released else sampler
        settings = replace(module.PRESETS["recommended"], **self.settings, **changes)
        with ExitStack() as stack:
            for name, value in self.patches.items():
                stack.enter_context(patch(f"{module.__name__}.{name}", value))
            return module.train(counts, pairs, settings, self.sweeps, threads=1)


VARIANTS = {
    "release 1": Variant(True),
    "  no unspecific words": Variant(True, {"specificity": 0.0}),
    "  no subsampling": Variant(True, {"thinning": 0.0}),
    "  no context coherence": Variant(True, patches={"thinning.LONELY": 1}),
    "  no dissolving of jumbles": Variant(True, patches={"moves.SINK_SHARE": 0}),
    "  no pooling of vague topics": Variant(True, patches={"couples.VAGUE_SHARE": 0}),
    "  no lenience": Variant(True, patches={"moves.LENIENCE": 1}),
    "  no rule for twins": Variant(True, patches={"couples.TWIN_COSINE": 2}),
    "release 1, 200 sweeps": Variant(True, sweeps=200),
    "today, until settled": Variant(sweeps=None),
    "  no unspecific words ": Variant(settings={"specificity": 0.0}, sweeps=None),
    "  no subsampling ": Variant(settings={"thinning": 0.0}, sweeps=None),
    "  no context coherence ": Variant(patches={"subsampling.INCOHERENT": 1}, sweeps=None),
    "  no dissolving of jumbles ": Variant(patches={"coherence.TELLING": 1}, sweeps=None),
    "  no moves": Variant(settings={"moves": False}, sweeps=None),
    "  twice the price": Variant(patches={"split_merge.PRICE": 2}, sweeps=None),
    "today, 200 sweeps": Variant(sweeps=200),
}


class Scores(NamedTuple):
    seconds: float  # of CPU, on one thread
    sweeps: float
    topics: float
    named: float  # nDCG@5 of the headings that a site's topics resemble
    alike: float  # nDCG@5 of the headings of the other sites, weighed by the likeness of topics
    perplexity: float
    coherence: float


class Examiner:
    """Scores models of one collection. Of its cataloguers' headings it reads the open quarter."""

    def __init__(self, bench: Bench, name: str) -> None:
        self.bench, (self.snapshot, self.pages) = bench, bench.collection(name)
        self.split = hold_out(self.pages)
        rows = {site.key: row for row, site in enumerate(self.snapshot.sites)}
        columns = {heading.label: at for at, heading in enumerate(self.snapshot.headings)}
        self.right = np.zeros((len(rows), len(columns)))
        if (path := DATA / name / "catalogued.csv").exists():
            for site, heading in csv.reader(path.read_text("utf-8").splitlines()):
                if site in rows and heading in columns:
                    self.right[rows[site], columns[heading]] = 1

    def score(self, variant: Variant, seed: int) -> Scores:
        began = time.process_time()
        model = variant.train(self.bench, self.split.training, self.snapshot.pairs, seed=seed)
        seconds, words = time.process_time() - began, model.topic_words
        return Scores(
            seconds,
            len(model.trace.topics),
            len(model.numbers),
            *self._agreement(model),
            perplexity(sparse.csr_array(words / model.kept), self.split),
            coherences(words, self.pages).mean(),
        )

    def _agreement(self, model: sampler.Model) -> tuple[float, float]:
        tokens = np.zeros((len(self.right), len(model.numbers)))
        sites = self.snapshot.page_sites[~self.split.held]
        np.add.at(tokens, sites, model.document_topics.toarray())
        if not (known := self.right.any(axis=1) & tokens.any(axis=1)).any():
            return np.nan, np.nan
        shares, right = as_shares(tokens[known]), self.right[known]
        likeness = (np.sqrt(shares) @ np.sqrt(shares).T) ** 4
        np.fill_diagonal(likeness, 0)
        named = shares @ resemblance(self.snapshot, model.topic_words)
        return ndcg(named, right), ndcg(likeness @ right, right)


def planted(bench: Bench, variant: Variant, start: int, seeds: int) -> Iterator[str]:
    for seed in range(seeds):
        counts, phi = plant(seed)
        model = variant.train(bench, counts, None, start_topics=start, seed=seed)
        yield f"{recovered(model, phi)}/{sizeable(model)}"


def report_planted(bench: Bench) -> None:
    print("Of 20 planted topics, recovered / topics over 0.5% (target: 19 or more / 25 or fewer)")
    for start in (2, 100):
        print(f"  from {start}:", *planted(bench, Variant(sweeps=None), start, 5))


def report(bench: Bench, variants: dict[str, Variant] = VARIANTS) -> None:
    """A variant's line has the means over the collections, geometric for counts and perplexity."""
    examiners = {name: Examiner(bench, name) for name in COLLECTIONS}
    print(f"{'':30}", *(f"{name:>10}" for name in Scores._fields), " planted from 2, 100")
    for title, variant in variants.items():
        found = [next(planted(bench, variant, start, 1)) for start in (2, 100)]
        seeds = range(bench.repeats)
        table = np.array([[one.score(variant, s) for s in seeds] for one in examiners.values()])
        by_seed = np.nanmean(table, axis=0)
        for column in (Scores._fields.index(name) for name in ("seconds", "topics", "perplexity")):
            by_seed[:, column] = np.exp(np.log(table[:, :, column]).mean(axis=0))
        _show(title, by_seed.mean(axis=0), *found)
        _show("      range over seeds", np.ptp(by_seed, axis=0))
        for name, scores in zip(examiners, table.mean(axis=1), strict=True):
            _show(f"      {name}", scores)


def _show(title: str, scores: np.ndarray, *more: str) -> None:
    cells = (f"{n:10.{places}f}" for n, places in zip(scores, (2, 0, 0, 3, 3, 0, 3), strict=True))
    print(f"{title:30}", *cells, "", *more, flush=True)
