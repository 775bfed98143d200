"""Every site's ranked headings, as of one moment's decisions."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.cataloguing.basis import Basis
from app.cataloguing.decisions import in_force, revision
from app.cataloguing.models import Decision, Origin, Verdict
from app.cataloguing.scoring.clues import Clues
from app.cataloguing.scoring.learning import Examples, Lesson
from app.cataloguing.scoring.quality import cross_validate
from app.cataloguing.scoring.usefulness import usefulness
from app.collections.models import Collection
from app.runs.snapshot import FrozenHeading
from app.runs.vectors import largest
from app.sites.models import Site

LISTED = 10
MOST_EXAMPLES = 2_000
LEAST_WORDS = 10  # different ones
LEAST_MENTIONS = 3


@dataclass(frozen=True)
class Suggestion:
    heading: FrozenHeading
    score: float
    confidence: float | None  # the score, once that has proved to be a probability
    accepted: bool = False

    def described(self) -> dict[str, Any]:
        return {
            "label": self.heading.label,
            "uri": self.heading.uri,
            "score": round(self.score, 6),
            "confidence": None if self.confidence is None else round(self.confidence, 3),
            "accepted": self.accepted,
        }


class Suggestions:
    """Requests share one of these, so it never changes."""

    def __init__(self, db: Session, collection: Collection, basis: Basis) -> None:
        self.revision = revision(db, collection)
        self.basis, self.run_id = basis, basis.run.id
        self.site_ids, self.rows = basis.run.snapshot.site_ids, basis.run.snapshot.site_rows
        clues = basis.clues
        self.accepted, self.rejected, by_hand, self._examples = self._decided(db, collection)
        rows = self._examples
        self._alike = alike = basis.reader.resemblance(clues.portraits, clues.portraits.of(rows))
        examples = Examples(clues[rows], by_hand[rows], self.rejected[rows], alike[rows])
        self.catalogued = rows[examples.catalogued]
        self._lesson = Lesson(examples)
        self.scores = self._lesson.scores(clues, alike)
        self.scores[rows] = self._lesson.own_scores
        self.quality = cross_validate(examples)
        self.is_calibrated = bool(self.quality and self.quality.is_calibrated)
        self.usefulness = usefulness(self.scores, alike[:, examples.catalogued])

    def _decided(self, db: Session, collection: Collection) -> tuple[np.ndarray, ...]:
        """Three of sites × headings, and the rows of the sites most recently decided on.

        What was accepted in bulk teaches nothing: the method would be learning from itself.
        """
        accepted, rejected, by_hand = np.zeros((3, *self.basis.clues.first.shape), bool)
        query = select(Decision.site_id, Decision.heading_id, Decision.verdict, Decision.origin)
        newest_first = query.where(*in_force(collection)).order_by(Decision.id.desc())
        taught: dict[int, None] = {}
        for site_id, heading_id, verdict, origin in db.execute(newest_first):
            row, column = self.rows.get(site_id), self.basis.columns.get(heading_id)
            if row is not None and column is not None:
                (accepted if verdict == Verdict.ACCEPTED else rejected)[row, column] = True
                if origin != Origin.BULK:
                    by_hand[row, column] = accepted[row, column]
                    taught[row] = None
        return accepted, rejected, by_hand, np.sort(np.array(list(taught)[:MOST_EXAMPLES], int))

    def resemblance(self, row: int, catalogued: np.ndarray) -> np.ndarray:
        return self._alike[row, np.searchsorted(self._examples, catalogued)]

    @cached_property
    def thin(self) -> np.ndarray:
        """For each site, whether there is too little evidence to go on."""
        return self._are_thin(self.basis.clues)

    def _are_thin(self, clues: Clues) -> np.ndarray:
        unnamed = (clues.mentions < LEAST_MENTIONS) & (not self.is_calibrated)
        return (clues.variety < LEAST_WORDS) | unnamed

    def of_site(self, site_id: int, limit: int = LISTED) -> list[Suggestion]:
        """Best first, without the rejected. A site that the run does not know has none."""
        if (row := self.rows.get(site_id)) is None:
            return []
        scores = np.where(self.rejected[row], 0, self.scores[row])
        return self._ranked(scores, self.accepted[row], self.thin[row], limit)

    def of_text(self, text: str, limit: int = LISTED, title: str = "") -> list[Suggestion]:
        """None for a text that has no word of the collection's."""
        clues, known = self.basis.read(text, title), self.basis.clues.portraits.of(self._examples)
        if not (clues.variety[0] and limit):
            return []
        alike = self.basis.reader.resemblance(clues.portraits, known)
        scores = self._lesson.scores(clues, alike)[0]
        return self._ranked(scores, np.zeros(len(scores), bool), self._are_thin(clues)[0], limit)

    def _ranked(
        self, scores: np.ndarray, accepted: np.ndarray, thin: bool, limit: int
    ) -> list[Suggestion]:
        return [
            Suggestion(
                self.basis.headings[column],
                float(scores[column]),
                float(scores[column]) if self.is_calibrated and not thin else None,
                bool(accepted[column]),
            )
            for column in largest(scores, limit).tolist()
        ]

    def described(self, site_id: int, key: str, limit: int = LISTED) -> dict[str, Any]:
        row = self.rows.get(site_id)
        return {
            "site": key,
            "headings": [one.described() for one in self.of_site(site_id, limit)],
            "too_little_evidence": row is None or bool(self.thin[row]),
        }


def described_suggestions(
    db: Session, collection: Collection, suggestions: Suggestions, limit: int = LISTED
) -> list[dict[str, Any]]:
    """For each of the run's sites that is still there."""
    sites = select(Site.id, Site.key).filter_by(collection_id=collection.id).order_by(Site.id)
    known = (site for site in db.execute(sites) if site.id in suggestions.rows)
    return [suggestions.described(site.id, site.key, limit) for site in known]
