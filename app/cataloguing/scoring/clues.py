"""What speaks for each heading on each site, before anything is learnt from decisions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import log_softmax

from app.cataloguing.scoring.names import Name, Names
from app.cataloguing.scoring.resemblance import portraits
from app.cataloguing.scoring.terms import Terms
from app.cataloguing.scoring.texts import Texts
from app.cataloguing.scoring.widening import widen
from app.runs.vectors import cosines, unit_rows
from app.text.analyser import Analyser

MOST_CELLS = 4_000_000  # pages × headings in memory at once
MOST_PAGES = 20_000


class Weight(NamedTuple):
    """Of one measure in the first ranking, where widening is trusted and where it is not."""

    trusted: float
    untrusted: float
    relative: bool  # taken as a logarithm, against the site's best heading


WEIGHTS = {
    "pages won": Weight(1.6, 0.0, relative=True),
    "own words": Weight(0.1, 0.5, relative=True),
    "topics": Weight(0.1, 0.9, relative=True),
    "named on pages": Weight(0.0, 0.6, relative=True),
    "named often": Weight(0.0, 2.0, relative=False),
    "named in title": Weight(1.5, 1.5, relative=False),
}
BREADTH = 0.4
CONFIRMED = 8.0  # for the share of a site in topics that a librarian has given the heading

Measures = Mapping[str, np.ndarray]  # each sites × headings


class Topics(NamedTuple):
    words: sparse.csr_array  # tokens, topics × words
    worth: np.ndarray  # 0 for a junk topic, up to 1
    # A librarian's word on a topic's heading: its column, or None for "no heading".
    confirmed: Mapping[int, int | None]


@dataclass(frozen=True, eq=False)
class Clues:
    first: np.ndarray  # sites × headings: the log of each heading's share of the evidence
    lifts: np.ndarray  # sites × headings × measures: against the heading's usual level
    mentions: np.ndarray  # how often each site uses any heading's words
    variety: np.ndarray  # how many different words each site has
    portraits: sparse.csr_array  # see `resemblance`

    def __getitem__(self, sites: np.ndarray | slice) -> "Clues":
        return Clues(*(array[sites] for array in vars(self).values()))


class Reader:
    """Fitted to one collection, whose clues it holds. It reads new texts in the same way."""

    def __init__(
        self,
        analyser: Analyser,
        texts: Texts,
        topics: Topics,
        strengths: sparse.csr_array,
        names: Sequence[Sequence[Name]],
    ) -> None:
        """`strengths` is headings × words, and `names` has each heading's label and variants."""
        self._topics = topics
        junk = (topics.worth == 0) @ topics.words / np.maximum(topics.words.sum(axis=0), 1)
        self.terms = terms = Terms(analyser, texts.counts, 1 - junk)
        self.own = unit_rows(strengths @ terms.of_words, terms.idf)
        self._heading_words = strengths.sum(axis=0) > 0
        self._names = Names(terms, names, self.own)
        self._block = min(MOST_PAGES, MOST_CELLS // len(self._names) + 1)
        sample = texts.sample(self._block)
        self.profiles = widen(sample, terms.vectors(terms.counts(sample.counts)), self.own)
        self._confirmed = np.zeros((len(topics.worth), len(names)), np.float32)
        self.links = self._links()
        measures, drawn = self._measure_all(texts)
        self._usual = {name: values.mean(axis=0) for name, values in measures.items()}
        self.clues = self._clues(texts, measures, drawn)

    def read(self, texts: Texts) -> Clues:
        return self._clues(texts, *self._measure_all(texts))

    def _links(self) -> np.ndarray:
        """Topics × headings, with the librarian's verdicts in place of the cosines."""
        topics, trust = self._topics, self.profiles.trust
        vectors = unit_rows(topics.words @ self.terms.of_words, self.terms.idf)
        links = cosines(vectors, (1 - trust) * self.own + trust * self.profiles.vectors)
        for topic, heading in topics.confirmed.items():
            links[topic] = 0
            if heading is not None:
                links[topic, heading] = 1
                self._confirmed[topic, heading] = topics.worth[topic]
        return links * topics.worth[:, None].astype(np.float32)

    def _measure_all(self, texts: Texts) -> tuple[Measures, sparse.csr_array]:
        parts, drawn = zip(*map(self._measure, texts.blocks(self._block)), strict=True)
        measures = {name: np.vstack([part[name] for part in parts]) for name in WEIGHTS}
        return measures, sparse.vstack(drawn, format="csr")

    def _measure(self, texts: Texts) -> tuple[Measures, sparse.csr_array]:
        counts, titles = self.terms.counts(texts.counts), self.terms.counts(texts.titles)
        pages, said_in = self.terms.vectors(counts), self._names.said_in
        sites = texts.averaging @ pages
        measures = {
            "pages won": self.profiles.shares(texts, pages),
            "own words": cosines(sites, self.own),
            "topics": texts.topic_shares.astype(np.float32) @ self.links,
            "named on pages": texts.averaging @ said_in((2 * counts).minimum(1)) ** 3,
            "named often": said_in(_saturated(texts.summing @ counts, texts)),
            "named in title": said_in((2 * titles).minimum(1)),
        }
        shares = texts.topic_shares * (self._topics.worth > 0)
        return measures, portraits(sites, self.terms.vectors(titles), shares)

    def _clues(self, texts: Texts, measures: Measures, drawn: sparse.csr_array) -> Clues:
        trust = self.profiles.trust
        first = CONFIRMED * np.sqrt(texts.topic_shares.astype(np.float32) @ self._confirmed)
        first += (1 - trust) * BREADTH * np.log1p(self._names.breadth)
        lifts = np.empty((*first.shape, len(WEIGHTS)), np.float16)
        for place, (name, weight) in enumerate(WEIGHTS.items()):
            values, usual = measures[name], self._usual[name]
            floor = 1e-4 if weight.relative else 0.1
            lifts[:, :, place] = np.log((values + 0.3 * usual + floor) / (1.3 * usual + floor))
            if weight.relative:
                values = np.log(values / (values.max(axis=1, keepdims=True) + 1e-9) + 0.03)
            first += (trust * weight.trusted + (1 - trust) * weight.untrusted) * values
        mentions = texts.summing @ (texts.counts @ self._heading_words.astype(np.float32))
        variety = np.diff((texts.summing @ texts.counts + texts.titles).indptr)
        return Clues(log_softmax(first, axis=1), lifts, mentions, variety, drawn)


def _saturated(counts: sparse.csr_array, texts: Texts) -> sparse.csr_array:
    """One half for a term that makes up a 2,000th of a long site, and towards 1 for more."""
    lengths = texts.summing @ texts.page_weights**2
    counts.data /= counts.data + 0.5 + np.repeat(lengths, np.diff(counts.indptr)) / 2_000
    return counts
