from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from app.collections.models import InCollection
from app.db import Base


class WordSettings(Base):
    """A collection has no row until someone changes a setting. `Rules` explains the columns."""

    __tablename__ = "word_settings"

    collection_id: Mapped[int] = mapped_column(
        ForeignKey("collections.id", ondelete="CASCADE"), primary_key=True
    )
    least_count: Mapped[int | None]
    least_sites: Mapped[int | None]
    most_sites: Mapped[float]
    names: Mapped[str]


class WordChoice(InCollection, Base):
    """A librarian's word on a term, which overrules the stop list and the limits."""

    __tablename__ = "word_choices"
    __table_args__ = (UniqueConstraint("collection_id", "key"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str]
    word: Mapped[str]
    choice: Mapped[str]


class WantedWord(InCollection, Base):
    """A term that someone paired with a heading, so it is joined and kept however rare."""

    __tablename__ = "wanted_words"
    __table_args__ = (UniqueConstraint("collection_id", "key"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str]
    word: Mapped[str]
