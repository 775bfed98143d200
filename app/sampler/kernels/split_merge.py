"""Two topics on their own: the Bayes factor of two against one, and the proposal of a split."""

import math
from typing import NamedTuple

import numpy as np

from app.sampler.kernels.compiling import helper, kernel
from app.sampler.kernels.draws import uniform

POWER_ITERATIONS = 6
RESTRICTED_SWEEPS = 3
# Jeffreys's prior on words. Under the chain's own sparse η, a split that has had three sweeps
# could never match two topics that have had many to share out their words.
ETA = 0.5


class Pair(NamedTuple):
    """Some tokens, each on side 0 or side 1."""

    documents: np.ndarray  # uint32
    words: np.ndarray  # uint32
    sides: np.ndarray  # uint8
    n_dk: np.ndarray  # int32, documents × 2
    n_wk: np.ndarray  # int32, words × 2
    n_k: np.ndarray  # int32, 2
    priors: np.ndarray  # float64: a document's for each side, which sum to 1; then V·η


@kernel
def count_sides(pair: Pair) -> None:
    """Fill the empty counts. V is the number of words that are present."""
    present = 0
    for i, w in enumerate(pair.words):
        present += pair.n_wk[w, 0] + pair.n_wk[w, 1] == 0
        _count(pair, i, 1)
    pair.priors[0], pair.priors[1], pair.priors[2] = 0.5, 0.5, ETA * present


@kernel
def log_bayes_factor(pair: Pair) -> float:
    """log p(words | two topics) / p(words | one), by Chib's identity p(w) = p(w, z) / p(z | w).

    p(z | w) is taken as the product of the tokens' conditionals. p(w, z) is exact, by the chain
    rule, which leaves the counts empty.
    """
    logarithm, ratio = 0.0, 1.0
    pair.priors[0], pair.priors[1] = pair.n_k[0] / len(pair.sides), pair.n_k[1] / len(pair.sides)
    for i, side in enumerate(pair.sides):
        odds = _weight(pair, i, np.uint8(1 - side), 0) / _weight(pair, i, side, 1)
        logarithm, ratio = _times(logarithm, ratio, 1 + odds)
    for i, side in enumerate(pair.sides):
        n_dk, n_wk = pair.n_dk[pair.documents[i]], pair.n_wk[pair.words[i]]
        as_one = (n_dk[0] + n_dk[1]) * (n_wk[0] + n_wk[1] - 1 + ETA)
        apart = _weight(pair, i, side, 1) * (len(pair.sides) - i - 1 + pair.priors[2])
        logarithm, ratio = _times(logarithm, ratio, apart / as_one)
        _count(pair, i, -1)
    return logarithm + math.log(ratio)


@kernel
def propose_split(
    pair: Pair, by_document: np.ndarray, by_word: np.ndarray, stream: np.ndarray
) -> None:
    """Take sides by the first axis of a correspondence analysis, which Gibbs sampling is slow to
    find, and refine them by restricted Gibbs sweeps. `by_document` comes with random scores."""
    for _ in range(POWER_ITERATIONS):
        _average(by_word, pair.words, pair.n_wk, by_document, pair.documents)
        _average(by_document, pair.documents, pair.n_dk, by_word, pair.words)
    for i in range(len(pair.sides)):
        if by_document[pair.documents[i]] + by_word[pair.words[i]] > 0:
            _change_side(pair, i)
    for _ in range(RESTRICTED_SWEEPS):
        for i, side in enumerate(pair.sides):
            stay, go = _weight(pair, i, side, 1), _weight(pair, i, np.uint8(1 - side), 0)
            if uniform(stream) * (stay + go) < go:
                _change_side(pair, i)


@helper
def _change_side(pair: Pair, i: int) -> None:
    _count(pair, i, -1)
    pair.sides[i] = 1 - pair.sides[i]
    _count(pair, i, 1)


@helper
def _average(
    means: np.ndarray, items: np.ndarray, sizes: np.ndarray, scores: np.ndarray, others: np.ndarray
) -> None:
    """Each item's mean of its tokens' centred scores. Shrinking the means of rare items keeps
    the axis from settling on a handful of them."""
    total, present = np.float32(0), 0
    for item in range(len(means)):
        means[item] = 0
        present += sizes[item, 0] > 0
    for i, item in enumerate(items):
        means[item] += scores[others[i]]
        total += scores[others[i]]
    mean, shrinkage = total / np.float32(len(items)), np.float32(len(items) / present)
    for item in range(len(means)):
        size = np.float32(sizes[item, 0])
        means[item] = (means[item] - size * mean) / (size + shrinkage)


@helper
def _weight(pair: Pair, i: int, side: int, own: int) -> float:
    """θ·φ of token i on a side, whose counts hold `own` of it."""
    theta = pair.n_dk[pair.documents[i], side] - own + pair.priors[side]
    n_wk, n_k = pair.n_wk[pair.words[i], side] - own, pair.n_k[side] - own
    return theta * (n_wk + ETA) / (n_k + pair.priors[2])


@helper
def _count(pair: Pair, i: int, tokens: int) -> None:
    side = pair.sides[i]
    pair.n_dk[pair.documents[i], side] += tokens
    pair.n_wk[pair.words[i], side] += tokens
    pair.n_k[side] += tokens


@helper
def _times(logarithm: float, ratio: float, factor: float) -> tuple[float, float]:
    """A product kept as exp(logarithm) · ratio, since a logarithm costs more than all the rest."""
    ratio *= factor
    return (logarithm, ratio) if 1e-200 < ratio < 1e200 else (logarithm + math.log(ratio), 1.0)
