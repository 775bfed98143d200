"""Two topics on their own, for the moves that merge and split."""

import math
from typing import NamedTuple

import numpy as np

from app.sampler.kernels.compiling import helper, kernel
from app.sampler.kernels.draws import uniform

ALPHA_BETA = 0.3  # a document's prior for each side


class Couple(NamedTuple):
    """Some tokens, each on side 0 or side 1."""

    documents: np.ndarray  # uint32
    words: np.ndarray  # uint32
    sides: np.ndarray  # uint8
    n_dk: np.ndarray  # int32, documents × 2
    n_wk: np.ndarray  # int32, words × 2
    eta: float


@kernel
def add_scores(into: np.ndarray, sums: np.ndarray, out_of: np.ndarray, scores: np.ndarray) -> None:
    for i, item in enumerate(into):
        sums[item] += scores[out_of[i]]


@kernel
def count_sides(couple: Couple) -> int:
    """Fill the empty counts, and return the tokens on side 1."""
    second = 0
    for i, side in enumerate(couple.sides):
        couple.n_dk[couple.documents[i], side] += 1
        couple.n_wk[couple.words[i], side] += 1
        second += side
    return second


@helper
def _weights(couple: Couple, i: int, second: int) -> tuple[float, float]:
    """θ·φ of each side, with token i left out."""
    d, w, own = couple.documents[i], couple.words[i], np.int64(couple.sides[i])
    v_eta, first = len(couple.n_wk) * couple.eta, len(couple.sides) - second
    n_dk, n_wk = couple.n_dk[d], couple.n_wk[w]
    return (
        (n_dk[0] - 1 + own + ALPHA_BETA) * (n_wk[0] - 1 + own + couple.eta) / (first + v_eta),
        (n_dk[1] - own + ALPHA_BETA) * (n_wk[1] - own + couple.eta) / (second + v_eta),
    )


@kernel
def sweep_sides(couple: Couple, second: int, stream: np.ndarray) -> int:
    """A Gibbs sweep between the two sides. It is only a proposal, so the totals may be stale."""
    after = 0
    for i, old in enumerate(couple.sides):
        stay, go = _weights(couple, i, second)
        couple.sides[i] = new = 1 if uniform(stream) * (stay + go) < go else 0
        d, w = couple.documents[i], couple.words[i]
        couple.n_dk[d, old] -= 1
        couple.n_wk[w, old] -= 1
        couple.n_dk[d, new] += 1
        couple.n_wk[w, new] += 1
        after += new
    return after


@kernel
def gain_apart(couple: Couple, second: int) -> float:
    """How much better two topics predict each token from the others than one does, in nats."""
    gain, ratio = 0.0, 1.0
    total = len(couple.sides) + len(couple.n_wk) * couple.eta
    for i in range(len(couple.sides)):
        n_dk, n_wk = couple.n_dk[couple.documents[i]], couple.n_wk[couple.words[i]]
        as_one = (n_dk[0] + n_dk[1] - 1 + 2 * ALPHA_BETA) * (n_wk[0] + n_wk[1] - 1 + couple.eta)
        stay, go = _weights(couple, i, second)
        ratio *= (stay + go) * total / as_one
        if i % 16 == 15:  # a logarithm costs more than all the rest
            gain, ratio = gain + math.log(ratio), 1.0
    return gain + math.log(ratio)
