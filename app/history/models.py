from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.collections.models import InCollection
from app.db import Base, now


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

    id: Mapped[int] = mapped_column(primary_key=True)
    change_id: Mapped[int] = mapped_column(ForeignKey("changes.id", ondelete="CASCADE"), index=True)
    kind: Mapped[str]
    heading_id: Mapped[int | None] = mapped_column(index=True)  # it outlives the heading
    key: Mapped[str] = mapped_column(index=True)
    before: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    after: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
