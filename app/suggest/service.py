"""The one way to suggestions, for pages, the API, commands and Annif's routes.

A site is ranked when it is asked for, from what the jobs have kept and from today's list, wording
and decisions. So a change shows at once, and nothing here writes.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.headings.authority.loaded import loaded_file
from app.sites.models import Site
from app.suggest.candidates import Candidates, Outside, Retriever
from app.suggest.documents import Document
from app.suggest.evaluation import Quality
from app.suggest.evidence import closeness, excerpt
from app.suggest.queries import Concept
from app.suggest.ranker import Ranker
from app.suggest.reader import Reader
from app.suggest.shortlist import Shortlist
from app.suggest.sources.neighbours import Feedback
from app.suggest.survey import Survey

LISTED = 10
SIMILAR_SITES = 2


@dataclass(frozen=True)
class Suggestion:
    heading: Concept
    score: float  # its chance of being right
    confidence: float | None  # the score, once the collection's decisions have borne such out
    accepted: bool
    share: float  # of the site's text, that is about it
    is_thin: bool  # the site has too few words to be sure of anything

    def described(self) -> dict[str, Any]:
        return {
            "label": self.heading.label,
            "uri": self.heading.uri,
            "score": round(self.score, 6),
            "confidence": None if self.confidence is None else round(self.confidence, 3),
            "accepted": self.accepted,
            "in_collection": self.heading.in_collection,
        }


@dataclass(frozen=True)
class Evidence:
    suggestion: Suggestion
    passage: list[tuple[str, bool]]  # the closest in meaning, in pieces that are marked or not
    passages: int  # that were read, of which its share is one
    uses: int  # on other catalogued sites
    similar_sites: list[tuple[int, str]]  # of those, by id and title


@dataclass(frozen=True, eq=False)
class Suggester:
    """It lasts as long as its session. `loading.suggester` gives one."""

    db: Session
    collection: Collection
    reader: Reader
    survey: Survey
    retriever: Retriever
    outside: Outside | None
    ranker: Ranker
    quality: Quality | None = None

    @property
    def feedback(self) -> Feedback:
        return self.retriever.feedback

    @property
    def is_calibrated(self) -> bool:
        return bool(self.quality and self.quality.is_calibrated)

    def of_sites(
        self, site_ids: Iterable[int], limit: int = LISTED
    ) -> Iterator[tuple[int, list[Suggestion]]]:
        """Best first, without the rejected. A site with no evidence for any heading has none."""
        for found in self.candidates(site_ids):
            yield found.document.site_id or 0, [one for _, one in self.ranked(found, limit)]

    def as_if_new(self, site_id: int, limit: int = LISTED) -> list[Suggestion]:
        """What the site would get had nobody decided anything on it, for a fair test."""
        candidates = self.candidates([site_id], as_if_new=True)
        return [one for found in candidates for _, one in self.ranked(found, limit, True)]

    def of_site(self, site_id: int, limit: int = LISTED) -> list[Suggestion]:
        return next((found for _, found in self.of_sites([site_id], limit)), [])

    def of_text(self, text: str, limit: int = LISTED, title: str = "") -> list[Suggestion]:
        [found] = self._candidates([self.reader.document_of(text, title)])
        return [one for _, one in self.ranked(found, limit)]

    def explain(self, site_id: int, limit: int = LISTED) -> list[Evidence]:
        return [one for found in self.candidates([site_id]) for one in self._evidence(found, limit)]

    def candidates(self, site_ids: Iterable[int], as_if_new: bool = False) -> Iterator[Candidates]:
        return self._candidates(
            self.reader.documents(self.db, self.collection, site_ids), as_if_new
        )

    def _candidates(
        self, documents: Iterable[Document], as_if_new: bool = False
    ) -> Iterator[Candidates]:
        portrayed = self.survey.portrayed(documents)
        return self.retriever.candidates(portrayed, self.outside, as_if_new=as_if_new)

    def ranked(
        self, found: Candidates, limit: int, as_if_new: bool = False
    ) -> list[tuple[int, Suggestion]]:
        """Each with its row among the candidates."""
        if not found.groups:
            return []
        site_id, feedback = 0 if as_if_new else found.document.site_id or 0, self.feedback
        shortlist = Shortlist.of(found, self.ranker.names)
        chances = shortlist.chances(self.ranker)
        if confirmed := feedback.by_topic.get(site_id):
            # Either the ranker is right, or her word on a topic holds for the site.
            chances = 1 - (1 - chances) * [1 - confirmed.get(one or 0, 0) for one in found.ids]
        accepted = {*feedback.accepted.get(site_id, ()), *feedback.unchecked.get(site_id, ())}
        rejected = feedback.rejected.get(site_id, ())
        ranked = shortlist.ranked(chances, limit, rejected, self.retriever.listed.broader)
        concepts, is_thin = (
            _as_loaded([found.concepts[row] for row, _ in ranked]),
            found.document.is_thin,
        )
        suggested = []
        for (row, chance), concept in zip(ranked, concepts, strict=True):
            if concept:
                confidence = chance if self.is_calibrated and not is_thin else None
                share, is_accepted = float(shortlist.shares[row]), concept.id in accepted
                suggested.append(
                    (row, Suggestion(concept, chance, confidence, is_accepted, share, is_thin))
                )
        return suggested

    def _evidence(self, found: Candidates, limit: int) -> Iterator[Evidence]:
        if not (ranked := self.ranked(found, limit)):
            return
        texts = self.reader.passages(self.db, self.collection, found.document)
        near = np.hstack([closeness(group).passages for group in found.groups])
        queries = [query for group in found.groups for query in group.queries]
        similar = [site_id for site_id, likeness in found.around.similar if likeness > 0]
        named = select(Site.id, Site.title).where(Site.id.in_(similar))
        titles = {site.id: site.title for site in self.db.execute(named)}
        for row, suggestion in ranked:
            heading_id, passage = suggestion.heading.id, []
            with suppress(IndexError):  # a site with no pages has no passage to quote
                passage = excerpt(texts[near[:, row].argmax()], queries[row], self.reader.language)
            having = (one for one in similar if heading_id in self.feedback.accepted[one])
            sites = [(one, titles[one]) for one in having if one in titles][:SIMILAR_SITES]
            yield Evidence(suggestion, passage, len(texts), found.around.uses(heading_id), sites)


def _as_loaded(concepts: list[Concept]) -> list[Concept | None]:
    """A loaded record wins over the built-in LCSH: it may have renamed or withdrawn a heading."""
    if all(concept.in_collection for concept in concepts):
        return [*concepts]
    with loaded_file() as loaded:
        records = [
            None if one.in_collection else loaded.with_uri(one.uri or "") for one in concepts
        ]
    return [
        (concept._replace(label=record.label) if record.is_usable else None) if record else concept
        for concept, record in zip(concepts, records, strict=True)
    ]
