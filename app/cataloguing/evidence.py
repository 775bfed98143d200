"""Why a heading is suggested for a site: topics, passages, and similar sites that have it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.cataloguing.suggestions import Suggestion, Suggestions
from app.corpus.passages import Passage
from app.runs.models import Run
from app.runs.topics import Topic, ranked, topics_of
from app.runs.vectors import held, largest
from app.sites.models import Site
from app.sites.texts import texts_of
from app.text.passages import best_excerpt

LEAST_LINK = 0.15
LEAST_SHARE = 0.02
LEAST_RESEMBLANCE = 0.1
MARKED_WORDS = 25
PASSAGES = 1
SHOWN = 3


@dataclass(frozen=True)
class Evidence:
    suggestion: Suggestion
    topics: list[tuple[Topic, float]]  # with each one's share of the site
    share: float  # of the site, in all the topics that speak for the heading
    passages: list[Passage]
    uses: int  # on other catalogued sites
    similar_sites: list[tuple[int, str]]  # of those, by id and title

    @property
    def is_slight(self) -> bool:
        return not (self.topics or self.passages or self.similar_sites)

    def described(self) -> dict[str, Any]:
        return self.suggestion.described() | {
            "share": round(self.share, 3),
            "topics": [{"topic": one.number, "share": round(part, 3)} for one, part in self.topics],
            "passages": [passage.excerpt.text for passage in self.passages],
        }


class SiteEvidence:
    """For one of the run's sites."""

    def __init__(self, db: Session, run: Run, suggestions: Suggestions, site_id: int) -> None:
        self._db, self._run, self._suggestions, self._site_id = db, run, suggestions, site_id
        self._basis = basis = suggestions.basis
        self._row = row = suggestions.rows[site_id]
        self._topics = topics_of(db, run)
        self._shares = basis.texts.topic_shares[row]
        self._pages = range(*np.searchsorted(basis.texts.page_sites, [row, row + 1]))
        self._counts = basis.texts.counts[self._pages.start : self._pages.stop].sqrt()

    def main_topics(self, count: int) -> list[tuple[Topic, float]]:
        return ranked(self._basis.run, self._topics, self._shares, LEAST_SHARE)[:count]

    def for_all(self, suggestions: Sequence[Suggestion]) -> list[Evidence]:
        columns = [self._basis.columns[one.heading.id] for one in suggestions]
        similar = [self._similar_sites(column) for column in columns]
        named = select(Site.id, Site.title).where(Site.id.in_({i for ids in similar for i in ids}))
        titles = {site.id: site.title for site in self._db.execute(named)}
        return [
            self._evidence(one, passages, [(i, titles[i]) for i in ids if i in titles])
            for one, passages, ids in zip(
                suggestions, self._passages(columns), similar, strict=True
            )
        ]

    def _evidence(
        self, suggestion: Suggestion, passages: list[Passage], similar: list[tuple[int, str]]
    ) -> Evidence:
        column = self._basis.columns[suggestion.heading.id]
        shares = self._shares * self._speaking_for(column)
        topics = ranked(self._basis.run, self._topics, shares, LEAST_SHARE)[:SHOWN]
        uses = int(self._suggestions.accepted[self._others, column].sum())
        return Evidence(suggestion, topics, float(shares.sum()), passages, uses, similar)

    def _speaking_for(self, column: int) -> np.ndarray:
        """Topics that are near the heading, and not much nearer to another."""
        links = self._basis.reader.links
        return links[:, column] >= np.maximum(LEAST_LINK, links.max(axis=1) / 2)

    def _passages(self, columns: Sequence[int]) -> Iterator[list[Passage]]:
        """For each heading, from the page that is richest in its words."""
        words = [self._words(column) for column in columns]
        pages = [self._richest_pages(weights) for weights in words]
        digests = list(set().union(*pages))
        texts = dict(zip(digests, texts_of(self._db, self._run.collection, digests), strict=True))
        for weights, own in zip(words, pages, strict=True):
            found = (best_excerpt(texts[page], self._basis.run.analyser, weights) for page in own)
            yield [Passage(self._site_id, None, excerpt) for excerpt in found if excerpt]

    def _richest_pages(self, weights: Mapping[int, float]) -> list[str]:
        richness = self._counts[:, list(weights)] @ np.array(list(weights.values()))
        richness /= np.sqrt(self._basis.texts.page_weights[self._pages] + 5)
        digests = self._basis.run.snapshot.page_digests
        return [digests[self._pages[at]] for at in largest(richness, PASSAGES)]

    def _words(self, column: int) -> Mapping[int, float]:
        """The words of the vocabulary that the method counted for the heading."""
        reader = self._basis.reader
        terms = np.zeros(len(reader.terms.idf), np.float32)
        for vectors, weight in (
            (reader.own, 1.0),
            (reader.profiles.vectors, reader.profiles.trust),
        ):
            places, values = held(vectors, column)
            terms[places] += weight * values
        words = reader.terms.of_words @ terms
        return {word: float(words[word]) for word in largest(words, MARKED_WORDS).tolist()}

    @cached_property
    def _others(self) -> np.ndarray:
        return np.setdiff1d(self._suggestions.catalogued, [self._row])

    @cached_property
    def _resemblance(self) -> np.ndarray:
        return self._suggestions.resemblance(self._row, self._others)

    def _similar_sites(self, column: int) -> list[int]:
        alike = self._resemblance * self._suggestions.accepted[self._others, column]
        nearest = self._others[largest(alike * (alike >= LEAST_RESEMBLANCE), 2)]
        return self._suggestions.site_ids[nearest].tolist()
