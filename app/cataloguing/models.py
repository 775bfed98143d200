from datetime import date, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, Dialect, ForeignKey, Index, TypeDecorator
from sqlalchemy.orm import Mapped, mapped_column

from app.collections.models import InCollection
from app.db import Base, now
from app.subjects.strings import Chain, Subdivision


class Verdict(StrEnum):
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    CLEARED = "cleared"  # takes an earlier decision back


class Origin(StrEnum):
    SUGGESTED = "suggested"
    BULK = "bulk"  # accepted with many others, so nobody has looked at the site itself
    TYPED = "typed"
    IMPORTED = "imported"


class StepKind(StrEnum):
    DECISION = "decision"
    ORDER = "order"
    BULK = "bulk"
    IMPORT = "import"


class Chains(TypeDecorator[list[Chain]]):
    impl = JSON
    cache_ok = True

    def process_result_value(self, value: Any, dialect: Dialect) -> list[Chain]:
        return [tuple(Subdivision(*part) for part in chain) for chain in value or []]


class Decision(InCollection, Base):
    """The newest row for a site and a heading holds, and undoing deletes rows.

    Only its `position` ever changes, so nobody's undo touches another's work.
    """

    __tablename__ = "decisions"
    __table_args__ = (
        Index(None, "site_id", "heading_id"),
        {
            "sqlite_autoincrement": True,
            "info": {"rows": "cataloguing decisions", "history of": ("site_id", "heading_id")},
        },
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    site_id: Mapped[int] = mapped_column(ForeignKey("sites.id", ondelete="CASCADE"))
    heading_id: Mapped[int] = mapped_column(
        ForeignKey("headings.id", ondelete="CASCADE"), index=True
    )
    verdict: Mapped[str]
    # One chain for each field that the heading gives, and none for the bare heading alone.
    subdivisions: Mapped[list[Chain]] = mapped_column(Chains, server_default="[]")
    position: Mapped[int]  # among the site's accepted headings; the main subject is first
    origin: Mapped[str]
    # What MARC's 883 says of a suggested heading. It is text, so that it outlives the run.
    process: Mapped[str]
    suggested_on: Mapped[date | None]
    confidence: Mapped[float | None]
    overrules: Mapped[int | None]  # the id of a colleague's decision that this goes against
    step: Mapped[str] = mapped_column(index=True)  # the key of its `Step`
    author: Mapped[str]
    decided_at: Mapped[datetime] = mapped_column(default=now)


class Step(InCollection, Base):
    """What one undo takes back: some decisions, or a change of order."""

    __tablename__ = "decision_steps"
    __table_args__ = (Index(None, "collection_id", "author", "id"), {"info": {"rows": ""}})

    id: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(unique=True)
    kind: Mapped[str]
    title: Mapped[str]  # of a batch: "Import subjects from old.mrc"
    author: Mapped[str]
    # A name can pass to a new account, and an id cannot. It stays when the account is removed.
    author_id: Mapped[int | None]
    made_at: Mapped[datetime] = mapped_column(default=now)
    # A change of order has its site, and the ids of the headings `before` and `after`.
    site_id: Mapped[int | None] = mapped_column(
        ForeignKey("sites.id", ondelete="CASCADE"), index=True
    )
    orders: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))


class Amendment(Base):
    """When a site's subjects last changed in a way that leaves no decision: an undo or a move."""

    __tablename__ = "amended_sites"
    __table_args__ = ({"info": {"rows": ""}},)

    site_id: Mapped[int] = mapped_column(
        ForeignKey("sites.id", ondelete="CASCADE"), primary_key=True
    )
    amended_at: Mapped[datetime]


class Skip(InCollection, Base):
    """A site that was passed over in the queue, and so goes to its end."""

    __tablename__ = "skipped_sites"

    site_id: Mapped[int] = mapped_column(
        ForeignKey("sites.id", ondelete="CASCADE"), primary_key=True
    )
    skipped_at: Mapped[datetime]


class Hold(InCollection, Base):
    """A site that is on someone's desk, and so is handed to nobody else."""

    __tablename__ = "held_sites"
    __table_args__ = ({"info": {"rows": ""}},)

    site_id: Mapped[int] = mapped_column(
        ForeignKey("sites.id", ondelete="CASCADE"), primary_key=True
    )
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    until: Mapped[datetime]
