"""A fresh chain's first state."""

import numpy as np
from scipy import sparse

from app.sampler.corpus import Corpus, tally
from app.sampler.hyperparameters import resample
from app.sampler.kernels.draws import Choices
from app.sampler.state import ROOM, State

TOPICS_WITHOUT_HEADINGS = 50
FIRST_DRAWS = 10


def start(corpus: Corpus, random: np.random.Generator) -> State:
    settings, housed = corpus.settings, corpus.housed(corpus.usable)
    usable = int(housed.sum())
    count = settings.start_topics or _topics_for(corpus, usable)
    homes = np.zeros(len(corpus.usable), np.int64)
    if usable and (settings.initial or (settings.supervision and settings.sup_lag)):
        homes[housed] = np.arange(1, usable + 1)
        count = max(count, usable)
    labels = first_labels(corpus, random)
    if labels.any():
        topics = np.append(0, homes).astype(np.uint32)[labels]
        topics = _follow_labels(corpus, topics, usable, count, random)
    else:
        topics = random.integers(1, count + 1, corpus.size, np.uint32)
    count = max(count, int(topics.max()))
    numbers = np.arange(count + 1)
    state = State(corpus, topics, labels, homes, numbers, (numbers > 0) / (count + 1), count + 1)
    state.widen(ROOM)
    state.recount()
    state.register()
    for _ in range(FIRST_DRAWS):
        resample(state, random)
    return state


def _topics_for(corpus: Corpus, headings: int) -> int:
    if corpus.settings.moves:  # room for what no heading names; the moves remove any excess
        return headings + int(np.clip(corpus.size**0.5 / 16, 2, 100))
    return headings or TOPICS_WITHOUT_HEADINGS


def first_labels(corpus: Corpus, random: np.random.Generator) -> np.ndarray:
    """With chance `initial`, each token draws from ψ."""
    return corpus.choose(
        Choices.of(corpus.pairs * corpus.settings.initial), corpus.tokens.words, random
    )


def _follow_labels(
    corpus: Corpus, topics: np.ndarray, homes: int, count: int, random: np.random.Generator
) -> np.ndarray:
    """The tokens in slot 0 join a labelled token of their document, or an unlabelled topic.

    The unlabelled topics are those asked for beyond the home topics, and take their share.
    """
    documents, placed = corpus.tokens.documents, np.flatnonzero(topics)
    labelled = tally(documents[placed], topics[placed] - 1, (len(corpus.tokens.lengths), homes))
    # A rare heading says more about a document than a common one, as far as specificity counts.
    pull = labelled * (labelled.sum(axis=0) + 1.0) ** (-0.75 * corpus.settings.specificity)
    shares = sparse.csr_array(
        sparse.diags_array(homes / count / np.maximum(pull.sum(axis=1), 1e-30)) @ pull
    )
    topics = np.where(topics, topics, corpus.choose(Choices.of(shares), documents, random))
    left = topics == 0
    topics[left] = random.integers(homes + 1, max(count, homes + 1) + 1, left.sum(), np.uint32)
    return topics
