"""What speaks for each heading on each site, before anything is learnt from decisions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import log_softmax, softmax

from app.cataloguing.scoring.consensus import Consensus
from app.cataloguing.scoring.names import Name, Names, TellingWords
from app.cataloguing.scoring.resemblance import Portraits, Resemblance, Traits
from app.cataloguing.scoring.terms import Terms
from app.cataloguing.scoring.texts import Texts
from app.cataloguing.scoring.verdicts import Topics, Verdicts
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
    "topics": Weight(0.1, 0.5, relative=True),
    "named on pages": Weight(0.0, 0.4, relative=True),
    "named often": Weight(0.0, 2.0, relative=False),
    "named in title": Weight(1.5, 2.5, relative=False),
    # These two count only as far as decisions bear them out.
    "telling words": Weight(0.0, 0.0, relative=False),
    "telling title": Weight(0.0, 0.0, relative=False),
}
BREADTH = 0.4
TITLE = 0.3  # its weight in a site's words, against 1 for the pages

Measures = Mapping[str, np.ndarray]  # each sites × headings


@dataclass(frozen=True, eq=False)
class Clues:
    first: np.ndarray  # sites × headings: the log of each heading's share of the evidence
    lifts: np.ndarray  # sites × headings × measures: against the heading's usual level
    mentions: np.ndarray  # how often each site uses any heading's words
    variety: np.ndarray  # how many different words each site has
    portraits: Portraits

    def __getitem__(self, sites: np.ndarray | slice) -> "Clues":
        arrays = (self.first[sites], self.lifts[sites], self.mentions[sites], self.variety[sites])
        return Clues(*arrays, self.portraits.of(sites))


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
        self.terms = terms = Terms(analyser, texts.counts, topics.word_worth())
        self.own = unit_rows(strengths @ terms.of_words, terms.idf)
        self._heading_words = strengths.sum(axis=0) > 0
        self._names = Names(terms, names, self.own)
        self._telling = TellingWords(self.own, terms, texts.counts)
        self._block = min(MOST_PAGES, MOST_CELLS // len(self._names) + 1)
        sample = texts.sample(self._block)
        self.profiles = widen(sample, terms.vectors(terms.counts(sample.counts)), self.own)
        self.verdicts = Verdicts(topics, self._topic_cosines())
        measures, words = self._measure_all(texts)
        self._usual = {name: values.mean(axis=0) for name, values in measures.items()}
        self.resemblance = Resemblance(self._traits(texts, words))
        portraits = self.resemblance.portraits
        self._consensus = Consensus(portraits.company, self._weighed(measures))
        self.clues = self._clues(texts, measures, portraits)

    @property
    def links(self) -> np.ndarray:
        """Topics × headings."""
        return self.verdicts.links

    def read(self, texts: Texts) -> Clues:
        measures, words = self._measure_all(texts)
        portraits = self.resemblance.portray(self._traits(texts, words))
        return self._clues(texts, measures, portraits)

    def _topic_cosines(self) -> np.ndarray:
        trust = self.profiles.trust
        vectors = unit_rows(self._topics.words @ self.terms.of_words, self.terms.idf)
        return cosines(vectors, (1 - trust) * self.own + trust * self.profiles.vectors)

    def _traits(self, texts: Texts, words: sparse.csr_array) -> Traits:
        title = self.terms.counts(texts.titles).minimum(1)
        topics = np.sqrt(texts.topic_shares * (self._topics.worth > 0))
        traits = (words, title, np.sqrt(texts.manner), topics)
        return Traits(*(unit_rows(rows, np.ones(rows.shape[1], np.float32)) for rows in traits))

    def _measure_all(self, texts: Texts) -> tuple[Measures, sparse.csr_array]:
        parts, words = zip(*map(self._measure, texts.blocks(self._block)), strict=True)
        measures = {name: np.vstack([part[name] for part in parts]) for name in WEIGHTS}
        return measures, sparse.vstack(words, format="csr")

    def _measure(self, texts: Texts) -> tuple[Measures, sparse.csr_array]:
        counts, titles = self.terms.counts(texts.counts), self.terms.counts(texts.titles)
        pages, said_in = self.terms.vectors(counts), self._names.said_in
        sites = texts.averaging @ pages
        measures = {
            "pages won": self.profiles.shares(texts, pages),
            "own words": cosines(sites, self.own),
            "topics": texts.topic_shares.astype(np.float32) @ self.verdicts.links,
            "named on pages": texts.averaging @ said_in((2 * counts).minimum(1)) ** 3,
            "named often": said_in(_saturated(texts.summing @ counts, texts)),
            "named in title": said_in((2 * titles).minimum(1)),
            "telling words": self._telling.used(texts.summing @ counts, texts.lengths),
            "telling title": self._telling.present((2 * titles).minimum(1)),
        }
        evenly = np.ones(sites.shape[1], np.float32)
        words = unit_rows(sites, evenly) + TITLE * self.terms.vectors(titles)
        return measures, words

    def _weighed(self, measures: Measures) -> np.ndarray:
        """Each heading's share of the evidence on each site."""
        trust = self.profiles.trust
        total = (1 - trust) * BREADTH * np.log1p(self._names.breadth)
        for name, weight in WEIGHTS.items():
            values = measures[name]
            if weight.relative:
                values = np.log(values / (values.max(axis=1, keepdims=True) + 1e-9) + 0.03)
            total = total + (trust * weight.trusted + (1 - trust) * weight.untrusted) * values
        return softmax(total, axis=1).astype(np.float32)

    def _clues(self, texts: Texts, measures: Measures, portraits: Portraits) -> Clues:
        first = np.log(self._consensus(portraits.company, self._weighed(measures)))
        first += self.verdicts.log_odds(texts.topic_shares)
        lifts = np.empty((*first.shape, len(WEIGHTS)), np.float16)
        for place, (name, weight) in enumerate(WEIGHTS.items()):
            values, usual = measures[name], self._usual[name]
            floor = 1e-4 if weight.relative else 0.1
            lifts[:, :, place] = np.log((values + 0.3 * usual + floor) / (1.3 * usual + floor))
        mentions = texts.summing @ (texts.counts @ self._heading_words.astype(np.float32))
        variety = np.diff((texts.summing @ texts.counts + texts.titles).indptr)
        return Clues(log_softmax(first, axis=1), lifts, mentions, variety, portraits)


def _saturated(counts: sparse.csr_array, texts: Texts) -> sparse.csr_array:
    """One half for a term that makes up a 2,000th of a long site, and towards 1 for more."""
    counts.data /= counts.data + 0.5 + np.repeat(texts.lengths, np.diff(counts.indptr)) / 2_000
    return counts
