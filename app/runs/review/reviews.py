"""How a line's edits bear on one run of it, whose topics may have changed since they were made."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sqlalchemy.orm import Session

from app.runs.clouds.layout import MOST_WORDS
from app.runs.finished import FinishedRun, open_run
from app.runs.models import EditKind, Run, TopicEdit
from app.runs.naming.offers import Named, Offer
from app.runs.review.lines import edits_of
from app.runs.review.notes import Note, edits_by_topic, note_from

LEADING_WORDS = 10


@dataclass(frozen=True)
class Review:
    note: Note = field(default_factory=Note)
    edits: Sequence[TopicEdit] = ()  # that stand, with those of the topics merged into it
    changed: bool = False  # most of its leading words were not in the cloud that she saw
    gone: Mapping[int, Note] = field(default_factory=dict)  # reviewed topics that dissolved into it
    merging_into: int | None = None  # at the next update

    @property
    def is_in_doubt(self) -> bool:
        return self.changed or bool(self.gone)

    @property
    def is_done(self) -> bool:
        return (self.note.is_review or bool(self.merging_into)) and not self.is_in_doubt

    @property
    def words_seen(self) -> list[str]:
        return (_last_judged(self.edits) or {}).get("words", [])

    def suggestion(self, found: Offer | None) -> Offer | None:
        """Once she has worked on a topic, it keeps the suggestion that she saw."""
        if (seen := _last_judged(self.edits)) is None or self.changed:
            return found
        if seen["suggestion"]:
            return Offer(*seen["suggestion"])
        return None if self.note.is_review else found


def sight_of(
    finished: FinishedRun, topic: int, suggestion: Sequence[Any] | None, word: str = ""
) -> dict[str, Any]:
    """What `TopicEdit.seen` keeps: the topic's cloud and suggestion, and its share of a word."""
    words = [finished.vocabulary[column] for column in finished.leading(topic, MOST_WORDS)]
    seen: dict[str, Any] = {"words": words, "suggestion": suggestion}
    if word:
        seen["share"] = float(finished.word_shares(word)[finished.row(topic)])
    return seen


def recall_sights(db: Session, earlier: Run) -> None:
    """Release 1 did not keep what she saw, but the run that she saw it in may still be there."""
    for edit in (edit for edit in edits_of(db, earlier) if edit.seen is None):
        for run in (db.get(Run, edit.run_id), earlier):
            if run and run.has_files and edit.topic in (finished := open_run(run)).rows:
                word = edit.text if edit.kind == EditKind.PUSH else ""
                shown = Named.by_words(
                    finished.snapshot, finished.measures.links[finished.row(edit.topic)]
                )
                edit.seen = sight_of(finished, edit.topic, shown.suggestion, word)
                break


def reviews_of(run: Run, edits: Sequence[TopicEdit]) -> dict[int, Review]:
    """By topic number, for the run's topics that any edit bears on."""
    finished, standing = open_run(run), [edit for edit in edits if not edit.undone]
    by_topic = edits_by_topic(standing, lambda merge: merge.absorbed not in finished.rows)
    gone = _dissolved(run, finished, by_topic)
    waiting = {edit.absorbed: edit.topic for edit in standing if edit.absorbed}
    reviews = {}
    for number in {*by_topic, *gone, *waiting} & finished.rows.keys():
        own = by_topic.get(number, [])
        note = note_from(own)
        changed = note != Note() and _has_changed(finished, number, own)
        reviews[number] = Review(note, own, changed, gone.get(number, {}), waiting.get(number))
    return reviews


def _last_judged(edits: Sequence[TopicEdit]) -> dict[str, Any] | None:
    """What she saw at her latest review or, failing one, at her latest edit."""
    known = [edit for edit in edits if edit.seen]
    latest = [edit for edit in known if edit.is_review] or known
    return latest[-1].seen if latest else None


def _has_changed(finished: FinishedRun, topic: int, edits: Sequence[TopicEdit]) -> bool:
    """Words that she brought in herself, by a pull or a merge, are no change."""
    if (seen := _last_judged(edits)) is None:
        return False
    expected = set(seen["words"])
    for edit in edits:
        if edit.kind == EditKind.PULL:
            expected.add(edit.text)
        elif edit.kind == EditKind.MERGE and edit.seen:
            expected.update(edit.seen["words"], edit.seen.get("absorbed", ()))
    leading = [finished.vocabulary[column] for column in finished.leading(topic, LEADING_WORDS)]
    return 2 * len(expected.intersection(leading)) < len(leading)


def _dissolved(
    run: Run, finished: FinishedRun, by_topic: Mapping[int, list[TopicEdit]]
) -> dict[int, dict[int, Note]]:
    """The notes of topics that are gone, under the topic that has most of their words, until she
    has reviewed that one knowing it."""
    told: dict[int, int] = {}
    for edit in (edit for edits in by_topic.values() for edit in edits if edit.seen):
        for number in (edit.seen or {}).get("gone", ()):
            told[number] = max(told.get(number, 0), edit.id)
    gone: dict[int, dict[int, Note]] = defaultdict(dict)
    for number, edits in by_topic.items():
        is_later = number >= finished.model.next_number and edits[0].run_id > run.id
        if number in finished.rows or is_later or told.get(number, 0) > edits[-1].id:
            continue
        if (seen := _last_judged(edits)) and (note := note_from(edits)) != Note():
            held = np.sum([finished.word_shares(w) for w in seen["words"][:LEADING_WORDS]], axis=0)
            gone[finished.numbers[int(held.argmax())]][number] = note
    return gone
