"""What stays fixed while a chain runs, and the threads that work on it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from scipy import sparse

from app.batching import usable_cores
from app.errors import InputError
from app.sampler.blocks import Block, lay_out
from app.sampler.coherence import sample_presence
from app.sampler.inputs import checked_counts, checked_pairs
from app.sampler.kernels.draws import Choices, choose_each, new_streams
from app.sampler.settings import Settings
from app.sampler.subsampling import kept_shares, specific_pairs, subsampled

Result = TypeVar("Result")


class Corpus:
    def __init__(
        self,
        counts: sparse.sparray,
        pairs: sparse.sparray | None,
        settings: Settings,
        threads: int | None,
    ) -> None:
        counts = checked_counts(counts)
        if not counts.nnz:
            raise InputError("There are no words to model.", field="counts")
        self.settings = settings
        self.pairs = specific_pairs(checked_pairs(pairs, counts.shape[1]), counts, settings)
        self.labels_of_word = Choices.of(self.pairs)
        self.presence = sample_presence(counts if settings.moves else counts[:1])
        self.kept = kept_shares(counts, self.pairs, settings.thinning)
        counts = subsampled(counts, self.kept) if settings.thinning else counts
        labelled = counts @ self.pairs  # documents × labels
        self.usable = labelled.sum(axis=0) > 0  # labels with a word in the text
        # How many of a label's tokens the document of a random one of them has.
        self._burstiness = labelled.power(2).sum(axis=0) / np.maximum(labelled.sum(axis=0), 1e-30)
        self.tokens = lay_out(counts, settings.shards)
        self.size, self.shards = len(self.tokens.words), len(self.tokens.diagonals)
        self.pool = ThreadPool(threads, most=self.shards)

    def each_block(
        self, step: Callable[[Block, np.ndarray], None], random: np.random.Generator
    ) -> None:
        """For steps that read no shared counts, so that blocks need not take turns."""
        blocks = [block for diagonal in self.tokens.diagonals for block in diagonal]
        streams = new_streams(random, len(blocks))
        self.pool.map(lambda index: step(blocks[index], streams[index]), len(blocks))

    def choose(self, choices: Choices, rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """For each token, a column of its row, counted from 1; or 0."""
        chosen, streams = np.empty(len(rows), np.uint32), new_streams(random, self.shards)
        parts = [np.array_split(array, self.shards) for array in (rows, chosen)]
        self.pool.map(
            lambda i: choose_each(choices, parts[0][i], parts[1][i], streams[i]), self.shards
        )
        return chosen

    def housed(self, wanted: np.ndarray) -> np.ndarray:
        """Which of these labels start with a topic. With the moves, which would dissolve the rest,
        it is only so many as the root of the tokens: those whose words are the burstiest."""
        most = int(self.size**0.5) if self.settings.moves else len(wanted)
        places = np.argsort(np.argsort(-self._burstiness * wanted, kind="stable"))
        return wanted & self.usable & (places < most)


class ThreadPool:
    """How work is shared among the threads never changes a result."""

    def __init__(self, threads: int | None, most: int) -> None:
        if threads is not None and threads < 1:
            raise InputError("threads must be 1 or more.", field="threads")
        self.size = min(threads or usable_cores(), most)
        self._pool = ThreadPoolExecutor(self.size, thread_name_prefix="sampler")

    def map(self, task: Callable[[int], Result], count: int) -> list[Result]:
        """task(0) … task(count − 1). The caller works too, which saves waking it for each one."""
        waiting, results = iter(range(count)), {}

        def work() -> None:
            for index in waiting:
                results[index] = task(index)

        others = [self._pool.submit(work) for _ in range(min(self.size, count) - 1)]
        work()
        for other in others:
            other.result()
        return [results[index] for index in range(count)]


def tally(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """How many tokens have each row and column."""
    return sparse.csr_array((np.ones(len(rows), np.int32), (rows, columns)), shape=shape)
