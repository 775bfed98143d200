from copy import deepcopy
from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey, Index, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column, validates

from app.collections.models import InCollection
from app.db import Base
from app.headings.identifiers import LOCAL, vocabulary_name
from app.headings.labels import label_key, search_key
from app.headings.record import RECORD_FIELDS, HeadingRecord, Kind


class Heading(InCollection, Base):
    """A collection's own copy of a record. `HeadingRecord` explains the fields that they share."""

    __tablename__ = "headings"
    __table_args__ = (
        UniqueConstraint("collection_id", "uri"),
        Index(None, "collection_id", "key"),
        # Runs remember their headings by id, so an id is never used twice.
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    # None for one that is on no list, and was only ever rejected: see `cataloguing.outsiders`.
    collection_id: Mapped[int] = mapped_column(
        ForeignKey("collections.id", ondelete="CASCADE"), index=True, nullable=True
    )
    label: Mapped[str]
    key: Mapped[str]  # see `label_key`
    words: Mapped[str]  # of its label and variants, as searches spell them, each after a space
    uri: Mapped[str | None]
    vocabulary: Mapped[str] = mapped_column(default=LOCAL)
    kind: Mapped[str] = mapped_column(default=Kind.TOPIC)
    kind_assumed: Mapped[bool] = mapped_column(default=True)
    subfields: Mapped[list[list[str]]] = mapped_column(JSON, default=list)
    first_indicator: Mapped[str] = mapped_column(default=" ")
    variants: Mapped[list[str]] = mapped_column(default=list)
    broader: Mapped[list[str]] = mapped_column(default=list)
    narrower: Mapped[list[str]] = mapped_column(default=list)
    related: Mapped[list[str]] = mapped_column(default=list)
    unnamed: Mapped[list[list[str]]] = mapped_column(JSON, default=list)
    notes: Mapped[list[str]] = mapped_column(default=list)
    source_notes: Mapped[list[str]] = mapped_column(default=list)
    description: Mapped[str] = mapped_column(default="")
    subdivision: Mapped[bool] = mapped_column(default=False)
    deprecated: Mapped[bool] = mapped_column(default=False)
    replacement: Mapped[str | None]
    complete: Mapped[bool] = mapped_column(default=False)
    sourced: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    uri_assumed: Mapped[bool] = mapped_column(default=False, server_default=false())
    # The strings and URIs that a librarian has said mean this heading, so that none comes back.
    aliases: Mapped[list[str]] = mapped_column(default=list, server_default="[]")
    kept_local: Mapped[bool] = mapped_column(default=False, server_default=false())
    # The records that a typed heading may mean, while they wait for a librarian's choice.
    candidates: Mapped[list[dict[str, Any]] | None] = mapped_column(JSON(none_as_null=True))
    # Counts changes, so that an edit made from a stale form is noticed.
    version: Mapped[int] = mapped_column(default=1)
    edited_by: Mapped[str] = mapped_column(default="")
    edited_at: Mapped[datetime | None]

    @validates("label", "variants")
    def _keep_keys(self, name: str, value: Any) -> Any:
        label, variants = (value, self.variants) if name == "label" else (self.label, value)
        self.key = label_key(label or "")
        self.words = " " + search_key(" ".join([label or "", *(variants or [])]))
        return value

    @property
    def vocabulary_name(self) -> str:
        return vocabulary_name(self.vocabulary)

    @property
    def is_authority_record(self) -> bool:
        """Such a record is kept as it came, where any other can be edited."""
        return self.complete and self.uri is not None

    def as_record(self) -> HeadingRecord:
        return HeadingRecord(**{name: deepcopy(getattr(self, name)) for name in RECORD_FIELDS})


class MergedHeading(InCollection, Base):
    """Where a heading went, for the runs and links that still know it by its id."""

    __tablename__ = "merged_headings"
    __table_args__ = ({"info": {"rows": ""}},)

    former_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    heading_id: Mapped[int] = mapped_column(
        ForeignKey("headings.id", ondelete="CASCADE"), index=True
    )


class DismissedHeading(InCollection, Base):
    """A heading that is not to be proposed for the collection again."""

    __tablename__ = "dismissed_headings"
    __table_args__ = (UniqueConstraint("collection_id", "uri"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    uri: Mapped[str]
    label: Mapped[str]
