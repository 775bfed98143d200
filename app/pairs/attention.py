"""The few things that a librarian could do that would change the topics most.

Each is weighed by the occurrences of words whose pull it would move, so that all kinds compare.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from heapq import nlargest
from typing import NamedTuple

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.corpus import Corpus
from app.headings.models import Heading
from app.history.models import Change
from app.pairs.candidates import vouched_score
from app.pairs.coverage import COMMON_IN_SITES, PairCoverage
from app.pairs.curated import as_matrices, curated_pairs
from app.pairs.history import Editor, make_change
from app.pairs.meaning.findings import NOTHING, SURE, Findings, FindingsFile
from app.pairs.meaning.pairing import Amended, amended, catalogued_words, dismissed_words
from app.pairs.models import Candidate
from app.pairs.states import Kind, Target
from app.sampler.settings import PRESETS
from app.sampler.subsampling import specific_pairs

SHOWN = 10
SHARED_BY = 3  # headings


class Concern(StrEnum):
    COMMON = "common"  # a word that nearly every site has
    SHARED = "shared"  # a word that names one heading, and that others take much of
    SPLIT = "split"  # a word that many headings have, and that by meaning is most one's
    VAGUE = "vague"  # the same, but it is sure to belong to none of them
    MISSING = "missing"  # a word that a heading could have, and that guides no topic
    WORDLESS = "wordless"  # the same, for a heading that has no word at all
    TWINS = "twins"


class Item(NamedTuple):
    concern: Concern
    moved: float  # occurrences
    heading_id: int
    word: str = ""
    occurrences: int = 0
    share: float = 0.0  # of the sites that have a common word, or of a shared word that goes astray
    others: tuple[int, ...] = ()  # the other headings that it is about

    @property
    def key(self) -> str:
        """Under which it is left as it is. No word's key has a colon."""
        return f"{self.concern}:{self.word or self.others[0]}"


def needs_attention(db: Session, collection: Collection, corpus: Corpus) -> list[Item]:
    """The weightiest first, with one for each word at most."""
    curated, dismissed = curated_pairs(db, collection, corpus), dismissed_words(db, collection)
    findings = FindingsFile(collection).of_headings(curated.derived.headings)
    offers = select(Candidate.heading_id, Candidate.key).filter_by(collection_id=collection.id)
    survey = _Survey(
        corpus, amended(curated, findings, catalogued_words(db, collection), dismissed), findings
    )
    items = [
        *survey.of_words(),
        *survey.missing_words([(h, key) for h, key in db.execute(offers)], dismissed),
        *survey.twins(),
    ]
    best: dict[str, Item] = {}
    for item in sorted(items, key=lambda item: item.moved):
        best[item.word or f"{item.heading_id} {item.key}"] = item
    waiting = (item for item in best.values() if item.key not in dismissed.get(item.heading_id, ()))
    return nlargest(SHOWN, (item for item in waiting if item.moved), key=lambda item: item.moved)


def leave_as_it_is(
    db: Session, collection: Collection, heading: Heading, key: str, editor: Editor
) -> Change:
    concern, _, word = key.partition(":")
    what = heading.label if concern == Concern.TWINS else f"“{word}” under {heading.label}"
    state = {Target(Kind.DISMISSAL, heading.id, key): {"word": word}}
    return make_change(db, collection, editor, f"Left {what} as it is", state)


@dataclass(frozen=True, eq=False)
class _Survey:
    corpus: Corpus
    pairs: Amended
    findings: Mapping[int, Findings]

    @cached_property
    def coverage(self) -> PairCoverage:
        return PairCoverage(self.corpus, as_matrices(self.pairs, self.corpus.analyser))

    @cached_property
    def pull(self) -> np.ndarray:
        """How many of each word's occurrences the recommended preset places by their heading."""
        weights = self.coverage.pairs.weights
        specific = specific_pairs(weights, self.corpus.counts, PRESETS["recommended"])
        return specific.sum(axis=1) * self.corpus.word_counts

    def of_words(self) -> Iterator[Item]:
        """A word that she has edited is hers, and is not asked about."""
        common, names = set(self.coverage.common_words.tolist()), self.pairs.derived.names
        for column in np.flatnonzero(self.pull).tolist():
            key, word = self.corpus.analyser.keys[column], self.coverage.described(column)
            if self.pairs.edits_of(key):
                continue
            weights = self.pairs.weights(key)
            owners = [heading for heading in names.get(key, ()) if heading in weights]
            fitting = self._fitting_best(key, weights)
            heading = max(owners or fitting or weights, key=weights.__getitem__)
            others = sorted(weights.keys() - {heading}, key=lambda other: -weights[other])
            item = Item(Concern.COMMON, self.pull[column], heading, word.word, word.occurrences)
            item = item._replace(others=tuple(others))
            if owners and len(owners) < len(weights):
                astray = 1 - sum(weights[owner] for owner in owners)
                yield item._replace(concern=Concern.SHARED, moved=item.moved * astray, share=astray)
            elif owners or (fitting and len(weights) < SHARED_BY):
                continue
            elif fitting:
                yield item._replace(
                    concern=Concern.SPLIT, moved=item.moved * (1 - weights[heading])
                )
            elif column in common:
                yield item._replace(share=word.site_share)
            elif len(weights) >= SHARED_BY:
                yield item._replace(concern=Concern.VAGUE)

    def _fitting_best(self, key: str, headings: Iterable[int]) -> list[int]:
        """The heading to which meaning most surely gives the word, if there is one."""
        found = {h: self.findings.get(h, NOTHING).words.get(key) for h in headings}
        scores = {heading: one.score for heading, one in found.items() if one and one.score >= SURE}
        return nlargest(1, scores, key=scores.__getitem__)

    def missing_words(
        self, offers: list[tuple[int, str]], dismissed: Mapping[int, set[str]]
    ) -> Iterator[Item]:
        """A word's occurrences count as far as it is sure to belong."""
        scores = {(h, key): vouched_score(self.findings.get(h, NOTHING), key) for h, key in offers}
        for heading, findings in self.findings.items():
            scores |= {(heading, key): found.score for key, found in findings.words.items()}
        wordless, columns = set(self.coverage.headings_with(0)), self.corpus.analyser.columns
        for (heading, key), sureness in scores.items():
            column, least = columns.get(key), SURE / 2 if heading in wordless else SURE * 3 / 4
            if column is None or sureness < least or self.coverage.headings_by_word[column]:
                continue
            if self.corpus.site_shares[column] >= COMMON_IN_SITES:
                continue
            is_settled = key in dismissed.get(heading, ()) or self.pairs.edits_of(key)
            if not is_settled and heading not in self.pairs.misused.get(key, ()):
                count = int(self.corpus.word_counts[column])
                concern = Concern.WORDLESS if heading in wordless else Concern.MISSING
                yield Item(
                    concern, count * sureness, heading, self.corpus.vocabulary[column], count
                )

    def twins(self) -> Iterator[Item]:
        """A merge moves what the lesser of the two draws."""
        pairs = self.coverage.pairs
        drawn = dict(zip(pairs.heading_ids, self.pull @ pairs.weights, strict=True))
        for one, other, _ in self.coverage.near_duplicates:
            yield Item(Concern.TWINS, min(drawn[one], drawn[other]), one, others=(other,))
