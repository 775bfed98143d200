from datetime import date, datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from app.collections.models import InCollection
from app.db import Base, now


class Verdict(StrEnum):
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    CLEARED = "cleared"  # takes an earlier decision back


class Origin(StrEnum):
    SUGGESTED = "suggested"
    BULK = "bulk"  # accepted with many others, so nobody has looked at the site itself
    TYPED = "typed"
    IMPORTED = "imported"


class Decision(InCollection, Base):
    """Never changed. The newest row for a site and a heading holds, and undoing deletes rows.

    So two people who decide at once need no lock, and neither's undo touches the other's work.
    """

    __tablename__ = "decisions"
    __table_args__ = (
        Index(None, "site_id", "heading_id"),
        Index(None, "collection_id", "author", "id"),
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
    position: Mapped[int]  # among the site's accepted headings; the main subject is first
    origin: Mapped[str]
    # What MARC's 883 says of a suggested heading. It is text, so that it outlives the run.
    process: Mapped[str]
    suggested_on: Mapped[date | None]
    confidence: Mapped[float | None]
    step: Mapped[str] = mapped_column(index=True)  # rows that are undone together share it
    author: Mapped[str]
    decided_at: Mapped[datetime] = mapped_column(default=now)


class Skip(InCollection, Base):
    """A site that was passed over in the queue, and so goes to its end."""

    __tablename__ = "skipped_sites"

    site_id: Mapped[int] = mapped_column(
        ForeignKey("sites.id", ondelete="CASCADE"), primary_key=True
    )
    skipped_at: Mapped[datetime]
