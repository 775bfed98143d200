"""A run's topics as people see them: the model's words and links, under the librarian's notes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.headings.models import Heading
from app.runs.finished import FinishedRun, open_run
from app.runs.lines import edits_of
from app.runs.models import Run
from app.runs.notes import Note
from app.runs.reviews import Review, reviews_of
from app.runs.snapshot import FrozenHeading

UNREVIEWED = Review()
LISTED_WORDS = 20
LEAST_SHARE = 0.01  # of a text, for a topic to be listed as one of its own


@dataclass(frozen=True)
class Topic:
    number: int
    share: float
    words: list[str]  # the top twenty
    heading: FrozenHeading | None
    linked: bool  # the run itself found it a heading
    review: Review
    coherence: float
    distinctness: float  # 1 less its cosine with the nearest topic

    @property
    def note(self) -> Note:
        return self.review.note

    @property
    def title(self) -> str:
        return self.note.name or (self.heading.label if self.heading else self.gist)

    @property
    def is_named(self) -> bool:
        """By a person: with a name, or a confirmed heading."""
        return bool(self.note.name or (self.note.confirmed and self.heading))

    @property
    def is_junk(self) -> bool:
        return self.note.verdict == "junk"

    @property
    def gist(self) -> str:
        return ", ".join(self.words[:3])


def topics_of(db: Session, run: Run) -> dict[int, Topic]:
    """By number, the largest topic first."""
    finished, reviews = open_run(run), reviews_of(run, edits_of(db, run))
    heading_ids = {
        number: reviews.get(number, UNREVIEWED).heading_id(finished.suggested(number))
        for number in finished.numbers
    }
    headings = todays_headings(db, heading_ids.values())
    topics = {}
    for row in np.argsort(-finished.shares, kind="stable").tolist():
        number = finished.numbers[row]
        topics[number] = Topic(
            number,
            float(finished.shares[row]),
            [finished.vocabulary[word] for word in finished.top_columns[row][:LISTED_WORDS]],
            headings.get(heading_ids[number]),
            bool(finished.linked[row] >= 0),
            reviews.get(number, UNREVIEWED),
            float(finished.measures.coherence[row]),
            1 - float(finished.nearest.similarity[row]),
        )
    return topics


def todays_headings(db: Session, ids: Iterable[int | None]) -> dict[int | None, FrozenHeading]:
    """Under their present labels, and without those that have been removed."""
    wanted = Heading.id.in_(set(filter(None, ids)))
    rows = db.execute(select(Heading.id, Heading.label, Heading.uri).where(wanted))
    return {row.id: FrozenHeading(*row) for row in rows}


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
