"""The Markov chain, as callers see it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Self

import numpy as np
from scipy import sparse

from app.errors import InputError
from app.sampler import checkpoints
from app.sampler.corpus import Corpus, tally
from app.sampler.guidance import Guidance, Renumbering
from app.sampler.hyperparameters import resample
from app.sampler.initialisation import start
from app.sampler.model import Model, Trace
from app.sampler.settings import MOST_UNTIL_SETTLED, PRESETS, Settings
from app.sampler.split_merge import move_topics, moves_are_due
from app.sampler.state import State
from app.sampler.sweeping import sweep_tokens
from app.sampler.updating import carry_on

WINDOW = 10  # iterations
SETTLED_FIT = 0.05  # nats a token
SETTLED_TOPICS = 0.05  # of their number


class Chain:
    """`counts` is documents × words. `pairs` is words × labels, and each row sums to at most 1.

    The result depends on these and the settings alone, not on the number of threads.
    """

    def __init__(
        self,
        counts: sparse.sparray,
        pairs: sparse.sparray | None,
        settings: Settings,
        threads: int | None = None,
    ) -> None:
        self._state = start(Corpus(counts, pairs, settings, threads), _random(settings, 0))
        self._rows: list[tuple[float, int, float, float]] = []

    @classmethod
    def restore(
        cls,
        counts: sparse.sparray,
        pairs: sparse.sparray | None,
        settings: Settings,
        checkpoint: Mapping[str, np.ndarray],
        threads: int | None = None,
    ) -> Self:
        """The chain that made this checkpoint, given what it was made from."""
        state = checkpoints.load(Corpus(counts, pairs, settings, threads), checkpoint)
        return cls._from(state, checkpoint["trace"].tolist())

    @classmethod
    def update(
        cls,
        counts: sparse.sparray,
        pairs: sparse.sparray | None,
        settings: Settings,
        earlier: Model,
        guidance: Guidance | None = None,
        renumbering: Renumbering | None = None,
        threads: int | None = None,
        *,
        inherit: bool = True,
    ) -> Self:
        """A new chain that starts from an earlier model's topics, and keeps their numbers.

        The earlier model's guidance still holds, unless `inherit` is false.
        """
        corpus = Corpus(counts, pairs, settings, threads)
        earlier = earlier if inherit else replace(earlier, guidance=Guidance())
        edits = guidance or Guidance(), renumbering or Renumbering()
        return cls._from(carry_on(corpus, earlier, *edits, _random(settings, 0)), [])

    @classmethod
    def _from(cls, state: State, rows: list) -> Self:
        chain = cls.__new__(cls)
        chain._state, chain._rows = state, rows
        return chain

    @property
    def settings(self) -> Settings:
        return self._state.corpus.settings

    @property
    def iteration(self) -> int:
        """How many sweeps are done."""
        return len(self._rows)

    @property
    def trace(self) -> Trace:
        return Trace.from_rows(self._rows)

    @property
    def has_settled(self) -> bool:
        """Whether ten iterations, with their moves, have hardly changed the fit or the number of
        topics. It says so only while a last sweep would come before the next moves."""
        if self.iteration < 2 * WINDOW or self.iteration % 5 != 3:
            return False
        (fit, topics, *_), (now_fit, now_topics, *_) = self._rows[-1 - WINDOW], self._rows[-1]
        return abs(now_fit - fit) < SETTLED_FIT and abs(now_topics / topics - 1) < SETTLED_TOPICS

    def sweep(self, last: bool = False) -> None:
        """One iteration. The last of a run is ordinary, so that it forces no token anywhere."""
        state, iteration = self._state, self.iteration + 1
        random = _random(self.settings, iteration)
        if self.settings.moves and moves_are_due(state, iteration):
            move_topics(state, random)
        supervised = self.settings.supervises(iteration) and not last
        sweep_tokens(state, random, supervised=supervised and state.corpus.usable.any())
        log_likelihood = resample(state, random) / state.corpus.size
        topics = int(np.count_nonzero(state.numbers))
        self._rows.append((log_likelihood, topics, state.alpha, state.gamma))

    def checkpoint(self) -> dict[str, np.ndarray]:
        return checkpoints.save(self._state) | {"trace": np.column_stack(self.trace)}

    def model(self) -> Model:
        state = self._state
        slots = np.argsort(state.numbers)[np.count_nonzero(state.numbers == 0) :]
        numbers, topic_words = state.numbers[slots], state.word_topics().T.tocsr()[slots]
        words, topics, sizes = state.pulls[np.isin(state.pulls[:, 1], numbers)].T
        pulled = (sizes, (np.searchsorted(numbers, topics), words))
        labelled, shape = np.flatnonzero(state.labels), (len(state.homes), state.width)
        label_topics = tally(state.labels[labelled] - 1, state.topics[labelled], shape)
        return Model(
            numbers=numbers,
            topic_words=topic_words,
            document_topics=sparse.csr_array(state.counts.n_dk[:, slots]),
            label_topics=label_topics[:, slots],
            pulled=sparse.csr_array(pulled, shape=topic_words.shape),
            homes=state.numbers[state.homes],
            beta=state.beta[slots],
            kept=state.corpus.kept.copy(),
            alpha=state.alpha,
            gamma=state.gamma,
            eta=self.settings.eta,
            next_number=state.next_number,
            trace=self.trace,
            guidance=state.guidance,
        )


def train(
    counts: sparse.sparray,
    pairs: sparse.sparray | None = None,
    settings: Settings = PRESETS["recommended"],
    iterations: int | None = 200,
    threads: int | None = None,
) -> Model:
    """With `iterations` of None, it stops when the topics have settled."""
    if iterations is not None and iterations < 1:
        raise InputError("iterations must be 1 or more.", field="iterations")
    chain, last = Chain(counts, pairs, settings, threads), False
    while not last:
        last = chain.iteration + 1 == (iterations or MOST_UNTIL_SETTLED)
        last |= iterations is None and chain.has_settled
        chain.sweep(last)
    return chain.model()


def _random(settings: Settings, iteration: int) -> np.random.Generator:
    """Each iteration has a generator of its own, so a checkpoint need not hold one."""
    return np.random.default_rng([settings.seed, iteration])
