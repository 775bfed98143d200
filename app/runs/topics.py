"""A run's topics as people see them: the model's words and links, under the librarian's notes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.headings.models import Heading
from app.runs.finished import FinishedRun, open_run
from app.runs.models import Run
from app.runs.notes import Note, topic_notes
from app.runs.snapshot import FrozenHeading

LISTED_WORDS = 20
LEAST_SHARE = 0.01  # of a text, for a topic to be listed as one of its own


@dataclass(frozen=True)
class Topic:
    number: int
    share: float
    words: list[str]  # the top twenty
    heading: FrozenHeading | None
    linked: bool  # the run itself found it a heading
    note: Note
    coherence: float
    distinctness: float  # 1 less its cosine with the nearest topic

    @property
    def title(self) -> str:
        return self.note.name or (self.heading.label if self.heading else self.gist)

    @property
    def is_junk(self) -> bool:
        return self.note.verdict == "junk"

    @property
    def gist(self) -> str:
        return ", ".join(self.words[:3])


def topics_of(db: Session, run: Run) -> dict[int, Topic]:
    """By number, the largest topic first."""
    finished, notes = open_run(run), topic_notes(db, run)
    confirmed = _confirmed_headings(db, notes)
    similarity = finished.measures.similarity
    distinctness = 1 - (similarity - np.diag(similarity.diagonal())).max(axis=1)
    topics = {}
    for row in np.argsort(-finished.shares, kind="stable").tolist():
        number = finished.numbers[row]
        note = notes.get(number, Note())
        topics[number] = Topic(
            number,
            float(finished.shares[row]),
            [finished.vocabulary[word] for word in finished.top_columns[row][:LISTED_WORDS]],
            confirmed.get(note.heading_id) if note.confirmed else _linked(finished, row),
            bool(finished.linked[row] >= 0),
            note,
            float(finished.measures.coherence[row]),
            float(distinctness[row]),
        )
    return topics


def _confirmed_headings(db: Session, notes: dict[int, Note]) -> dict[int | None, FrozenHeading]:
    """From today's headings, since one may have been made after the run."""
    ids = {note.heading_id for note in notes.values() if note.heading_id}
    rows = db.execute(select(Heading.id, Heading.label, Heading.uri).where(Heading.id.in_(ids)))
    return {row.id: FrozenHeading(*row) for row in rows}


def _linked(finished: FinishedRun, row: int) -> FrozenHeading | None:
    column = finished.linked[row]
    return finished.snapshot.headings[column] if column >= 0 else None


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
