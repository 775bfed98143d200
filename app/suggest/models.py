from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.db import Base


class SuggestionSettings(Base):
    """A collection has no row until someone chooses, and then takes headings from LCSH."""

    __tablename__ = "suggestion_settings"

    collection_id: Mapped[int] = mapped_column(
        ForeignKey("collections.id", ondelete="CASCADE"), primary_key=True
    )
    vocabulary: Mapped[str]  # its code; empty where the collection is confined to its list
