from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from app.collections.models import InCollection
from app.db import Base, now


class Derivation(InCollection, Base):
    """The pairs that one heading's record gives: each field's terms, with their counts."""

    __tablename__ = "derived_pairs"
    __table_args__ = ({"info": {"rows": ""}},)

    heading_id: Mapped[int] = mapped_column(
        ForeignKey("headings.id", ondelete="CASCADE"), primary_key=True
    )
    digest: Mapped[str]  # of the record, and of the phrases that it was read with
    counts: Mapped[dict[str, Any]]


class FieldWeights(Base):
    __tablename__ = "field_weights"

    collection_id: Mapped[int] = mapped_column(
        ForeignKey("collections.id", ondelete="CASCADE"), primary_key=True
    )
    weights: Mapped[dict[str, Any]]


class PairEdit(InCollection, Base):
    """What lies on top of one pair now. `weights.Edit` explains the columns."""

    __tablename__ = "pair_edits"
    __table_args__ = (
        UniqueConstraint("heading_id", "key"),
        Index(None, "collection_id", "key"),
        {"info": {"rows": "edits to its words"}},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    heading_id: Mapped[int] = mapped_column(ForeignKey("headings.id", ondelete="CASCADE"))
    key: Mapped[str]
    word: Mapped[str]
    added: Mapped[bool]
    weight: Mapped[float | None]
    blocked: Mapped[bool]
    credit: Mapped[str]


class Change(InCollection, Base):
    """One action in the history, which is undone and redone as a whole."""

    __tablename__ = "changes"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    summary: Mapped[str]
    author: Mapped[str]
    origin: Mapped[str]  # where it was made, if not in the editor
    made_at: Mapped[datetime] = mapped_column(default=now)
    undone_by: Mapped[str | None]
    undone_at: Mapped[datetime | None]
    revision: Mapped[int] = mapped_column(index=True)  # rises when it is made, undone or redone


class Step(Base):
    """One thing that a change altered. A state of None means that nothing was stored."""

    __tablename__ = "change_steps"
    __table_args__ = ({"info": {"rows": ""}},)

    id: Mapped[int] = mapped_column(primary_key=True)
    change_id: Mapped[int] = mapped_column(ForeignKey("changes.id", ondelete="CASCADE"), index=True)
    kind: Mapped[str]
    heading_id: Mapped[int | None] = mapped_column(
        ForeignKey("headings.id", ondelete="CASCADE"), index=True
    )
    key: Mapped[str] = mapped_column(index=True)
    before: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    after: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))


class Candidate(InCollection, Base):
    """A word that another part of the application offers for a heading."""

    __tablename__ = "candidate_words"
    __table_args__ = (UniqueConstraint("heading_id", "source", "key"), {"info": {"rows": ""}})

    id: Mapped[int] = mapped_column(primary_key=True)
    heading_id: Mapped[int] = mapped_column(ForeignKey("headings.id", ondelete="CASCADE"))
    source: Mapped[str]
    key: Mapped[str]
    word: Mapped[str]
    score: Mapped[float]
    reason: Mapped[str]


class Dismissal(InCollection, Base):
    """A word that is not to be offered for a heading again, from any source."""

    __tablename__ = "dismissed_words"
    __table_args__ = (UniqueConstraint("heading_id", "key"), {"info": {"rows": ""}})

    id: Mapped[int] = mapped_column(primary_key=True)
    heading_id: Mapped[int] = mapped_column(ForeignKey("headings.id", ondelete="CASCADE"))
    key: Mapped[str]
    word: Mapped[str]
