"""Everything about a chain that changes.

A topic lives in a slot, which is its column in the counts. A slot is used again after its topic
dies; a public number never is. Slot 0 and number 0 both mean "no topic".
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from app.sampler.blocks import Block
from app.sampler.corpus import Corpus
from app.sampler.guidance import Guidance
from app.sampler.kernels.counts import Counts, Word, count_block
from app.sampler.kernels.simd import LANES

ROOM = 32  # slots added at a time, since each widening means a recount


@dataclass(eq=False)
class State:
    corpus: Corpus
    topics: np.ndarray  # uint32, tokens: slots
    labels: np.ndarray  # uint32, tokens: the last label drawn, from 1; 0 for none
    homes: np.ndarray  # labels: slots
    numbers: np.ndarray  # slots: public numbers
    beta: np.ndarray  # slots
    next_number: int
    alpha: float = 1.0
    gamma: float = 1.0
    settled: bool = False  # whether it began from an earlier model's topics
    guidance: Guidance = field(default_factory=Guidance)
    pulls: np.ndarray = field(default_factory=lambda: np.zeros((0, 3), np.int64))  # word, number, η
    counts: Counts = field(init=False)

    @property
    def width(self) -> int:
        return len(self.numbers)

    def slots(self) -> dict[int, int]:
        """Each living topic's slot, by public number."""
        return {number: slot for slot, number in enumerate(self.numbers.tolist()) if number}

    def confirm_homes(self) -> None:
        """The homes that the librarian chose overrule any others."""
        slots = self.slots()
        for label, topic in self.guidance.homes:
            self.homes[label] = slots.get(topic, self.homes[label])

    def free_slots(self, wanted: int) -> np.ndarray:
        """Every free slot, after making sure of as many as are wanted."""
        missing = wanted + 1 - int(np.count_nonzero(self.numbers == 0))
        if missing > 0:
            self.widen(missing + ROOM)
            self.recount()
        return np.flatnonzero(self.numbers == 0)[1:]

    def widen(self, extra: int) -> None:
        """The counts are out of date until the next recount."""
        extra += -(self.width + extra) % (2 * LANES)  # a row of n_dk fills whole cache lines
        self.numbers, self.beta = np.pad(self.numbers, (0, extra)), np.pad(self.beta, (0, extra))

    def pack(self) -> None:
        """Close up the empty slots, which every sweep pays for, and recount."""
        used = np.append(0, np.flatnonzero(np.bincount(self.topics)))
        into = np.zeros(self.width, np.uint32)
        into[used] = np.arange(len(used))
        self.topics[:], self.homes[:] = into[self.topics], into[self.homes]
        self.numbers, self.beta = self.numbers[used], self.beta[used]
        self.widen(0)
        self.recount()

    def register(self) -> None:
        """Number the topics that have been born, and forget those that have died."""
        living = self.counts.n_k > 0
        born = np.flatnonzero(living & (self.numbers == 0))
        self.numbers[born] = self.next_number + np.arange(len(born))
        self.next_number += len(born)
        self.homes[~living[self.homes]] = 0
        dead = self.numbers[~living]
        self.numbers[~living] = 0
        if self.guidance.touched().intersection(dead.tolist()):
            self.recount()  # or the slot's next topic would inherit the edits

    def each_block(self, step: Callable[[int, Block, Counts], None]) -> None:
        """Run a step on every block, a diagonal at a time. Only n_k is stale meanwhile."""
        n_k, shards = self.counts.n_k, self.corpus.shards
        copies = aligned_zeros((shards, self.width), np.int32)
        views = [self.counts._replace(n_k=copy) for copy in copies]
        for turn, diagonal in enumerate(self.corpus.tokens.diagonals):

            def run(s: int, first: int = turn * shards, blocks: list[Block] = diagonal) -> None:
                step(first + s, blocks[s], views[s])

            copies[:] = n_k
            self.corpus.pool.map(run, shards)
            n_k += (copies - n_k).sum(axis=0)

    def recount(self) -> None:
        """Build the counts from the assignments."""
        self.counts = _empty_counts(self.corpus, self.topics, self.width, self._word_priors())
        self.each_block(lambda _, block, counts: count_block(block, counts))

    def _word_priors(self) -> list[tuple[int, int, float]]:
        """(word, slot, η) wherever the librarian's edits change η."""
        slots, eta = self.slots(), self.corpus.settings.eta
        edits = [(w, topic, eta + extra) for w, topic, extra in self.pulls.tolist()]
        edits += [(w, topic, 0.0) for w, topic in self.guidance.keep_out]
        return [(w, slots[topic], prior) for w, topic, prior in edits if topic in slots]

    def word_topics(self) -> sparse.csr_array:
        """n_wk, words × slots."""
        counts = self.counts
        ends = np.append(0, counts.sizes.cumsum())
        at = np.arange(ends[-1]) + np.repeat(counts.starts - ends[:-1], counts.sizes)
        parts = counts.lists.n_wk[at], counts.lists.topics[at].astype(np.int32), ends
        matrix = sparse.csr_array(parts, shape=(len(counts.sizes), self.width))
        matrix.eliminate_zeros()
        return matrix


def _empty_counts(
    corpus: Corpus, topics: np.ndarray, width: int, priors: list[tuple[int, int, float]]
) -> Counts:
    frequencies, eta = corpus.tokens.frequencies, corpus.settings.eta
    # While a word is open, each token can leave one emptied entry behind and start another.
    entries = 2 * frequencies
    np.add.at(entries, [w for w, _, _ in priors], 1)
    room = (np.minimum(entries, width) // LANES + 1) * LANES
    # A shard's lists lie together, so a block reads them in order and threads keep apart.
    order, starts = np.argsort(corpus.tokens.shard_of_word, kind="stable"), np.empty_like(room)
    starts[order] = room[order].cumsum() - room[order]
    counts = Counts(
        n_k=aligned_zeros((width,), np.int32),
        n_dk=aligned_zeros((len(corpus.tokens.lengths), width), np.int32),
        topics=topics,
        lists=Word(*(aligned_zeros((room.sum(),), t) for t in (np.uint32, np.int32, np.float32))),
        starts=starts,
        sizes=np.zeros(len(frequencies), np.int64),
        alpha_beta=aligned_zeros((width,), np.float32),
        v_eta=np.full(width, len(frequencies) * eta, np.float32),
        eta=np.float32(eta),
    )
    for w, slot, prior in sorted(priors):
        at = starts[w] + counts.sizes[w]
        counts.lists.topics[at], counts.lists.eta[at] = slot, prior
        counts.sizes[w] += 1
        counts.v_eta[slot] += max(prior - eta, 0)
    return counts


def aligned_zeros(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """Four-byte zeros that start on a cache line, so that no lanes straddle two."""
    size = int(np.prod(shape))
    padded: np.ndarray = np.zeros(size + 16, dtype)
    return padded[-padded.ctypes.data % 64 // 4 :][:size].reshape(shape)
