"""What two topics are worth over one: the measure by which topics are merged and split."""

from typing import NamedTuple

import numpy as np

from app.sampler.kernels.pairing import Couple, add_scores, count_sides, gain_apart, sweep_sides
from app.sampler.state import State

CONTRAST_ROUNDS = 6
SPLIT_SWEEPS = 3
WORTH = 2.0  # nats that a topic must gain for each token of the least topic allowed
WORD_COST = 0.5  # nats a word: each word's side was fitted to these same tokens, which flatters
FLUKE, FLUKE_A_TOKEN = 15.0, 0.1  # nats that one topic cut in two can gain by chance
VAGUE_MARGIN = 0.5  # further nats a token that the smaller of two vague topics must gain
VAGUE_SHARE = 0.15  # of all tokens: the most that vague topics are pooled into one
TWIN_COSINE = 0.6
TWIN_GAIN = 0.3  # nats a token, above which two topics only look alike through a common word


class Verdict(NamedTuple):
    gain: float  # in nats
    better_apart: bool


class Judge:
    """Good until the state's assignments change."""

    def __init__(self, state: State, vague: np.ndarray, least_tokens: np.ndarray) -> None:
        self.vague, self._least_tokens = vague, least_tokens  # by slot
        self._tokens, self._eta = state.corpus.tokens, float(state.corpus.settings.eta)
        order = np.argsort(state.topics.astype(np.min_scalar_type(state.width)), kind="stable")
        self._members = np.split(order, state.counts.n_k.cumsum()[:-1])

    def pair(self, first: int, second: int) -> Verdict:
        couple = self._couple(np.concatenate([self._members[first], self._members[second]]))
        couple.sides[len(self._members[first]) :] = 1
        least = self._least_tokens[min(first, second, key=lambda slot: len(self._members[slot]))]
        vague = self.vague[first] and self.vague[second]
        return self._verdict(couple, count_sides(couple), least, vague, TWIN_COSINE)

    def split(self, slot: int, document_scores: np.ndarray, stream: np.ndarray) -> np.ndarray:
        """The tokens that would be better off in a topic of their own; usually none."""
        tokens, least = self._members[slot], self._least_tokens.max()
        if len(tokens) * np.log(2) < 2 * WORTH * least:
            return tokens[:0]
        couple = self._couple(tokens)
        couple.sides[:] = _main_contrast(couple, document_scores)
        second = count_sides(couple)
        for _ in range(SPLIT_SWEEPS):
            second = sweep_sides(couple, second, stream)
        lesser = tokens[couple.sides == (2 * second < len(tokens))]
        # A stricter cosine than for merging, so that a pair does not go back and forth.
        verdict = self._verdict(couple, second, least, self.vague[slot], TWIN_COSINE - 0.15)
        return lesser if verdict.better_apart and len(lesser) > least else tokens[:0]

    def _couple(self, tokens: np.ndarray) -> Couple:
        return Couple(
            documents=self._tokens.documents[tokens],
            words=self._tokens.words[tokens],
            sides=np.zeros(len(tokens), np.uint8),
            n_dk=np.zeros((len(self._tokens.lengths), 2), np.int32),
            n_wk=np.zeros((len(self._tokens.frequencies), 2), np.int32),
            eta=self._eta,
        )

    def _verdict(
        self, couple: Couple, second: int, least: float, vague: bool, twin_cosine: float
    ) -> Verdict:
        a, b = couple.n_wk.T.astype(np.float64, order="C")
        gain = gain_apart(couple, second) - WORD_COST * np.count_nonzero(a + b > 0)
        cosine = (a * b).sum() / max(np.sqrt((a * a).sum() * (b * b).sum()), 1)
        twins = cosine > twin_cosine and gain < TWIN_GAIN * len(couple.sides)
        smaller = min(a.sum(), b.sum())
        needed = max(WORTH * least, FLUKE + FLUKE_A_TOKEN * smaller)
        if vague and len(couple.sides) < VAGUE_SHARE * len(self._tokens.words):
            needed += VAGUE_MARGIN * smaller
        return Verdict(gain, gain > needed and not twins)


def _main_contrast(couple: Couple, document_scores: np.ndarray) -> np.ndarray:
    """Sides by the first axis of a correspondence analysis, which Gibbs sampling is slow to find.

    Words take the mean score of their documents, and documents that of their words, in turn.
    """
    documents, words = couple.documents, couple.words
    lengths = np.bincount(documents, minlength=len(couple.n_dk))
    frequencies = np.bincount(words, minlength=len(couple.n_wk))
    for _ in range(CONTRAST_ROUNDS):
        word_scores = _mean_scores(words, frequencies, documents, document_scores)
        document_scores = _mean_scores(documents, lengths, words, word_scores)
    return word_scores[words] + document_scores[documents] > 0


def _mean_scores(
    into: np.ndarray, sizes: np.ndarray, out_of: np.ndarray, scores: np.ndarray
) -> np.ndarray:
    sums = np.zeros(len(sizes))
    add_scores(into, sums, out_of, scores)
    # Shrinking the means of rare items keeps the axis from settling on a handful of them.
    means = (sums - sizes * (sums.sum() / len(into))) / (
        sizes + len(into) / np.count_nonzero(sizes)
    )
    return means / max(np.sqrt((sizes * means**2).sum()), 1e-30)
