"""The vocabulary as a librarian sees it: every term, and what the rules make of it."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.corpus import Corpus
from app.corpus.rules import (
    Choice,
    Fate,
    Rules,
    TermStatus,
    is_stopped,
    rules_of,
    wanted_words,
    word_choices,
)
from app.sites.models import Site

EXAMPLES = 24
_CHOSEN: dict[str, TermStatus] = {
    Choice.STOP: TermStatus.STOPPED,
    Choice.KEEP: TermStatus.PROTECTED,
}
_LEFT_OUT = {Fate.RARE: "too rare", Fate.COMMON: "too common", Fate.FRAGMENT: "part of names"}


class Word(NamedTuple):
    term: str
    occurrences: int
    sites: int
    fate: Fate
    choice: str | None

    @property
    def status(self) -> str:
        if self.fate == Fate.STOPPED:
            return "stop word"
        if not self.occurrences:
            return "not in the sites"
        return _LEFT_OUT.get(self.fate, "modelled")


class Effect(NamedTuple):
    """What other rules would do. The lists hold the commonest examples."""

    lost: int
    gained: int
    lost_words: list[str]
    gained_words: list[str]
    spared_words: list[str]  # above the upper limit, but kept for a heading or by choice


@dataclass(frozen=True, eq=False)
class CorpusVocabulary:
    """Applies today's choices and limits at once, though the corpus may be a little older."""

    corpus: Corpus
    rules: Rules
    choices: Mapping[str, tuple[str, str]]
    wanted: Set[str]

    @cached_property
    def fates(self) -> np.ndarray:
        census = self.corpus.census
        standings = census.standings.copy()
        wanted = [census.places[key] for key in self.wanted if key in census.places]
        standings[wanted] = np.maximum(standings[wanted], TermStatus.PROTECTED)
        for key in self.choices.keys() & census.places.keys():
            standings[census.places[key]] = _CHOSEN[self.choices[key][1]]
        sites = len(self.corpus.site_ids)
        return self.rules.fates(standings, census.counts, census.site_counts, sites)

    def terms_that_are(self, fate: Fate) -> int:
        return int(np.count_nonzero(self.fates == fate))

    @property
    def occurrences(self) -> int:
        return int(self.corpus.census.counts[self.fates == Fate.KEPT].sum())

    def word(self, key: str, spelled: str | None = None) -> Word:
        census = self.corpus.census
        choice = self.choices[key][1] if key in self.choices else None
        if (place := census.places.get(key)) is not None:
            counts = int(census.counts[place]), int(census.site_counts[place])
            return Word(census.terms[place], *counts, Fate(self.fates[place]), choice)
        stopped = is_stopped(key, self.choices, self.corpus.analyser.language)
        fate = Fate.STOPPED if stopped else Fate.RARE
        return Word(spelled or self.corpus.analyser.term(key), 0, 0, fate, choice)

    def places(self, fate: Fate | None, q: str = "", phrases: bool = False) -> list[int]:
        """Where the census has the terms of this fate that contain `q`, or are `q` inflected."""
        census = self.corpus.census
        places = np.flatnonzero((self.fates == fate) | (fate is None)).tolist()
        if phrases:
            places = [place for place in places if " " in census.keys[place]]
        if q := q.strip().lower():
            same = census.places.get(self.corpus.analyser.key(q))
            places = [place for place in places if q in census.terms[place] or place == same]
        return places

    def effect_of(self, other: "CorpusVocabulary") -> Effect:
        census = self.corpus.census
        now, then = self.fates == Fate.KEPT, other.fates == Fate.KEPT
        above = census.site_counts > other.rules.most_sites * len(self.corpus.site_ids)

        def commonest(chosen: np.ndarray) -> list[str]:
            places = np.flatnonzero(chosen)
            order = np.argsort(-census.counts[places], kind="stable")[:EXAMPLES]
            return [census.terms[place] for place in places[order]]

        lost, gained = now & ~then, then & ~now
        examples = map(commonest, (lost, gained, then & above))
        return Effect(int(lost.sum()), int(gained.sum()), *examples)


def vocabulary_of(db: Session, collection: Collection, corpus: Corpus) -> CorpusVocabulary:
    choices, wanted = word_choices(db, collection), wanted_words(db, collection).keys()
    return CorpusVocabulary(corpus, rules_of(db, collection), choices, wanted)


def sites_using(db: Session, corpus: Corpus, column: int, limit: int) -> list[tuple[Site, int]]:
    """The sites that have a term most often, with its count in each."""
    counts = np.bincount(corpus.page_sites, corpus.page_totals({column: 1}))
    best = np.argsort(-counts, kind="stable")[:limit]
    found = {int(corpus.site_ids[place]): int(counts[place]) for place in best if counts[place]}
    sites = {site.id: site for site in db.scalars(select(Site).where(Site.id.in_(found)))}
    return [(sites[site_id], count) for site_id, count in found.items() if site_id in sites]
