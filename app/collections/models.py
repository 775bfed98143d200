from datetime import datetime
from pathlib import Path

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.db import Base, now
from app.settings import data_folder


class Collection(Base):
    __tablename__ = "collections"
    # An id names a folder and keys caches, so it is never used twice.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    slug: Mapped[str] = mapped_column(unique=True)
    description: Mapped[str] = mapped_column(default="")
    language: Mapped[str] = mapped_column(default="en")
    created_at: Mapped[datetime] = mapped_column(default=now)
    # Each counts the changes to one thing that a run is made from. See `store.touch`.
    sites_revision: Mapped[int] = mapped_column(default=0)
    headings_revision: Mapped[int] = mapped_column(default=0)
    words_revision: Mapped[int] = mapped_column(default=0)
    pairs_revision: Mapped[int] = mapped_column(default=0)

    @property
    def revisions(self) -> dict[str, int]:
        return {
            "sites": self.sites_revision,
            "headings": self.headings_revision,
            "words": self.words_revision,
            "pairs": self.pairs_revision,
        }

    def folder(self, *parts: str) -> Path:
        """Where its files lie. They go when the collection goes."""
        return data_folder("collections", str(self.id), *parts)


class InCollection:
    """Gives a table's rows to a collection, with which they are deleted."""

    collection_id: Mapped[int] = mapped_column(
        ForeignKey("collections.id", ondelete="CASCADE"), index=True
    )
