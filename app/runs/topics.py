"""A run's topics as people see them: the model's words and links, under the librarian's notes."""

from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.errors import UnavailableError
from app.headings.models import Heading
from app.headings.store import merged_into
from app.runs.finished import LISTED_WORDS, FinishedRun, open_run
from app.runs.models import Run
from app.runs.naming.offers import MOST_OFFERS, Named, Offer
from app.runs.review.lines import telling_edits
from app.runs.review.notes import Note
from app.runs.review.reviews import Review, reviews_of
from app.runs.snapshot import FrozenHeading
from app.runs.store import current_run

UNREVIEWED = Review()
LEAST_SHARE = 0.01  # of a text, for a topic to be listed as one of its own
_HEADINGS = select(Heading.id, Heading.label, Heading.uri).filter_by(
    collection_id=bindparam("collection")
)


@dataclass(frozen=True)
class Topic:
    number: int
    share: float
    words: list[str]  # the top twenty, with their usual capitals
    heading: FrozenHeading | None  # of her list: the one confirmed, or else the one suggested
    suggestion: Offer | None  # from her list or from LCSH; none once she has confirmed
    named: Named  # what the run found, before any edit
    review: Review
    coherence: float
    distinctness: float  # 1 less its cosine with the nearest topic
    today: "TodaysHeadings" = field(compare=False)

    @cached_property
    def offers(self) -> list[Offer]:
        offers: dict[str, Offer] = {}
        for offer in filter(None, [self.suggestion, *map(self.today.offer, self.named.offers)]):
            offers.setdefault(offer.label, offer)
        return list(offers.values())[:MOST_OFFERS]

    @property
    def note(self) -> Note:
        return self.review.note

    @property
    def title(self) -> str:
        """Only what a person has said can be a title."""
        confirmed = self.heading.label if self.heading and self.note.confirmed else ""
        return self.note.name or confirmed or self.gist

    @property
    def is_named(self) -> bool:
        return self.title != self.gist

    @property
    def is_junk(self) -> bool:
        return self.note.verdict == "junk"

    @property
    def gist(self) -> str:
        return ", ".join(self.words[:3])


class TodaysHeadings:
    """Headings under their present labels: none if removed, and another if merged into it."""

    def __init__(self, db: Session, collection: Collection) -> None:
        rows = db.execute(_HEADINGS, {"collection": collection.id}).all()
        self.by_id = {one.id: one for one in map(FrozenHeading._make, rows)}
        self.by_uri = {heading.uri: heading for heading in self.by_id.values() if heading.uri}
        for former, kept in merged_into(db, collection).items():
            self.by_id[former] = FrozenHeading(kept.id, kept.label, kept.uri)

    def get(self, heading_id: int | None) -> FrozenHeading | None:
        return self.by_id.get(heading_id or 0)

    def offer(self, offer: Offer | None) -> Offer | None:
        """One from LCSH may have joined the list."""
        if offer is None:
            return None
        if heading := self.get(offer.heading_id) or self.by_uri.get(offer.uri or ""):
            return Offer(*heading, offer.score)
        return None if offer.heading_id else offer


def readable_run(db: Session, collection: Collection) -> Run | None:
    """The current run, for a page that can do without it if its files are lost."""
    with suppress(UnavailableError):
        if run := current_run(db, collection):
            open_run(run)
            return run
    return None


def topics_of(db: Session, run: Run, only: Set[int] | None = None) -> dict[int, Topic]:
    """By number, the largest topic first. A page that shows a few asks `only` for those."""
    finished = open_run(run)
    others = set() if only is None else finished.rows.keys() - only
    reviews = reviews_of(run, telling_edits(db, run, unnamed=others))
    today, topics = TodaysHeadings(db, run.collection), {}
    for row in np.argsort(-finished.shares, kind="stable").tolist():
        if (number := finished.numbers[row]) in others:
            continue
        named, review = finished.named[number], reviews.get(number, UNREVIEWED)
        note = review.note
        suggestion = None if note.confirmed else today.offer(review.suggestion(named.suggestion))
        topics[number] = Topic(
            number,
            float(finished.shares[row]),
            finished.listed_words[row],
            today.get(suggestion.heading_id if suggestion else note.heading_id),
            suggestion,
            named,
            review,
            float(finished.measures.coherence[row]),
            1 - float(finished.nearest.similarity[row]),
            today,
        )
    return topics


def described_topics(db: Session, run: Run) -> list[dict[str, Any]]:
    finished = open_run(run)
    return [
        _described(finished, topic, topic.share)
        | {
            "name": topic.note.name or None,
            "verdict": topic.note.verdict or None,
            "confirmed": topic.note.confirmed,
            "coherence": topic.coherence,
            "distinctness": topic.distinctness,
            "kind": topic.named.kind,
            "offers": [
                {"label": offer.label, "uri": offer.uri, "score": offer.score}
                for offer in topic.offers
            ],
        }
        for topic in topics_of(db, run).values()
    ]


def topics_of_text(db: Session, run: Run, text: str) -> list[dict[str, Any]]:
    """The topics of a new text with their shares of it, the largest first."""
    finished = open_run(run)
    found = ranked(finished, topics_of(db, run), finished.infer(text), LEAST_SHARE)
    return [_described(finished, topic, share) for topic, share in found]


def _described(finished: FinishedRun, topic: Topic, share: float) -> dict[str, Any]:
    words = finished.top_words(topic.number, LISTED_WORDS)
    return {
        "topic": topic.number,
        "share": share,
        "heading": topic.heading and topic.heading.label,
        "words": [{"word": word, "probability": probability} for word, probability in words],
    }


def ranked(
    finished: FinishedRun, topics: dict[int, Topic], values: np.ndarray, least: float
) -> list[tuple[Topic, float]]:
    """The topics whose value is at least `least`, each with that value, the greatest first."""
    rows = np.flatnonzero(values >= least)
    rows = rows[np.argsort(-values[rows], kind="stable")]
    return [(topics[finished.numbers[row]], float(values[row])) for row in rows]
