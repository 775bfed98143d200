"""Random draws inside kernels. A stream is an array of one uint64, the state of SplitMix64."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from app.sampler.kernels.compiling import helper, kernel
from app.sampler.kernels.simd import LANES, Lanes, lane, load, only_lane, running_sum, total

ZERO, STEP = np.float32(0), np.float32(2.0**-24)


def new_streams(random: np.random.Generator, count: int) -> np.ndarray:
    """One row a stream, a cache line apart so that threads do not contend."""
    return random.integers(2**64, size=(count, 16), dtype=np.uint64)


@helper
def uniforms(stream: np.ndarray) -> tuple[np.float32, np.float32]:
    """Two in [0, 1), and exact as float32, so that rounding cannot make one 1."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = stream[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    first, second = bits >> np.uint64(40), (bits ^ (bits >> np.uint64(31))) & np.uint64(2**24 - 1)
    return np.float32(np.int32(first)) * STEP, np.float32(np.int32(second)) * STEP


@helper
def uniform(stream: np.ndarray) -> np.float32:
    return uniforms(stream)[0]


@helper
def aim(totals: Lanes, u: np.float32, beyond: np.float32) -> tuple[int, Lanes]:
    """Lay the lanes' totals end to end, then `beyond`, and go the share u of the way along.

    Returns the lane reached, and how far past each lane's start that is. The lane is -1 if the
    draw went beyond, or if rounding left it on a border. It never has a total of 0.
    """
    depth = total(totals) * u - (running_sum(totals) - (totals + u * beyond))
    return only_lane((depth >= ZERO) & (depth < totals)), depth


@helper
def descend(sums: np.ndarray, size: int, hit: int, depth: Lanes) -> int:
    """The entry at this depth of lane `hit`, given weights summed down each lane."""
    passed = load(sums, 0) <= depth
    for j in range(LANES, size, LANES):
        passed = passed + (load(sums, j) <= depth)
    return lane(passed, hit) * LANES + hit


class Choices(NamedTuple):
    """A distribution over columns for each row. A row may sum to less than 1."""

    starts: np.ndarray  # int64, rows + 1
    columns: np.ndarray  # int32
    sums: np.ndarray  # float32, running along each row

    @classmethod
    def of(cls, chances: sparse.csr_array) -> "Choices":
        sums = np.append(0, chances.data.cumsum())
        sums = sums[1:] - np.repeat(sums[chances.indptr[:-1]], np.diff(chances.indptr))
        starts, columns = chances.indptr.astype(np.int64), chances.indices.astype(np.int32)
        return cls(starts, columns, sums.astype(np.float32))


@helper
def choose(choices: Choices, row: int, u: np.float32) -> int:
    """A column counted from 1, or 0 for what the row leaves over."""
    first, end = choices.starts[row], choices.starts[row + 1]
    if first == end or u >= choices.sums[end - 1]:
        return 0
    size = end - first
    while size > 1:
        half = size >> 1
        first += half * (choices.sums[np.uint64(first + half - 1)] <= u)
        size -= half
    return choices.columns[first] + 1


@kernel
def choose_each(choices: Choices, rows: np.ndarray, out: np.ndarray, stream: np.ndarray) -> None:
    for i, row in enumerate(rows):
        out[i] = choose(choices, row, uniform(stream))
