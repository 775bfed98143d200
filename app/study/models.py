"""A study keeps its own copy of all that it shows and scores, so no later change reaches it."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, BigInteger, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.collections.models import InCollection
from app.db import Base, now

PREVIEW = 0  # the number of the participant whom the organiser plays


class Origin(StrEnum):
    BROWSER = "browser"
    PAPER = "paper"
    SIMULATED = "simulated"


class Study(InCollection, Base):
    __tablename__ = "studies"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    task: Mapped[str]
    title: Mapped[str]
    instructions: Mapped[str]
    consent: Mapped[str]
    seed: Mapped[int]
    site_count: Mapped[int]  # the items of a sitting
    topic_count: Mapped[int]  # what an item offers; of headings, the most from one source
    # What gave the headings of a pool: each has a `name`, a `kind` and `notes`.
    sources: Mapped[list[dict[str, Any]]] = mapped_column(JSON, default=list)
    threshold: Mapped[float]  # the share of a site at which a topic counts as assigned
    counterbalanced: Mapped[bool]
    same_sites: Mapped[bool]
    rejected_sites: Mapped[list[int]] = mapped_column(JSON, default=list)
    open_sittings: Mapped[list[int]] = mapped_column(JSON, default=list)
    # A withdrawn participant's number is never given out again: it may stand on a paper sheet.
    last_participant: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[datetime] = mapped_column(default=now)
    opened_at: Mapped[datetime | None]

    conditions: Mapped[list["Condition"]] = relationship(order_by="Condition.position")

    @property
    def state(self) -> str:
        if self.opened_at is None:
            return "draft"
        return "open" if self.open_sittings else "closed"


class Condition(InCollection, Base):
    """What one sitting shows: a run's topics, or the pooled headings of all sources.

    It belongs to the collection directly, so that deleting the collection removes it in the same
    step as its run. Reached only through the study, PostgreSQL would find the run still in use.
    """

    __tablename__ = "study_conditions"

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id", ondelete="CASCADE"), index=True)
    position: Mapped[int]
    run_id: Mapped[int | None] = mapped_column(ForeignKey("runs.id"), index=True)
    preset: Mapped[str]
    rejected_topics: Mapped[list[int]] = mapped_column(JSON, default=list)

    items: Mapped[list["Item"]] = relationship(
        order_by="Item.position", cascade="all, delete-orphan"
    )
    clouds: Mapped[list["Cloud"]] = relationship(
        order_by="Cloud.topic", cascade="all, delete-orphan"
    )


class InCondition:
    condition_id: Mapped[int] = mapped_column(
        ForeignKey("study_conditions.id", ondelete="CASCADE"), index=True
    )


class Cloud(InCondition, Base):
    """A topic that is on offer throughout a sitting."""

    __tablename__ = "study_clouds"

    id: Mapped[int] = mapped_column(primary_key=True)
    topic: Mapped[int]
    name: Mapped[str]
    layout: Mapped[list[list[Any]]] = mapped_column(JSON)  # the fields of each `Placed` word


class Item(InCondition, Base):
    """One question of a condition. Most are about a site."""

    __tablename__ = "study_items"

    id: Mapped[int] = mapped_column(primary_key=True)
    position: Mapped[int]
    site_id: Mapped[int | None]  # no foreign key: the site may be merged or deleted
    key: Mapped[str]
    title: Mapped[str]
    url: Mapped[str]
    pages: Mapped[list[dict[str, str]]] = mapped_column(JSON, deferred=True)  # title and digest
    content: Mapped[dict[str, Any]]  # the task's own: what is offered, and what is right


class Participant(Base):
    __tablename__ = "study_participants"
    __table_args__ = (UniqueConstraint("study_id", "number"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id", ondelete="CASCADE"))
    number: Mapped[int]
    group: Mapped[str]
    secret: Mapped[str | None] = mapped_column(unique=True)  # None once her link is revoked
    # For each sitting, by position: its `condition`, and its `items` and `clouds` in her order.
    schedule: Mapped[list[dict[str, Any]]] = mapped_column(JSON)
    consented_at: Mapped[datetime | None]
    practice: Mapped[dict[str, Any] | None]
    created_at: Mapped[datetime] = mapped_column(default=now)

    study: Mapped[Study] = relationship(lazy="joined")

    @property
    def code(self) -> str:
        return f"P{self.number}"

    @property
    def is_preview(self) -> bool:
        return self.number == PREVIEW


class Answer(Base):
    __tablename__ = "study_answers"

    participant_id: Mapped[int] = mapped_column(
        ForeignKey("study_participants.id", ondelete="CASCADE"), primary_key=True
    )
    item_id: Mapped[int] = mapped_column(
        ForeignKey("study_items.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    # Both go by the letters that she saw. Only `picks` counts, and it is whole or None.
    picks: Mapped[dict[str, Any] | None] = mapped_column(JSON)
    draft: Mapped[dict[str, Any] | None]  # what stood on her page, right or not
    complete: Mapped[bool]  # whether there are picks
    comment: Mapped[str]
    seconds: Mapped[float]
    origin: Mapped[str]
    stamp: Mapped[int] = mapped_column(BigInteger)  # when she made it, in milliseconds since 1970
    writer: Mapped[str]  # the open page, or the import, that made this version
    serial: Mapped[int]  # how many changes that page had made
