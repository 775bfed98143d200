from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.db import Base


class Publication(Base):
    """What a collection's public site shows: the fields of `Choices` that have been given."""

    __tablename__ = "publications"

    collection_id: Mapped[int] = mapped_column(
        ForeignKey("collections.id", ondelete="CASCADE"), primary_key=True
    )
    choices: Mapped[dict[str, Any]] = mapped_column(JSON)


class Withheld(Base):
    """A site that is kept off the public site. So is any that it is later merged into."""

    __tablename__ = "withheld_sites"

    site_id: Mapped[int] = mapped_column(
        ForeignKey("sites.id", ondelete="CASCADE"), primary_key=True
    )
