"""One evaluator for every sampler. It sees only how many tokens of each word each topic has."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from app.runs import statistics
from app.sampler.inference import infer_shares
from app.vectors import top_columns

ETA = 0.01
PRIOR_TOKENS = 5


class Split(NamedTuple):
    """Every tenth document is held out, and its tokens are dealt at random into two halves."""

    training: sparse.csr_array
    seen: sparse.csr_array
    unseen: sparse.csr_array


def hold_out(counts: sparse.csr_array) -> Split:
    held = np.arange(counts.shape[0]) % 10 == 9
    training = counts[~held]
    # tomotopy has no probability for a word that it was not trained on.
    tested = sparse.csr_array(counts[held] * (training.sum(axis=0) > 0))
    seen = tested.copy()
    seen.data = np.random.default_rng(0).binomial(tested.data, 0.5)
    seen.eliminate_zeros()
    return Split(training, seen, tested - seen)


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


def coherence(topic_words: sparse.csr_array, pages: sparse.csr_array) -> float:
    """The mean over topics of what the application shows for each."""
    by_word, tops = pages.tocsc(), top_columns(topic_words, statistics.COHERENCE_WORDS)
    return float(np.mean([statistics.coherence(by_word[:, top].toarray() > 0) for top in tops]))


def jaccard(topic_words: sparse.csr_array) -> float:
    return 1000 * statistics.mean_jaccard(top_columns(topic_words, statistics.JACCARD_WORDS))
