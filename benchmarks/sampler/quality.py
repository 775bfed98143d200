"""One evaluator for every sampler. It sees only how many tokens of each word each topic has."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from app.runs.comparing import statistics
from app.sampler.model import infer_shares
from app.vectors import top_columns

ETA = 0.01
PRIOR_TOKENS = 5
MOST_HELD = 200


class Split(NamedTuple):
    """Every tenth document is held out, up to 200, and its tokens are dealt into two halves."""

    training: sparse.csr_array
    seen: sparse.csr_array
    unseen: sparse.csr_array
    held: np.ndarray


def hold_out(counts: sparse.csr_array) -> Split:
    step = max(10, counts.shape[0] // MOST_HELD)
    held = np.arange(counts.shape[0]) % step == step - 1
    training = counts[~held]
    # tomotopy has no probability for a word that it was not trained on.
    tested = sparse.csr_array(counts[held] * (training.sum(axis=0) > 0))
    seen = tested.copy()
    seen.data = np.random.default_rng(0).binomial(tested.data, 0.5)
    seen.eliminate_zeros()
    return Split(training, seen, tested - seen, held)


def perplexity(topic_words: sparse.csr_array, split: Split, eta: float = ETA) -> float:
    """Document completion: shares fitted to one half of a document predict the other half."""
    sizes = topic_words.sum(axis=1)
    prior = PRIOR_TOKENS * sizes / sizes.sum()
    shares = infer_shares(split.seen, topic_words, eta, prior)
    theta = shares * split.seen.sum(axis=1)[:, None] + prior
    theta /= theta.sum(axis=1, keepdims=True)
    phi = (topic_words.toarray() + eta) / (sizes + eta * topic_words.shape[1])[:, None]
    cells = split.unseen.tocoo()
    chances = (theta @ phi)[cells.row, cells.col]
    return float(np.exp(-np.average(np.log(chances), weights=cells.data)))


def coherences(topic_words: sparse.csr_array, pages: sparse.csr_array) -> np.ndarray:
    """What the application shows for each topic."""
    by_word, tops = pages.tocsc(), top_columns(topic_words, statistics.COHERENCE_WORDS)
    return np.array([statistics.coherence(by_word[:, top].toarray() > 0) for top in tops])


def ndcg(scores: np.ndarray, right: np.ndarray) -> float:
    """At five, over sites × headings."""
    discounts = 1 / np.log2(np.arange(2, 7))
    found = np.take_along_axis(right, np.argsort(-scores, kind="stable")[:, :5], axis=1)
    return float(np.mean(found @ discounts / (-np.sort(-right)[:, :5] @ discounts)))
