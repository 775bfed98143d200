from datetime import datetime

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.db import Base


class Edit(Base):
    """What a person typed for one element of one site. An empty list says that it has none."""

    __tablename__ = "metadata_edits"

    site_id: Mapped[int] = mapped_column(
        ForeignKey("sites.id", ondelete="CASCADE"), primary_key=True
    )
    element: Mapped[str] = mapped_column(primary_key=True)
    # None once it is taken back. The row stays, to say when the site's record last changed.
    texts: Mapped[list[str] | None] = mapped_column(JSON(none_as_null=True))
    author: Mapped[str]
    edited_at: Mapped[datetime]


class Default(Base):
    """An element's value for a whole collection, or the address of its Wayback."""

    __tablename__ = "metadata_defaults"

    collection_id: Mapped[int] = mapped_column(
        ForeignKey("collections.id", ondelete="CASCADE"), primary_key=True
    )
    element: Mapped[str] = mapped_column(primary_key=True)
    texts: Mapped[list[str]]


class RemovedField(Base):
    """A subject field of a site's own record that a cataloguer has struck out."""

    __tablename__ = "removed_fields"

    site_id: Mapped[int] = mapped_column(
        ForeignKey("sites.id", ondelete="CASCADE"), primary_key=True
    )
    key: Mapped[str] = mapped_column(primary_key=True)
