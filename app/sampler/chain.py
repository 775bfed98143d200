"""The Markov chain: its start, its sweeps, its checkpoints and its model."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from app.errors import InputError
from app.sampler.guidance import Guidance, Renumbering
from app.sampler.inputs import checked_counts, checked_pairs
from app.sampler.kernels import gibbs
from app.sampler.model import Model, Trace
from app.sampler.settings import PRESETS, Settings
from app.sampler.tokens import lay_out


class Chain:
    def __init__(
        self,
        counts: sparse.sparray,
        pairs: sparse.sparray | None,
        settings: Settings,
        threads: int | None = None,
    ) -> None:
        self._prepare(counts, pairs, settings, threads)
        random, size = self._random(), len(self.tokens.words)
        usable = self.pairs.T @ self.tokens.frequencies > 0
        start = settings.start_topics or int(usable.sum()) or 50
        self.topics = random.integers(start, size=size, dtype=np.int32)
        if settings.initial and usable.any():
            start = max(start, int(usable.sum()))
            self.homes[usable] = np.arange(1, usable.sum() + 1)
            self.labels = self._draw(self.pairs, self.tokens.words, random)
            self.labels[random.random(size) >= settings.initial] = -1
            known = self.labels >= 0
            self.topics[known] = self.homes[self.labels[known]] - 1
            seeds = _tally(self.tokens.documents[known], self.topics[known], counts.shape[0], start)
            shares = sparse.csr_array(seeds / np.maximum(seeds.sum(axis=1, keepdims=True), 1))
            drawn = self._draw(shares, self.tokens.documents, random)
            self.topics = np.where(known | (drawn < 0), self.topics, drawn)
        self.numbers, self.next_number = np.arange(1, start + 1), start + 1
        self.beta = np.full(start, 1 / (start + 1))
        self._recount()
        for _ in range(5):
            self._resample(random)

    def _prepare(self, counts, pairs, settings, threads) -> None:  # type: ignore[no-untyped-def]
        counts = checked_counts(counts)
        if not counts.nnz:
            raise InputError("There are no words to model.", field="counts")
        self.settings, self.pairs = settings, checked_pairs(pairs, counts.shape[1])
        self.tokens = lay_out(counts, settings.shards)
        self.threads = threads or os.cpu_count() or 1
        self.labels = np.full(len(self.tokens.words), -1, np.int32)
        self.homes = np.zeros(self.pairs.shape[1], np.int64)
        self.alpha = self.gamma = 1.0
        self.guidance, self._rows = Guidance(), []
        self.pulls = np.zeros((0, 3), np.int64)

    @property
    def iteration(self) -> int:
        return len(self._rows)

    @property
    def trace(self) -> Trace:
        return Trace.from_rows(self._rows)

    def _random(self, step: int = 0) -> np.random.Generator:
        return np.random.default_rng([self.settings.seed, step])

    def _draw(self, matrix, rows, random):  # type: ignore[no-untyped-def]
        out = np.empty(len(rows), np.int32)
        parts = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64), matrix.data
        gibbs.draw_columns(rows, *parts, out, random.integers(2**64, size=1, dtype=np.uint64))
        return out

    def _recount(self) -> None:
        tokens, width = self.tokens, len(self.numbers)
        self.n_dk = _tally(tokens.documents, self.topics, len(tokens.lengths), width)
        self.n_wk = _tally(tokens.words, self.topics, len(tokens.frequencies), width)
        self.n_k = self.n_dk.sum(axis=0)

    def _resample(self, random: np.random.Generator) -> float:
        s, live = self.settings, self.n_k > 0
        born = live & (self.numbers == 0)
        self.numbers[born] = self.next_number + np.arange(born.sum())
        self.next_number += int(born.sum())
        self.numbers[~live] = 0
        tables = np.zeros(len(live), np.int64)
        stream = random.integers(2**64, size=1, dtype=np.uint64)
        lengths = self.tokens.lengths[self.tokens.lengths > 0]
        fit = gibbs.draw_tables(self.n_dk, self.alpha * self.beta + 1e-30, tables, stream)
        fit += (gammaln(self.alpha) - gammaln(self.alpha + lengths)).sum()
        m, k = tables.sum(), live.sum()
        rate = s.gamma_rate - np.log(random.beta(self.gamma + 1, m))
        fewer = random.random() < m / (m + self.gamma)
        self.gamma = random.gamma(s.gamma_shape + k - fewer) / rate
        rate = s.alpha_rate - np.log(random.beta(self.alpha + 1, lengths)).sum()
        fewer = (random.random(len(lengths)) < lengths / (lengths + self.alpha)).sum()
        self.alpha = random.gamma(s.alpha_shape + m - fewer) / rate
        self.beta = random.dirichlet(np.append(tables, self.gamma))[:-1]
        return fit

    def sweep(self, last: bool = False) -> None:
        """One iteration. The last of a run is never supervised."""
        random, tokens = self._random(self.iteration + 1), self.tokens
        forced = np.zeros(len(self.topics), np.bool_)
        extra = -len(self.numbers) % 16 + 16 * int((self.numbers == 0).sum() < 8)
        self.numbers, self.beta = np.pad(self.numbers, (0, extra)), np.pad(self.beta, (0, extra))
        if extra:
            self._recount()
        spare = np.flatnonzero(self.numbers == 0)
        sticks = random.beta(1, self.gamma, len(spare))
        left = np.cumprod(np.append(max(1 - self.beta.sum(), 0), 1 - sticks[:-1]))
        self.beta[spare] = sticks * left
        slot = {number: k for k, number in enumerate(self.numbers.tolist()) if number}
        bars = [(w, slot[t]) for w, t in self.guidance.keep_out if t in slot]
        barred = np.array(bars, np.int64).reshape(-1, 2)
        if self.settings.supervises(self.iteration + 1) and not last and self.pairs.nnz:
            self._force(forced, slot, barred, random)
        prior = (self.alpha * self.beta).astype(np.float32)
        streams = random.integers(2**64, size=(len(tokens.blocks), 1), dtype=np.uint64)
        pulls = [(w, slot[t], n) for w, t, n in self.pulls.tolist() if t in slot]
        for w, k, n in pulls:
            self.n_wk[w, k] += n
            self.n_k[k] += n

        def run(block: int) -> np.ndarray:
            at, n_k = slice(*tokens.blocks[block : block + 2]), self.n_k.copy()
            gibbs.sweep_block(
                *(tokens.words[at], tokens.documents[at], self.topics[at], forced[at]),
                *(self.n_dk, self.n_wk, n_k, prior, self.settings.eta, barred, streams[block]),
            )
            return n_k - self.n_k

        with ThreadPoolExecutor(self.threads) as pool:
            for diagonal in tokens.diagonals():
                self.n_k = self.n_k + sum(list(pool.map(run, diagonal)))
        for w, k, n in pulls:
            self.n_wk[w, k] -= n
            self.n_k[k] -= n
        smoothing = self.settings.eta * len(self.n_wk)
        fit = self._resample(random) + gibbs.word_likelihood(self.n_wk, self.settings.eta)
        fit += (gammaln(smoothing) - gammaln(smoothing + self.n_k)).sum()
        self._rows.append((fit / len(forced), (self.n_k > 0).sum(), self.alpha, self.gamma))

    def _label_topics(self) -> np.ndarray:
        return _tally(self.labels + 1, self.topics, len(self.homes) + 1, len(self.numbers))[1:]

    def _force(self, forced, slot, barred, random) -> None:  # type: ignore[no-untyped-def]
        seen = self._label_topics()
        shares = seen / np.maximum(2 * seen.sum(axis=1, keepdims=True), 1)
        for label, home in enumerate(self.homes.tolist()):
            if home in slot:
                shares[label, slot[home]] += 1 - shares[label].sum()
        at = np.flatnonzero(random.random(len(forced)) < self.settings.supervision)
        labels = self._draw(self.pairs, self.tokens.words[at], random)
        self.labels[at] = labels
        at = at[labels >= 0]
        topics = self._draw(sparse.csr_array(shares), self.labels[at], random)
        for w, k in barred:
            topics[(self.tokens.words[at] == w) & (topics == k)] = -1
        at = at[topics >= 0]
        self.topics[at], forced[at] = topics[topics >= 0], True
        self._recount()

    def model(self) -> Model:
        order = np.argsort(self.numbers)[(self.numbers == 0).sum() :]
        numbers = self.numbers[order]
        words, topics, sizes = self.pulls[np.isin(self.pulls[:, 1], numbers)].T
        shape = (len(numbers), len(self.n_wk))
        return Model(
            numbers=numbers,
            topic_words=sparse.csr_array(self.n_wk[:, order].T),
            document_topics=sparse.csr_array(self.n_dk[:, order]),
            label_topics=sparse.csr_array(self._label_topics()[:, order]),
            pulled=sparse.csr_array((sizes, (np.searchsorted(numbers, topics), words)), shape),
            homes=np.where(np.isin(self.homes, numbers), self.homes, 0),
            beta=self.beta[order],
            alpha=float(self.alpha),
            gamma=float(self.gamma),
            eta=self.settings.eta,
            next_number=int(self.next_number),
            trace=self.trace,
            guidance=self.guidance,
        )

    def checkpoint(self) -> dict[str, np.ndarray]:
        arrays = {name: np.array(getattr(self, name)) for name in _SAVED}
        return arrays | self.guidance.to_arrays() | {"trace": np.column_stack(self.trace)}

    @classmethod
    def restore(
        cls,
        counts: sparse.sparray,
        pairs: sparse.sparray | None,
        settings: Settings,
        checkpoint: Mapping[str, np.ndarray],
        threads: int | None = None,
    ) -> "Chain":
        self = cls.__new__(cls)
        self._prepare(counts, pairs, settings, threads)
        for name in _SAVED:
            setattr(self, name, np.array(checkpoint[name])[()])
        self.guidance, self._rows = Guidance.from_arrays(checkpoint), checkpoint["trace"].tolist()
        self._recount()
        return self

    @classmethod
    def update(
        cls,
        counts: sparse.sparray,
        pairs: sparse.sparray | None,
        settings: Settings,
        earlier: Model,
        guidance: Guidance | None = None,
        renumbering: Renumbering | None = None,
        threads: int | None = None,
        *,
        inherit: bool = True,
    ) -> "Chain":
        self = cls.__new__(cls)
        self._prepare(counts, pairs, settings, threads)
        random, maps = self._random(), renumbering or Renumbering()

        def carry(old: np.ndarray, index: np.ndarray | None, size: int) -> np.ndarray:
            index = np.arange(size) if index is None else np.asarray(index)
            return np.concatenate([old, 0 * old[:1]])[np.where(index < len(old), index, -1)]

        was = carry(np.arange(earlier.topic_words.shape[1]) + 1, maps.words, counts.shape[1])
        now = {old - 1: new for new, old in enumerate(was.tolist())}
        old = earlier.guidance if inherit else Guidance()
        moved = [tuple((now[w], t) for w, t in p if w in now) for p in (old.keep_out, old.pull_in)]
        self.guidance = edits = Guidance(*moved, old.merge, old.protect).then(
            guidance or Guidance()
        )
        slot = {number: k for k, number in enumerate(earlier.numbers.tolist())}
        into = np.array([slot.get(edits.survivor(t), k) for t, k in slot.items()], np.int32)
        theta = carry(earlier.document_topics.toarray(), maps.documents, counts.shape[0])
        phi = carry(earlier.topic_words.T.toarray(), maps.words, counts.shape[1])
        phi = (phi + 1e-4) / earlier.sizes
        for w, t in edits.keep_out:
            phi[w, into == slot.get(t)] = 0
        self.topics = np.empty(len(self.labels), np.int32)
        stream = random.integers(2**64, size=1, dtype=np.uint64)
        theta = theta + earlier.alpha * earlier.beta
        gibbs.place(self.tokens.words, self.tokens.documents, self.topics, theta, phi, stream)
        self.topics = into[self.topics]
        if settings.initial:
            self.labels = self._draw(self.pairs, self.tokens.words, random)
        self.homes = carry(earlier.homes, maps.labels, len(self.homes))
        self.numbers, self.beta = earlier.numbers.copy(), earlier.beta.copy()
        self.alpha, self.gamma, self.next_number = earlier.alpha, earlier.gamma, earlier.next_number
        self._recount()
        pulls = [
            (w, t, np.sort(self.n_wk[:, slot[t]])[-8:][0]) for w, t in edits.pull_in if t in slot
        ]
        self.pulls = np.array(pulls, np.int64).reshape(-1, 3)
        self._resample(random)
        return self


_SAVED = ("topics", "labels", "numbers", "beta", "alpha", "gamma", "homes", "next_number", "pulls")


def _tally(rows: np.ndarray, topics: np.ndarray, height: int, width: int) -> np.ndarray:
    table = np.zeros((height, width), np.int32)
    gibbs.tally(rows, topics, table)
    return table


def train(
    counts: sparse.sparray,
    pairs: sparse.sparray | None = None,
    settings: Settings = PRESETS["recommended"],
    iterations: int = 200,
    threads: int | None = None,
) -> Model:
    chain = Chain(counts, pairs, settings, threads)
    while chain.iteration < iterations:
        chain.sweep(last=chain.iteration + 1 == iterations)
    return chain.model()
