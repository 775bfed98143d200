from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from app.collections.models import InCollection
from app.db import Base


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
