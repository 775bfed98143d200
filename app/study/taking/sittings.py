"""One participant's meeting with one condition, and how far everyone has got."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any, TypeVar

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.errors import ConflictError, NotFoundError
from app.study.design.plan import LETTERS
from app.study.models import Answer, Cloud, Condition, Item, Participant, Study

Option = TypeVar("Option")


@dataclass(frozen=True)
class Sitting:
    participant: Participant
    number: int  # from 1

    def __post_init__(self) -> None:
        if not 1 <= self.number <= len(self.participant.schedule):
            raise NotFoundError("There is no such sitting.")

    @property
    def _schedule(self) -> dict[str, Any]:
        return self.participant.schedule[self.number - 1]

    @property
    def condition(self) -> Condition:
        return self.participant.study.conditions[self._schedule["condition"]]

    @cached_property
    def items(self) -> list[Item]:
        """In her order."""
        return [self.condition.items[position] for position in self._schedule["items"]]

    @cached_property
    def clouds(self) -> dict[str, Cloud]:
        """By the letters that she sees."""
        shuffled = [self.condition.clouds[position] for position in self._schedule["clouds"]]
        return dict(zip(LETTERS, shuffled, strict=False))

    def shuffled(self, item: Item, options: Sequence[Option]) -> list[Option]:
        """In her own order. Stored answers depend on it, and `random` may change with Python."""
        study, number = self.participant.study, self.participant.number
        hers = f"{study.seed} {number} {self._schedule['condition']} {item.position}"
        order = sorted(range(len(options)), key=lambda at: sha256(f"{hers} {at}".encode()).digest())
        return [options[at] for at in order]

    @property
    def is_open(self) -> bool:
        return self.participant.is_preview or self.number in self.participant.study.open_sittings

    def item_at(self, db: Session, step: int) -> Item:
        """Her `step`th item, if the sitting is open. One query, as every save asks."""
        if not self.is_open:
            raise ConflictError("This sitting is not open. Any answers that were saved are kept.")
        if not 1 <= step <= len(self._schedule["items"]):
            raise NotFoundError("There is no such question in this sitting.")
        wanted = (
            select(Item)
            .join(Condition)
            .where(
                Condition.study_id == self.participant.study_id,
                Condition.position == self._schedule["condition"],
                Item.position == self._schedule["items"][step - 1],
            )
        )
        return db.scalars(wanted).one()

    def progress(self, answered: set[int]) -> list[bool]:
        """For each of her items, whether its id is among the `answered`."""
        return [item.id in answered for item in self.items]


def sittings_of(participant: Participant) -> list[Sitting]:
    return [Sitting(participant, number + 1) for number in range(len(participant.schedule))]


def answered_by(db: Session, participant: Participant) -> set[int]:
    """The ids of the items that she has answered."""
    return set(
        db.scalars(select(Answer.item_id).filter_by(participant_id=participant.id, complete=True))
    )


def answered_in(db: Session, study: Study) -> defaultdict[int, set[int]]:
    """As `answered_by`, for each participant's id."""
    complete = select(Answer.participant_id, Answer.item_id).join(Participant)
    answered = defaultdict(set)
    for row in db.execute(complete.where(Participant.study_id == study.id, Answer.complete)):
        answered[row.participant_id].add(row.item_id)
    return answered
