"""What participants have given, each with its place in her sittings."""

from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.study.models import Answer, Item, Participant, Study
from app.study.taking.participants import participants_of
from app.study.taking.sittings import Sitting, sittings_of

Picks = dict[str, Any]  # in a task's own form, by the letters that she saw


class Response(NamedTuple):
    sitting: Sitting
    step: int
    item: Item
    picks: Picks  # her draft, where it is not `complete`
    complete: bool
    comment: str
    seconds: float
    origin: str


def all_responses(db: Session, study: Study) -> list[Response]:
    """Finished or not: by participant, and then in the order in which she met the items."""
    stored = select(Answer.__table__).join(Participant).where(Participant.study_id == study.id)
    answers = {(row.participant_id, row.item_id): row for row in db.execute(stored)}
    return [
        Response(
            sitting,
            step,
            item,
            row.picks if row.complete else row.draft or {},
            row.complete,
            row.comment,
            row.seconds,
            row.origin,
        )
        for participant in participants_of(db, study)
        for sitting in sittings_of(participant)
        for step, item in enumerate(sitting.items, 1)
        if (row := answers.get((participant.id, item.id)))
    ]


def responses_of(db: Session, study: Study) -> list[Response]:
    """Those that count."""
    return [response for response in all_responses(db, study) if response.complete]
