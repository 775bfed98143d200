"""What the decisions on other sites say: how much a heading is used, and on sites like this one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from app.suggest.background import Background, passage_words
from app.suggest.comparison import Features
from app.suggest.documents import Document
from app.suggest.terms import FUNCTION_WORD_BINS
from app.vectors import largest, unit

NEIGHBOURS = 64
RIDGE = 0.4
WORD_BINS, TITLE_BINS = 1_024, 256
LEARNT = ("unused", "use", "rate of use", "kernel ridge", "kernel ridge by words", "nearest site")

_WORDS = slice(-WORD_BINS - TITLE_BINS - FUNCTION_WORD_BINS, -TITLE_BINS - FUNCTION_WORD_BINS)


@dataclass(frozen=True, eq=False)
class Feedback:
    """What librarians have decided: by site, the ids of headings."""

    accepted: Mapping[int, frozenset[int]] = field(default_factory=dict)
    rejected: Mapping[int, frozenset[int | str]] = field(default_factory=dict)  # or URIs
    # Accepted in bulk. They teach nothing, or the ranker would be learning from itself.
    unchecked: Mapping[int, frozenset[int]] = field(default_factory=dict)
    # The share of the site in topics that she has given each heading.
    by_topic: Mapping[int, Mapping[int, float]] = field(default_factory=dict)
    newest: list[int] = field(default_factory=list)  # `sites`, the last decided on first
    # Differs whenever the rest does. It opens with the number of decisions, and the newest's.
    revision: list[int] = field(default_factory=lambda: [0, 0, 0])

    @cached_property
    def sites(self) -> list[int]:
        return list({**self.accepted, **self.rejected})

    @cached_property
    def uses(self) -> Counter[int | None]:
        return Counter(heading for headings in self.accepted.values() for heading in headings)

    @cached_property
    def most_used(self) -> list[int | None]:
        return [heading for heading, _ in self.uses.most_common()]


def traits(document: Document, background: Background) -> list[np.ndarray]:
    """Its meaning, words, title and function words, each as a dense vector of length 1."""
    words = document.passage_weights @ passage_words(document, background.idf)
    signs = 1 - 2 * (document.terms >> 19)  # so that terms that share a bin cancel, on average
    return [
        document.vector,
        unit(np.bincount(document.terms % WORD_BINS, signs * words, WORD_BINS)),
        unit(
            np.bincount(
                document.terms % TITLE_BINS, signs * (document.title_counts > 0), TITLE_BINS
            )
        ),
        unit(np.sqrt(document.body.function_words)),
    ]


def portrait(own: Sequence[np.ndarray], usual: np.ndarray) -> np.ndarray:
    """The product of two is the mean of their traits' cosines, about the collection's means.

    Two sites are not alike for both lacking a title, so an empty trait stays empty.
    """
    means = np.split(usual, np.cumsum([len(one) for one in own[:-1]]))
    parts = [unit(one - mean) * one.any() for one, mean in zip(own, means, strict=True)]
    return unit(np.concatenate(parts))


class KernelRidge:
    """From the nearest catalogued sites alone, so that no matrix grows with the catalogue."""

    def __init__(self, own: np.ndarray, others: np.ndarray, headings: list[frozenset[int]]) -> None:
        among = others @ others.T + RIDGE * np.eye(len(others), dtype=np.float32)
        pulls = np.linalg.solve(among, others @ own)
        self._total = float(pulls.sum())
        self.pulled: defaultdict[int | None, float] = defaultdict(float)
        for accepted, pull in zip(headings, pulls.tolist(), strict=True):
            for heading in accepted:
                self.pulled[heading] += pull

    def residuals(self, headings: Sequence[int | None], rates: np.ndarray) -> np.ndarray:
        """How much more than its usual rate each suits the site."""
        return np.array([self.pulled.get(one, 0) for one in headings]) - self._total * rates


class Neighbourhood:
    """The decided sites around one site. Its own decisions are left out, as if it were new."""

    def __init__(
        self,
        feedback: Feedback,
        portraits: np.ndarray,
        own: np.ndarray,
        alike: np.ndarray,
        site_id: int | None,
    ) -> None:
        """`portraits` and `alike` go by `feedback.sites`, in which the catalogued come first."""
        self._feedback, self._own = feedback, feedback.accepted.get(site_id or 0, frozenset())
        catalogued = len(feedback.accepted)
        self._others = catalogued - bool(self._own)
        rows = np.arange(len(alike))
        if self._own or site_id in feedback.rejected:
            rows = np.delete(rows, feedback.sites.index(site_id or 0))
        near = rows[rows < catalogued]
        near = near[largest(alike[near] + 2, NEIGHBOURS)]
        self.similar = [(feedback.sites[row], float(alike[row])) for row in near.tolist()]
        theirs = [feedback.accepted[other] for other, _ in self.similar]
        self._ridge = KernelRidge(own, portraits[near], theirs)
        self._by_words = KernelRidge(unit(own[_WORDS]), unit(portraits[near, _WORDS]), theirs)
        self._nearest: dict[int | None, float] = {}
        for accepted, (_, likeness) in zip(theirs, self.similar, strict=True):
            for heading in accepted:
                self._nearest.setdefault(heading, max(likeness, 0))
        self._rejections: defaultdict[int | str | None, float] = defaultdict(float)
        for row in rows[largest(alike[rows], NEIGHBOURS)].tolist():
            for key in feedback.rejected.get(feedback.sites[row], ()):
                self._rejections[key] += alike[row]

    def uses(self, heading: int | None) -> int:
        """On other sites."""
        return self._feedback.uses[heading] - (heading in self._own)

    def proposals(self, count: int) -> list[int | None]:
        most_used = self._feedback.most_used[: count // 4]
        pulled = self._ridge.pulled
        return [*sorted(pulled, key=pulled.__getitem__, reverse=True)[:count], *most_used]

    def features(self, headings: Sequence[int | None], usage: "Usage") -> Features:
        uses = np.array([self.uses(one) for one in headings], np.float32)
        is_listed = np.array([one is not None for one in headings])
        rate = (uses + usage.mean * usage.firmness) / (self._others + usage.firmness)
        spread = np.sqrt(rate * (1 - rate) + 0.01)
        return {
            "unused": is_listed * (uses == 0) * usage.spent,
            "use": is_listed * (logit(rate) - logit(usage.mean)),
            "rate of use": is_listed * (rate - usage.mean),
            "kernel ridge": self._ridge.residuals(headings, rate * is_listed) / spread,
            "kernel ridge by words": self._by_words.residuals(headings, rate * is_listed) / spread,
            "nearest site": np.array([self._nearest.get(one, 0.0) for one in headings]),
        }

    def doubt(self, headings: Sequence[int | str | None]) -> np.ndarray:
        """Log odds to take away. By Laplace's rule, a rejection on a twin site halves the odds."""
        return np.log1p([self._rejections[one] for one in headings])


class Usage(NamedTuple):
    """How the list's headings are used, all together."""

    mean: float  # the share of the catalogued sites that a heading has
    firmness: float  # how many sites' worth that mean is, beside a heading's own count
    coverage: float  # how often a new site's heading has been used before
    spent: float  # the share of the list that has been used


def usage_of(feedback: Feedback, headings: Iterable[int | None]) -> Usage:
    """A beta-binomial by its moments, and Good and Turing's estimate of coverage.

    Where headings are used about equally, as they would be by chance, their counts say nothing.
    """
    counts, sites = np.array([feedback.uses[one] for one in headings]), len(feedback.accepted)
    mean = (counts.sum() + 1) / (len(counts) * sites + len(counts) + 2)
    by_chance = sites * mean * (1 - mean)
    correlation = (counts.var() / by_chance - 1) / (sites - 1) if sites > 1 and len(counts) else 0
    coverage = (counts.sum() - (counts == 1).sum()) / (counts.sum() + 10)
    firmness = 1 / np.clip(correlation, 1e-3, 0.5) - 1
    return Usage(mean, firmness, coverage, (counts > 0).sum() / max(len(counts), 1))
