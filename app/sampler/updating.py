"""A state that carries on from an earlier model, over today's text and with a librarian's edits.

Each token draws its topic from the earlier model's θ and φ. That needs no record of the earlier
tokens, so it serves alike for documents that are unchanged, changed and new.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse

from app.errors import InputError
from app.sampler.corpus import Corpus
from app.sampler.guidance import Guidance, Pairs, Renumbering
from app.sampler.hyperparameters import resample
from app.sampler.initialisation import first_labels
from app.sampler.model import Model
from app.sampler.state import ROOM, State
from app.sampler.sweeping import reassign

PULLED_RANK = 8  # a pulled word is given as many imagined tokens as the word at this rank has


def carry_on(
    corpus: Corpus,
    earlier: Model,
    guidance: Guidance,
    renumbering: Renumbering,
    random: np.random.Generator,
) -> State:
    tokens = corpus.tokens
    words = _carrier(renumbering.words, len(tokens.frequencies), earlier.topic_words.shape[1])
    documents = _carrier(
        renumbering.documents, len(tokens.lengths), earlier.document_topics.shape[0]
    )
    labels = _carrier(renumbering.labels, len(corpus.usable), len(earlier.homes))
    guidance = _settled(_renumbered(earlier.guidance, words, labels).then(guidance), corpus)
    numbers, merging = _merging(earlier.numbers, guidance)
    slot_of = dict(zip(earlier.numbers.tolist(), merging.indices.tolist(), strict=True))
    homes = labels @ np.array([slot_of.get(home, 0) for home in earlier.homes.tolist()], np.int64)
    n_wk, beta = words @ earlier.topic_words.T @ merging, earlier.beta @ merging
    state = State(
        corpus,
        topics=np.zeros(corpus.size, np.uint32),
        labels=first_labels(corpus, random),
        homes=homes,
        numbers=numbers,
        beta=beta,
        next_number=earlier.next_number,
        alpha=earlier.alpha,
        gamma=earlier.gamma,
        settled=True,
        guidance=guidance,
    )
    state.pulls = _pulls(state, n_wk)
    _house_labels(state, new=np.diff(labels.indptr) == 0)
    state.widen(ROOM)
    n_dk = documents @ earlier.document_topics @ merging
    for counts in (n_dk, n_wk):
        counts.resize(counts.shape[0], state.width)
    reassign(state, n_dk.toarray(), n_wk, random)
    state.recount()
    state.register()
    resample(state, random)
    return state


def _carrier(earlier_index: np.ndarray | None, now: int, before: int) -> sparse.csr_array:
    """now × before, with a 1 wherever the two are the same thing."""
    if earlier_index is None:
        return sparse.eye_array(now, before, dtype=np.int32, format="csr")
    earlier_index = np.asarray(earlier_index, np.int64)
    if earlier_index.shape != (now,) or ((earlier_index < -1) | (earlier_index >= before)).any():
        message = f"A renumbering needs {now:,} indices from -1 to {before - 1:,}."
        raise InputError(message, field="renumbering")
    kept = np.flatnonzero(earlier_index >= 0)
    ones = np.ones(len(kept), np.int32)
    return sparse.csr_array((ones, (kept, earlier_index[kept])), shape=(now, before))


def _renumbered(guidance: Guidance, words: sparse.csr_array, labels: sparse.csr_array) -> Guidance:
    def carried(edits: Pairs, carrier: sparse.csr_array) -> Pairs:
        today, before = carrier.nonzero()
        index = dict(zip(before.tolist(), today.tolist(), strict=True))
        return tuple((index[item], topic) for item, topic in edits if item in index)

    return replace(
        guidance,
        keep_out=carried(guidance.keep_out, words),
        pull_in=carried(guidance.pull_in, words),
        homes=carried(guidance.homes, labels),
    )


def _settled(guidance: Guidance, corpus: Corpus) -> Guidance:
    """Edits to a topic that is merged away pass to its survivor."""

    def passed_on(edits: Pairs, size: int) -> Pairs:
        if any(not 0 <= item < size for item, _ in edits):
            raise InputError("An edit names a word or heading that is not there.", field="guidance")
        return tuple((item, guidance.survivor(topic)) for item, topic in edits)

    words, labels = corpus.pairs.shape
    settled = replace(
        guidance,
        keep_out=passed_on(guidance.keep_out, words),
        pull_in=passed_on(guidance.pull_in, words),
        homes=passed_on(guidance.homes, labels),
    )
    return Guidance().then(settled)


def _merging(earlier: np.ndarray, guidance: Guidance) -> tuple[np.ndarray, sparse.csr_array]:
    """Today's numbers by slot, and the matrix that takes each earlier topic to its slot."""
    living = set(earlier.tolist())
    into = [guidance.survivor(n) if guidance.survivor(n) in living else n for n in earlier.tolist()]
    numbers, slots = np.unique([0, *into], return_inverse=True)
    return numbers, _carrier(slots[1:], len(earlier), len(numbers))


def _pulls(state: State, n_wk: sparse.csr_array) -> np.ndarray:
    slots, by_topic = state.slots(), n_wk.T.tocsr()
    pulls = [
        (w, topic, np.sort(by_topic[[slots[topic]]].data)[-PULLED_RANK:][:1].sum() + 1)
        for w, topic in state.guidance.pull_in
        if topic in slots
    ]
    return np.array(pulls, np.int64).reshape(-1, 3)


def _house_labels(state: State, new: np.ndarray) -> None:
    """A new heading that was given no home gets one, and the tokens that drew it start there."""
    state.confirm_homes()
    new = state.corpus.housed(new & (state.homes == 0))
    if state.corpus.settings.initial and new.any():
        state.homes[new] = state.width + np.arange(new.sum())
        state.widen(new.sum())
        state.topics[:] = np.append(0, state.homes * new).astype(np.uint32)[state.labels]
