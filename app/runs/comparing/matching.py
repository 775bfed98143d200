"""Which topics of one run became which topics of another."""

from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy.orm import Session

from app.runs.finished import FinishedRun, open_run
from app.runs.models import Run
from app.runs.review.lines import edits_of
from app.runs.store import UNSUPERVISED
from app.runs.training.updating import weights_over
from app.vectors import cosines, unit_rows

FATES = ("changed", "split", "new", "gone", "kept")
RELATED = 0.5  # the cosine from which two topics are versions of one
SAME = 0.85


class Match(NamedTuple):
    fate: str
    earlier: int | None
    later: tuple[int, ...]  # for a topic that is gone, the one most like it, if any is
    similarity: float | None


def changes_between(db: Session, earlier: Run, later: Run) -> tuple[list[Match], set[int]]:
    """What became of each topic, and which topics a librarian had edited in between."""
    before, after = open_run(earlier), open_run(later)
    continued = later.line_id == earlier.line_id
    told = set(earlier.applied) ^ set(later.applied) if continued else set()
    edited = {edit.topic for edit in edits_of(db, later) if edit.id in told}
    similarity = similarity_between(before, after)
    return match_topics(similarity, before.numbers, after.numbers, continued, edited), edited


def similarity_between(earlier: FinishedRun, later: FinishedRun) -> np.ndarray:
    """Earlier topics × later topics, over the later run's words."""
    before, idf = weights_over(earlier, later.snapshot), later.snapshot.idf
    return cosines(unit_rows(before, idf), unit_rows(later.model.word_weights, idf))


def match_topics(
    similarity: np.ndarray,
    earlier: Sequence[int],
    later: Sequence[int],
    continued: bool = False,
    edited: Container[int] = (),
) -> list[Match]:
    """Each later topic descends from the earlier one most like it, if any is like it.

    Where the later run `continued` the earlier, a topic descends from the one with its number.
    """
    rows = {number: row for row, number in enumerate(earlier)}
    heirs: list[list[int]] = [[] for _ in earlier]
    new = []
    for column, number in enumerate(later):
        if continued and number in rows:
            heirs[rows[number]].append(column)
        elif similarity[:, column].max() >= RELATED:
            heirs[similarity[:, column].argmax()].append(column)
        else:
            new.append(Match("new", None, (number,), None))
    return new + [
        _fate(number, similarity[row], heirs[row], later, number in edited)
        for number, row in rows.items()
    ]


def _fate(
    number: int, likeness: np.ndarray, heirs: list[int], later: Sequence[int], edited: bool
) -> Match:
    if not heirs:
        if likeness.max() < RELATED:
            return Match("gone", number, (), None)
        return Match("gone", number, (later[int(likeness.argmax())],), float(likeness.max()))
    heirs = sorted(heirs, key=lambda column: -likeness[column])
    closest = float(likeness[heirs[0]])
    fate = "split" if len(heirs) > 1 else "kept" if closest >= SAME and not edited else "changed"
    return Match(fate, number, tuple(later[column] for column in heirs), closest)


def words_lost(one: FinishedRun, topic: int, other: FinishedRun, counterpart: int) -> list[str]:
    """Words of a topic's top twenty that are not even in its counterpart's top forty."""
    keys = {other.analyser.keys[word] for word in other.top_columns[other.row(counterpart)][:40]}
    top = one.top_columns[one.row(topic)][:20]
    return [one.vocabulary[word] for word in top if one.analyser.keys[word] not in keys]


def usual_counterpart(run: Run, others: Sequence[Run]) -> int | None:
    """The run that it continues, or the one before it, or an unsupervised one. Newest first."""
    before = [other for other in others if other.id < run.id]
    yardsticks = [other for other in others if other.preset == UNSUPERVISED]
    return run.earlier_id or next((one.id for one in (*before, *yardsticks, *others)), None)
