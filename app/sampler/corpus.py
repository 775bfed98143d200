"""What stays fixed while a chain runs, and the walk over its blocks."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from app.errors import InputError
from app.sampler.crew import Crew
from app.sampler.inputs import checked_counts, checked_pairs
from app.sampler.kernels.counts import tally
from app.sampler.kernels.draws import Choices, choose_each, new_streams
from app.sampler.settings import Settings
from app.sampler.specificity import specific_pairs
from app.sampler.thinning import kept_shares, thinned
from app.sampler.tokens import Block, lay_out
from app.sampler.vagueness import sample_presence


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
        self.presence = sample_presence(counts) if settings.moves else None
        self.kept = kept_shares(counts, self.pairs, settings.thinning)
        counts = thinned(counts, self.kept) if settings.thinning else counts
        self.usable = self.pairs.T @ counts.sum(axis=0) > 0  # labels with a word in the text
        self.tokens = lay_out(counts, settings.shards)
        self.size, self.shards = len(self.tokens.words), len(self.tokens.diagonals)
        self.crew = Crew(threads, most=self.shards)

    def each_block(
        self, step: Callable[[Block, np.ndarray], None], random: np.random.Generator
    ) -> None:
        """For steps that read no shared counts, so that blocks need not take turns."""
        blocks = [block for diagonal in self.tokens.diagonals for block in diagonal]
        streams = new_streams(random, len(blocks))
        self.crew.map(lambda index: step(blocks[index], streams[index]), len(blocks))

    def choose(self, choices: Choices, rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """For each token, a column of its row, counted from 1; or 0."""
        chosen, streams = np.empty(len(rows), np.uint32), new_streams(random, self.shards)
        parts = [np.array_split(array, self.shards) for array in (rows, chosen)]
        self.crew.map(
            lambda i: choose_each(choices, parts[0][i], parts[1][i], streams[i]), self.shards
        )
        return chosen

    def tally(self, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
        """How many tokens have each row and column."""
        tables = np.zeros((self.crew.size, *shape), np.int32)
        parts = [np.array_split(array, len(tables)) for array in (rows, columns)]
        self.crew.map(lambda i: tally(parts[0][i], parts[1][i], tables[i]), len(tables))
        return tables.sum(axis=0, dtype=np.int32)
