"""One participant's meeting with one condition, and how far everyone has got."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any, TypeVar

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, selectinload

from app.collections.memoization import remembered
from app.collections.models import Collection
from app.errors import ConflictError, NotFoundError
from app.study.design.plan import LETTERS
from app.study.models import Answer, Cloud, Condition, Item, Participant, Study

Option = TypeVar("Option")
_ANSWERED = select(Answer.item_id).filter_by(participant_id=bindparam("participant"), complete=True)


@dataclass(frozen=True)
class Sitting:
    participant: Participant
    number: int  # from 1
    design: Sequence[Condition] = field(default=(), compare=False)  # in place of the study's own

    def __post_init__(self) -> None:
        if not 1 <= self.number <= len(self.participant.schedule):
            raise NotFoundError("There is no such sitting.")

    @property
    def _schedule(self) -> dict[str, Any]:
        return self.participant.schedule[self.number - 1]

    @property
    def condition(self) -> Condition:
        return (self.design or self.participant.study.conditions)[self._schedule["condition"]]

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

    def item_at(self, step: int) -> Item:
        """Her `step`th item, if the sitting is open."""
        if not self.is_open:
            raise ConflictError("This sitting is not open. Any answers that were saved are kept.")
        if not 1 <= step <= len(self._schedule["items"]):
            raise NotFoundError("There is no such question in this sitting.")
        return self.items[step - 1]

    def progress(self, answered: set[int]) -> list[bool]:
        """For each of her items, whether its id is among the `answered`."""
        return [item.id in answered for item in self.items]


def sitting_to_take(db: Session, participant: Participant, number: int) -> Sitting:
    """An opened study's design never changes, so all its participants' pages share one copy."""
    study = participant.study
    if study.opened_at is None:
        return Sitting(participant, number)

    def load() -> Sequence[Condition]:
        whole = selectinload(Condition.items).undefer(Item.pages), selectinload(Condition.clouds)
        wanted = select(Condition).filter_by(study_id=study.id).order_by(Condition.position)
        with Session(db.connection()) as apart:
            return apart.scalars(wanted.options(*whole)).all()

    collection = Collection(id=study.collection_id)
    design = remembered(collection, f"study {study.id}", study.opened_at, load)
    return Sitting(participant, number, design)


def sittings_of(participant: Participant) -> list[Sitting]:
    return [Sitting(participant, number + 1) for number in range(len(participant.schedule))]


def answered_by(db: Session, participant: Participant) -> set[int]:
    """The ids of the items that she has answered."""
    return set(db.scalars(_ANSWERED, {"participant": participant.id}))


def answered_in(db: Session, study: Study) -> defaultdict[int, set[int]]:
    """As `answered_by`, for each participant's id."""
    complete = select(Answer.participant_id, Answer.item_id).join(Participant)
    answered = defaultdict(set)
    for row in db.execute(complete.where(Participant.study_id == study.id, Answer.complete)):
        answered[row.participant_id].add(row.item_id)
    return answered
