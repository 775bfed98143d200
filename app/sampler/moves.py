"""Moves that merge, split and dissolve whole topics. They are greedy, so the chain is not exact."""

import numpy as np
from scipy import sparse

from app.sampler.couples import Judge
from app.sampler.dealing import deal_tokens
from app.sampler.kernels.draws import new_streams
from app.sampler.state import State
from app.sampler.vagueness import grade_topics

HOME_SHARE = 0.01  # of a topic's tokens, which a heading's words must make up to be at home there
OWN_SHARE = 0.03  # likewise, for the topic to be the heading's own
LENIENCE = 3  # a heading's own topic may be so many times smaller than another
SINK_SHARE = 0.02  # of all tokens: a larger jumble stays, to take up ordinary prose


def moves_are_due(state: State, iteration: int) -> bool:
    """Topics need some sweeps to take shape. Then they change much, and later little."""
    if state.settled or iteration > 45:
        return iteration % 20 == 5
    return iteration >= 15 and iteration % 5 == 0


def move_topics(state: State, random: np.random.Generator) -> None:
    n_k = state.counts.n_k
    movable = (n_k > 0) & ~np.isin(state.numbers, list(state.guidance.touched()))
    if movable.any():
        _move(state, movable, random)
    _rehouse(state)


def _move(state: State, movable: np.ndarray, random: np.random.Generator) -> None:
    corpus, n_k, n_wk = state.corpus, state.counts.n_k, state.word_topics()
    vague, jumbled = grades = np.zeros((2, state.width), np.bool_)
    grades[:, n_k > 0] = grade_topics(n_wk.T.tocsr()[n_k > 0], corpus.presence)
    own = _owned(state, n_wk)
    least = corpus.settings.least_share * corpus.size / np.where(own & ~vague, LENIENCE, 1)
    judge = Judge(state, vague, least)
    slight = (n_k < least) | (jumbled & ~own & (n_k < SINK_SHARE * corpus.size))
    slight &= movable & (n_k < n_k.max())
    slots = np.flatnonzero(movable & ~slight)
    merges = _choose_merges(state, judge, slots, n_wk)
    splits = _choose_splits(state, judge, np.setdiff1d(slots, merges).astype(int), random)
    if slight.any():
        state.topics[slight[state.topics]] = 0
        deal_tokens(state, state.counts.n_dk, n_wk @ sparse.diags_array(1.0 * ~slight), random)
    if slight.any() or merges or splits:
        _merge(state, merges)
        _split(state, splits)
        state.pack()
        state.register()


def _owned(state: State, n_wk: sparse.csr_array) -> np.ndarray:
    """The slots that have most of some heading's words, and are markedly made of them."""
    tokens = (state.corpus.pairs.T @ n_wk).toarray()
    most = 2 * tokens > tokens.sum(axis=1, keepdims=True)
    return (most & (tokens > OWN_SHARE * state.counts.n_k)).any(axis=0)


def _choose_merges(
    state: State, judge: Judge, slots: np.ndarray, n_wk: sparse.csr_array
) -> list[list[int]]:
    """Each topic is tried with its nearest by words and by documents, and a vague one with the
    nearest vague one. The larger of two survives."""
    by_documents = sparse.csr_array(state.counts.n_dk).sqrt()
    tried = [(n_wk, slots), (by_documents, slots), (by_documents, slots[judge.vague[slots]])]
    pairs = sorted({pair for profiles, among in tried for pair in _nearest(profiles, among)})
    verdicts = state.corpus.crew.map(lambda i: judge.pair(*pairs[i]), len(pairs))
    merges, taken = [], set[int]()
    for verdict, pair in sorted(zip(verdicts, pairs, strict=True)):
        if not verdict.better_apart and taken.isdisjoint(pair):
            taken.update(pair)
            merges.append(sorted(pair, key=lambda slot: -state.counts.n_k[slot]))
    return merges


def _nearest(profiles: sparse.csr_array, slots: np.ndarray) -> list[tuple[int, int]]:
    if len(slots) < 2:
        return []
    columns = profiles[:, slots].astype(np.float64)
    products = (columns.T @ columns).toarray()
    closeness = products / np.sqrt(products.diagonal())
    np.fill_diagonal(closeness, -1)
    return [
        (min(pair), max(pair)) for pair in zip(slots, slots[closeness.argmax(axis=1)], strict=True)
    ]


def _choose_splits(
    state: State, judge: Judge, slots: np.ndarray, random: np.random.Generator
) -> dict[int, np.ndarray]:
    """The tokens that are to leave each slot."""
    scores, streams = random.normal(size=len(state.counts.n_dk)), new_streams(random, len(slots))
    parts = state.corpus.crew.map(lambda i: judge.split(slots[i], scores, streams[i]), len(slots))
    return {slot: tokens for slot, tokens in zip(slots, parts, strict=True) if len(tokens)}


def _merge(state: State, merges: list[list[int]]) -> None:
    into = np.arange(state.width, dtype=np.uint32)
    for surviving, absorbed in merges:
        into[absorbed] = surviving
        state.beta[surviving] += state.beta[absorbed]
    state.topics[:] = into[state.topics]


def _split(state: State, splits: dict[int, np.ndarray]) -> None:
    first = state.width
    state.widen(len(splits))
    for new, (old, tokens) in enumerate(splits.items(), first):
        state.topics[tokens] = new
        state.beta[new] = state.beta[old] * len(tokens) / state.counts.n_k[old]
        state.beta[old] -= state.beta[new]


def _rehouse(state: State) -> None:
    """A heading lives where most of its words are, if they matter there, and otherwise nowhere."""
    tokens = (state.corpus.pairs.T @ state.word_topics()).toarray()
    tokens[tokens < HOME_SHARE * state.counts.n_k] = 0
    state.homes[:] = tokens.argmax(axis=1)
    state.confirm_homes()
