"""A corpus made from known topics, and how many of them a model finds."""

import numpy as np
from scipy import sparse


def plant(seed, topics=20, documents=200, length=2_000, words=2_000):
    """The counts, and the topics that made them."""
    random = np.random.default_rng(seed)
    phi = random.dirichlet(np.full(words, 0.02), topics)
    theta = random.dirichlet(np.full(topics, 0.15), documents)
    return sparse.csr_array(random.multinomial(length, theta @ phi)), phi


def recovered(model, phi):
    """How many planted topics have a topic of the model at a cosine of 0.9 or more."""
    found = model.word_probabilities()
    cosines = phi @ found.T / np.outer(*(np.linalg.norm(rows, axis=1) for rows in (phi, found)))
    return int((cosines.max(axis=1) >= 0.9).sum())


def sizeable(model):
    """How many topics hold over 0.5% of the tokens."""
    return int((model.sizes > 0.005 * model.sizes.sum()).sum())
