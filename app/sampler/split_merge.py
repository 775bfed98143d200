"""Split–merge moves, by one test: two topics stay apart if their log Bayes factor over one pays
the price of a topic. The moves are greedy, so the chain is not exact."""

import numpy as np
from scipy import sparse

from app.sampler.coherence import jumbles
from app.sampler.kernels.draws import new_streams
from app.sampler.kernels.split_merge import Pair, count_sides, log_bayes_factor, propose_split
from app.sampler.state import State
from app.sampler.sweeping import reassign

PRICE = 1.0  # nats, for each token of the smallest topic allowed
SINK_SHARE = 0.02  # of all tokens: a larger jumble stays, to take up ordinary prose
HOME_SHARE = 0.01  # of a topic's tokens, which a heading's words must make up to be at home there


def moves_are_due(state: State, iteration: int) -> bool:
    """Topics need some sweeps to take shape. Then they change much, and later little."""
    if state.settled or iteration > 25:
        return iteration % 10 == 5
    return iteration >= 10 and iteration % 5 == 0


def move_topics(state: State, random: np.random.Generator) -> None:
    n_k, n_wk, test = state.counts.n_k, state.word_topics(), _Test(state)
    movable = (n_k > 0) & ~np.isin(state.numbers, list(state.guidance.touched()))
    slight = n_k < test.least
    slight[n_k > 0] |= jumbles(n_wk.T.tocsr()[n_k > 0], state.corpus.presence)
    slight &= movable & (n_k < n_k.max()) & (n_k < max(SINK_SHARE * state.corpus.size, test.least))
    slots = np.flatnonzero(movable & ~slight)
    merges = _choose_merges(state, test, slots, n_wk)
    slots = np.setdiff1d(slots, merges).astype(int)
    scores = random.normal(size=len(state.counts.n_dk)).astype(np.float32)
    streams = new_streams(random, len(slots))
    leavers = state.corpus.pool.map(lambda i: test.split(slots[i], scores, streams[i]), len(slots))
    splits = {int(slot): part for slot, part in zip(slots, leavers, strict=True) if len(part)}
    if slight.any():
        state.topics[slight[state.topics]] = 0
        reassign(state, state.counts.n_dk, n_wk @ sparse.diags_array(1.0 * ~slight), random)
    if slight.any() or merges or splits:
        _apply(state, merges, splits)
    _rehouse(state)


class _Test:
    """Good until the state's assignments change."""

    def __init__(self, state: State) -> None:
        self._tokens = tokens = state.corpus.tokens
        self.least = state.corpus.settings.least_share * state.corpus.size
        order = np.argsort(state.topics.astype(np.min_scalar_type(state.width)), kind="stable")
        self._members, self._documents, self._words = (
            np.split(array, state.counts.n_k.cumsum()[:-1])
            for array in (order, tokens.documents[order], tokens.words[order])
        )

    def merge(self, first: int, second: int) -> float:
        """What the two gain by staying apart, less the price."""
        return log_bayes_factor(self._pair(first, second)) - PRICE * self.least

    def split(self, slot: int, scores: np.ndarray, stream: np.ndarray) -> np.ndarray:
        """The tokens that would be better off in a topic of their own; usually none."""
        tokens = self._members[slot]
        if len(tokens) <= 2 * self.least:
            return tokens[:0]
        pair = self._pair(slot, 0)
        propose_split(pair, scores.copy(), np.empty(len(pair.n_wk), np.float32), stream)
        side = pair.n_k.argmin()
        pays = pair.n_k[side] > self.least and log_bayes_factor(pair) > PRICE * self.least
        return tokens[pair.sides == side] if pays else tokens[:0]

    def _pair(self, first: int, second: int) -> Pair:
        words = np.concatenate([self._words[first], self._words[second]])
        pair = Pair(
            documents=np.concatenate([self._documents[first], self._documents[second]]),
            words=words,
            sides=np.zeros(len(words), np.uint8),
            n_dk=np.zeros((len(self._tokens.lengths), 2), np.int32),
            n_wk=np.zeros((len(self._tokens.frequencies), 2), np.int32),
            n_k=np.zeros(2, np.int32),
            priors=np.empty(3),
        )
        pair.sides[len(self._words[first]) :] = 1
        count_sides(pair)
        return pair


def _choose_merges(
    state: State, test: _Test, slots: np.ndarray, n_wk: sparse.csr_array
) -> list[list[int]]:
    """Each topic is tried with its nearest by words and by documents. The larger survives."""
    profiles = (n_wk, sparse.csr_array(state.counts.n_dk).sqrt()) if len(slots) > 1 else ()
    pairs = sorted({pair for profile in profiles for pair in _nearest(profile, slots)})
    gains = state.corpus.pool.map(lambda i: test.merge(*pairs[i]), len(pairs))
    merges, taken = [], set[int]()
    for gain, pair in sorted(zip(gains, pairs, strict=True)):
        if gain <= 0 and taken.isdisjoint(pair):
            taken.update(pair)
            merges.append(sorted(pair, key=lambda slot: -state.counts.n_k[slot]))
    return merges


def _nearest(profiles: sparse.csr_array, slots: np.ndarray) -> list[tuple[int, int]]:
    columns = profiles[:, slots].astype(np.float64)
    products = (columns.T @ columns).toarray()
    closeness = products / np.sqrt(products.diagonal())
    np.fill_diagonal(closeness, -1)
    nearest = zip(slots, slots[closeness.argmax(axis=1)], strict=True)
    return [(min(pair), max(pair)) for pair in nearest]


def _apply(state: State, merges: list[list[int]], splits: dict[int, np.ndarray]) -> None:
    into = np.arange(first := state.width, dtype=np.uint32)
    for surviving, absorbed in merges:
        into[absorbed] = surviving
        state.beta[surviving] += state.beta[absorbed]
    state.topics[:] = into[state.topics]
    state.widen(len(splits))
    for new, (old, tokens) in enumerate(splits.items(), first):
        state.topics[tokens] = new
        state.beta[new] = state.beta[old] * len(tokens) / state.counts.n_k[old]
        state.beta[old] -= state.beta[new]
    state.pack()
    state.register()


def _rehouse(state: State) -> None:
    """A heading lives where most of its words are, if they matter there, and otherwise nowhere."""
    tokens = (state.corpus.pairs.T @ state.word_topics()).tocoo()
    cells = np.flatnonzero(tokens.data >= HOME_SHARE * state.counts.n_k[tokens.col])
    cells = cells[np.lexsort((-tokens.data[cells], tokens.row[cells]))]
    labels, best = np.unique(tokens.row[cells], return_index=True)
    state.homes[:] = 0
    state.homes[labels] = tokens.col[cells[best]]
    state.confirm_homes()
