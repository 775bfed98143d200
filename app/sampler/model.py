"""What a chain has learnt, in a form that needs no compiled code to read."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from app.errors import InputError
from app.sampler.guidance import Guidance
from app.sampler.inputs import checked_counts

FORMAT = 1
EM_ROUNDS = 40
_MATRICES = ("topic_words", "document_topics", "label_topics", "pulled")
_VECTORS = ("numbers", "beta", "homes", "kept")
_SCALARS = ("alpha", "gamma", "eta", "next_number")


class Trace(NamedTuple):
    """One value for each finished iteration."""

    log_likelihood: np.ndarray  # log p(words, topics | α, β), a token
    topics: np.ndarray
    alpha: np.ndarray
    gamma: np.ndarray

    @classmethod
    def from_rows(cls, rows: np.ndarray | list) -> "Trace":
        log_likelihood, topics, alpha, gamma = np.array(rows, np.float64).reshape(-1, 4).T
        return cls(log_likelihood, topics.astype(np.int64), alpha, gamma)


@dataclass(frozen=True, eq=False)
class Model:
    """Every axis of topics is in the order of `numbers`, which ascend."""

    numbers: np.ndarray  # public topic numbers, from 1
    topic_words: sparse.csr_array  # tokens, topics × words
    document_topics: sparse.csr_array  # tokens, documents × topics
    label_topics: sparse.csr_array  # tokens, labels × topics; the rest of a topic is "none"
    pulled: sparse.csr_array  # imagined tokens of the words pulled in, topics × words
    homes: np.ndarray  # each label's home topic by public number, or 0
    beta: np.ndarray  # what is missing from 1 belongs to topics not yet seen
    kept: np.ndarray  # the share of each word's tokens that was sampled; see `thinning`
    alpha: float
    gamma: float
    eta: float
    next_number: int
    trace: Trace
    guidance: Guidance

    def __post_init__(self) -> None:
        for name in _VECTORS:
            getattr(self, name).flags.writeable = False

    @cached_property
    def sizes(self) -> np.ndarray:
        """Tokens in each topic."""
        return self.topic_words.sum(axis=1)

    @cached_property
    def word_weights(self) -> sparse.csr_array:
        """Real and imagined tokens, topics × words. Rank a topic's words by these."""
        return self.topic_words + self.pulled

    def word_probabilities(self) -> np.ndarray:
        """φ over the whole text, with any thinning undone. Dense, topics × words."""
        weights = self.word_weights.toarray() / self.kept + self.eta
        return weights / weights.sum(axis=1, keepdims=True)

    def document_shares(self) -> np.ndarray:
        """Each topic's share of each training document's tokens, dense, documents × topics."""
        tokens = self.document_topics.toarray()
        return tokens / np.maximum(tokens.sum(axis=1, keepdims=True), 1)

    def infer(self, counts: sparse.sparray) -> np.ndarray:
        """Topic shares of new documents × words. A document with no words gets zeros."""
        counts = checked_counts(counts, words=self.topic_words.shape[1])
        counts = counts @ sparse.diags_array(self.kept)
        return infer_shares(counts, self.word_weights, self.eta, self.alpha * self.beta)

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays = {name: np.asarray(getattr(self, name)) for name in (*_VECTORS, *_SCALARS)}
        for name in _MATRICES:
            for part in ("data", "indices", "indptr", "shape"):
                arrays[f"{name}_{part}"] = np.asarray(getattr(getattr(self, name), part))
        arrays |= {"model_format": np.array(FORMAT), "trace": np.column_stack(self.trace)}
        return arrays | self.guidance.to_arrays()

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Model":
        if "model_format" not in arrays or arrays["model_format"] != FORMAT:
            raise InputError("These arrays are not a model that this version can read.")
        fields = {name: arrays[name].item() for name in _SCALARS}
        fields |= {name: np.array(arrays[name]) for name in _VECTORS}
        fields |= {name: _matrix(arrays, name) for name in _MATRICES}
        trace = Trace.from_rows(arrays["trace"])
        return cls(**fields, trace=trace, guidance=Guidance.from_arrays(arrays))


def _matrix(arrays: Mapping[str, np.ndarray], name: str) -> sparse.csr_array:
    parts = tuple(arrays[f"{name}_{part}"] for part in ("data", "indices", "indptr"))
    return sparse.csr_array(parts, shape=tuple(arrays[f"{name}_shape"]))


def infer_shares(
    counts: sparse.csr_array, word_weights: sparse.csr_array, eta: float, prior: np.ndarray
) -> np.ndarray:
    """Each topic's expected share of each document's tokens. `prior` is α·β."""
    by_word = word_weights.T.tocsr().astype(np.float64)
    totals = word_weights.sum(axis=1) + eta * word_weights.shape[1]
    shares = np.zeros((counts.shape[0], len(prior)))
    for document in np.flatnonzero(np.diff(counts.indptr)):
        cells = slice(*counts.indptr[document : document + 2])
        n_wk = by_word[counts.indices[cells]]
        shares[document] = _fit(counts.data[cells], n_wk, eta, totals, prior)
    return shares


def _fit(
    counts: np.ndarray, n_wk: sparse.csr_array, eta: float, totals: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """φ = (n_wk + η) / totals is never formed, because n_wk is mostly zeros."""
    tokens, n_kw = np.full(len(prior), counts.sum() / len(prior)), n_wk.T
    for _ in range(EM_ROUNDS):
        weights = (tokens + prior) / totals
        ratios = counts / (n_wk @ weights + eta * weights.sum())
        tokens = weights * (n_kw @ ratios + eta * ratios.sum())
    return tokens / tokens.sum()
