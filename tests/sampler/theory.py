"""The HDP as its definition has it, sharing no code with the sampler."""

from collections import Counter
from functools import cache
from itertools import product
from math import factorial, prod
from typing import NamedTuple

import numpy as np
from scipy import stats
from scipy.special import poch


def partitions(size):
    """Every grouping of so many tokens, with topics numbered in order of first use."""
    found = [()]
    for _ in range(size):
        found = [(*each, k) for each in found for k in range(len(set(each)) + 1)]
    return found


def grouping(topics):
    numbers = {}
    return tuple(numbers.setdefault(k, len(numbers)) for k in topics)


@cache
def seatings(customers, tables):
    """Unsigned Stirling numbers of the first kind."""
    if not (customers and tables):
        return int(customers == tables)
    return seatings(customers - 1, tables - 1) + (customers - 1) * seatings(customers - 1, tables)


@cache
def _integrated(tables, restaurants, shape, rate):
    """The mean of c^tables / Π c·(c + 1)…(c + n − 1) under the prior of a concentration c."""
    c = np.linspace(1e-6, 60, 60_000)
    weights = stats.gamma.pdf(c, shape, scale=1 / rate)
    return np.average(c**tables / prod(poch(c, n) for n in restaurants), weights=weights)


def posterior(documents, words, vocabulary, settings):
    """p(grouping | words), with the tables summed out and φ, β, α and γ integrated out."""
    lengths, eta, chances = tuple(Counter(documents).values()), settings.eta, {}
    for topics in partitions(len(words)):
        n_dk, n_k, prior = Counter(zip(documents, topics, strict=True)), Counter(topics), 0
        for m_dk in product(*(range(1, n + 1) for n in n_dk.values())):
            m_k = np.bincount([k for _, k in n_dk], m_dk).astype(int)
            prior += (
                prod(map(seatings, n_dk.values(), m_dk))
                * prod(factorial(m - 1) for m in m_k)
                * _integrated(sum(m_dk), lengths, settings.alpha_shape, settings.alpha_rate)
                * _integrated(len(n_k), (sum(m_dk),), settings.gamma_shape, settings.gamma_rate)
            )
        likelihood = prod(poch(eta, n) for n in Counter(zip(words, topics, strict=True)).values())
        chances[topics] = prior * likelihood / prod(poch(vocabulary * eta, n) for n in n_k.values())
    return {topics: chance / sum(chances.values()) for topics, chance in chances.items()}


class Draw(NamedTuple):
    topics: np.ndarray  # from 1, document by document
    tables: int
    beta: np.ndarray
    alpha: float
    gamma: float


def draw_from_prior(lengths, settings, random):
    """The Chinese restaurant franchise."""
    alpha = random.gamma(settings.alpha_shape) / settings.alpha_rate
    gamma = random.gamma(settings.gamma_shape) / settings.gamma_rate
    topics, dishes = [], []

    def follow(earlier, concentration):
        """What a random earlier customer chose, or None for something new."""
        place = int(random.random() * (len(earlier) + concentration))
        return earlier[place] if place < len(earlier) else None

    for length in lengths:
        document = []
        for _ in range(length):
            if (topic := follow(document, alpha)) is None:
                topic = follow(dishes, gamma) or max(dishes, default=0) + 1
                dishes.append(topic)
            document.append(topic)
        topics += document
    beta = random.dirichlet([*np.bincount(dishes)[1:], gamma])[:-1]
    return Draw(np.array(topics), len(dishes), beta, alpha, gamma)


def draw_words(topics, vocabulary, eta, random):
    phi = random.dirichlet(np.full(vocabulary, eta), topics.max() + 1)
    return (phi.cumsum(axis=1)[topics, :-1] < random.random((len(topics), 1))).sum(axis=1)
