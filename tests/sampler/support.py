"""Small corpora, and chains that are put in a given state."""

import numpy as np
from scipy import sparse

from app.sampler.corpus import Corpus
from app.sampler.state import ROOM, State

THEMES, THEME_WORDS = 4, 10


def themed(documents=40, length=60, seed=0):
    """Counts in which document d is mostly about theme d % 4, and each theme has ten words."""
    random = np.random.default_rng(seed)
    shares = np.eye(THEMES)[np.arange(documents) % THEMES] * 0.7
    shares += 0.3 * random.dirichlet(np.full(THEMES, 0.2), documents)
    return sparse.csr_array(
        random.multinomial(length, np.repeat(shares, THEME_WORDS, axis=1) / THEME_WORDS)
    )


def theme_pairs():
    """Label l has the first word of theme l."""
    return sparse.csr_array(np.eye(THEMES * THEME_WORDS)[:, ::THEME_WORDS])


def state_of(documents, words, topics, vocabulary, settings, **fields):
    """A state with these tokens. Topics count from 1, and `beta` has one value for each."""
    cells = np.ones(len(words)), (documents, words)
    counts = sparse.csr_array(cells, shape=(max(documents) + 1, vocabulary))
    corpus = Corpus(counts, None, settings, 1)
    state = State(
        corpus,
        topics=np.array(topics, np.uint32)[np.lexsort((documents, words))],
        labels=np.zeros(len(words), np.uint32),
        homes=np.zeros(0, np.int64),
        numbers=np.arange(max(topics) + 1),
        beta=np.append(0, fields.pop("beta")),
        next_number=max(topics) + 1,
        **fields,
    )
    state.widen(ROOM)
    state.recount()
    return state


def same_arrays(first, second):
    return first.keys() == second.keys() and all(
        np.array_equal(first[name], second[name]) for name in first
    )
