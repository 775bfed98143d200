"""The answers that count, with the participants' letters turned back into topics."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.study.models import Answer, Item, Participant, Study
from app.study.participants import participants_of
from app.study.scores import Scores, score
from app.study.sittings import Sitting, sittings_of

RAW_COLUMNS = (
    *("participant", "run", "site", "topic", "percent", "comment"),
    *("group", "sitting", "step", "letter", "model_percent", "assigned", "seconds", "origin"),
)


class Response(NamedTuple):
    sitting: Sitting
    step: int
    item: Item
    picks: dict[int, float]  # by topic number
    shares: dict[int, float]  # the model's, for every topic on offer
    comment: str
    seconds: float
    origin: str

    @property
    def scores(self) -> Scores:
        return score(self.picks, set(self.item.assigned), self.shares)


def responses_of(db: Session, study: Study) -> list[Response]:
    """By participant, and then in the order in which she met the sites."""
    complete = select(Answer.__table__).join(Participant)
    rows = db.execute(complete.where(Participant.study_id == study.id, Answer.complete))
    answers = {(row.participant_id, row.item_id): row for row in rows}
    shares = {
        item: dict(zip((cloud.topic for cloud in condition.clouds), item.shares, strict=True))
        for condition in study.conditions
        for item in condition.items
    }
    return [
        Response(
            sitting,
            step,
            item,
            {sitting.clouds[letter].topic: percent for letter, percent in row.picks.items()},
            shares[item],
            row.comment,
            row.seconds,
            row.origin,
        )
        for participant in participants_of(db, study)
        for sitting in sittings_of(participant)
        for step, item in enumerate(sitting.items, 1)
        if (row := answers.get((participant.id, item.id)))
    ]


def raw_rows(db: Session, study: Study) -> Iterator[list[object]]:
    """Under `RAW_COLUMNS`: a row for each topic chosen, or one with no topic where none fits."""
    for response in responses_of(db, study):
        sitting, item = response.sitting, response.item
        letters = {cloud.topic: letter for letter, cloud in sitting.clouds.items()}
        shared = {
            "participant": sitting.participant.code,
            "run": sitting.condition.run_id,
            "site": item.key,
            "comment": response.comment,
            "group": sitting.participant.group,
            "sitting": sitting.number,
            "step": response.step,
            "seconds": round(response.seconds, 1) or None,
            "origin": response.origin,
        }
        chosen = [
            {
                "topic": topic,
                "percent": f"{percent:g}",
                "letter": letters[topic],
                "model_percent": round(100 * response.shares[topic], 2),
                "assigned": "yes" if topic in item.assigned else "no",
            }
            for topic, percent in response.picks.items()
        ]
        for pick in chosen or [{}]:
            yield list(map((shared | pick).get, RAW_COLUMNS))
