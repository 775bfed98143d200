from datetime import datetime
from enum import StrEnum
from typing import TYPE_CHECKING

from sqlalchemy import JSON, ColumnElement, ForeignKey, UniqueConstraint
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, mapped_column

from app.collections.models import InCollection
from app.db import Base, now

if TYPE_CHECKING:
    from pymarc import Record


class Kind(StrEnum):
    """How a site came to be."""

    NAMED = "named"  # a row or a folder named it
    SEED = "seed"  # a seed list or a catalogue record gave its address
    HOST = "host"  # an archive had pages on this host that no seed covers


class Inclusion(StrEnum):
    """Why a site is left out, in the order in which that is asked."""

    NO_PAGES = "no-pages"
    BY_CHOICE = "by-choice"
    THIRD_PARTY = "third-party"
    TOO_LITTLE = "too-little"
    LANGUAGE = "language"  # left out of the topics only
    INCLUDED = "included"


class Lapse(StrEnum):
    """What stands at an address in place of the site's own page."""

    MISSING = "missing"  # a soft 404
    PARKED = "parked"
    SPAM = "spam"
    OTHER = "other"


class Site(InCollection, Base):
    __tablename__ = "sites"
    # Runs and studies remember a site by its id, so none is used twice.
    __table_args__ = (UniqueConstraint("collection_id", "key"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str]
    kind: Mapped[str] = mapped_column(default=Kind.NAMED)
    title: Mapped[str]  # never empty: the key stands in
    url: Mapped[str] = mapped_column(default="")
    description: Mapped[str] = mapped_column(default="")
    marc: Mapped[str | None] = mapped_column(deferred=True)  # its own record, as MARC-in-JSON
    renamed: Mapped[bool] = mapped_column(default=False)  # imports then leave her wording alone
    added_at: Mapped[datetime | None] = mapped_column(default=now)

    language: Mapped[str] = mapped_column(default="")  # empty where it cannot be told
    choice: Mapped[bool | None]  # the librarian's word on `included`, if she has given one
    included: Mapped[bool] = mapped_column(default=False)
    verdict: Mapped[str] = mapped_column(default=Inclusion.NO_PAGES)
    reason: Mapped[str] = mapped_column(default="It has no pages yet.")
    page_count: Mapped[int] = mapped_column(default=0)  # of the pages that are included
    word_count: Mapped[int] = mapped_column(default=0)
    modelled_digest: Mapped[str] = mapped_column(default="")

    years: Mapped[list[str]] = mapped_column(server_default="[]")  # that she picked; none is all
    # Of the captures in which it was itself, whatever years she picked.
    first_capture: Mapped[str] = mapped_column(server_default="")
    last_capture: Mapped[str] = mapped_column(server_default="")
    capture_days: Mapped[int] = mapped_column(server_default="0")
    lapsed: Mapped[str] = mapped_column(server_default="")  # when it stopped being itself

    needs_cleaning: Mapped[bool] = mapped_column(default=False)
    # Packed fingerprints, so that new sites can be compared with old ones without their texts.
    edges: Mapped[bytes] = mapped_column(default=b"", deferred=True)
    shared_edges: Mapped[bytes] = mapped_column(default=b"", deferred=True)

    crawl_due: Mapped[bool] = mapped_column(default=False)
    crawled_at: Mapped[datetime | None]
    crawl_problem: Mapped[str] = mapped_column(default="")

    @hybrid_property
    def in_scope(self) -> bool:
        """Whether it is catalogued, searched and counted, in whatever language it is."""
        return self.verdict in (Inclusion.INCLUDED, Inclusion.LANGUAGE)

    @in_scope.inplace.expression
    @classmethod
    def _in_scope(cls) -> ColumnElement[bool]:
        return cls.verdict.in_((Inclusion.INCLUDED, Inclusion.LANGUAGE))

    def marc_record(self) -> "Record | None":
        """A fresh copy of the record that it came with."""
        from pymarc import JSONReader

        return next(iter(JSONReader(self.marc))) if self.marc else None


class Alias(Base):
    """Another way to name a site: one merged into it, or where its seed redirects."""

    __tablename__ = "site_aliases"

    id: Mapped[int] = mapped_column(primary_key=True)
    site_id: Mapped[int] = mapped_column(ForeignKey("sites.id", ondelete="CASCADE"), index=True)
    kind: Mapped[str]
    key: Mapped[str]
    url: Mapped[str]


class SeedRow(Base):
    """A row of a seed sheet, as it was given. A site has several if seeds were merged into it."""

    __tablename__ = "seed_rows"
    __table_args__ = (UniqueConstraint("site_id", "url"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    site_id: Mapped[int] = mapped_column(ForeignKey("sites.id", ondelete="CASCADE"))
    url: Mapped[str]
    cells: Mapped[list[list[str]]] = mapped_column(JSON)


class Page(Base):
    """One distinct text of an address. An address that changed has several: its versions."""

    __tablename__ = "pages"
    __table_args__ = (
        UniqueConstraint("site_id", "identity", "found_digest"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    site_id: Mapped[int] = mapped_column(ForeignKey("sites.id", ondelete="CASCADE"))
    identity: Mapped[str]  # a digest of its address, or else of its text
    url: Mapped[str]
    title: Mapped[str]
    found_digest: Mapped[str]  # of the text before cleaning
    by_address: Mapped[bool]  # no source named its site, so a later seed may claim it
    captured: Mapped[str]  # the latest of its captures
    etag: Mapped[str]
    modified: Mapped[str]
    stated: Mapped[str] = mapped_column(server_default="{}")  # its meta tags, as JSON

    digest: Mapped[str] = mapped_column(default="")  # of the text that is modelled
    word_count: Mapped[int] = mapped_column(default=0)
    language: Mapped[str] = mapped_column(default="")  # empty where it takes its site's
    is_error: Mapped[bool] = mapped_column(default=False)
    # Versions that are nearly the same share the digest of the latest of them.
    resembles: Mapped[str] = mapped_column(server_default="")
    lapse: Mapped[str] = mapped_column(server_default="")
    own: Mapped[bool | None]  # the librarian's word on whether it is the site's own
    choice: Mapped[bool | None]
    included: Mapped[bool] = mapped_column(default=False)
    reason: Mapped[str] = mapped_column(default="")


class PageCapture(Base):
    """A moment at which an address had a text."""

    __tablename__ = "page_captures"

    page_id: Mapped[int] = mapped_column(
        ForeignKey("pages.id", ondelete="CASCADE"), primary_key=True
    )
    date: Mapped[str] = mapped_column(primary_key=True)  # digits from the year down, or none
    payload: Mapped[str] = mapped_column(index=True)  # by which a revisit refers to it


class LanguageCollection(InCollection, Base):
    """Where a collection's sites in another language are copied, to have topics of their own."""

    __tablename__ = "language_collections"
    __table_args__ = (UniqueConstraint("collection_id", "language"),)

    copy_id: Mapped[int] = mapped_column(
        ForeignKey("collections.id", ondelete="CASCADE"), primary_key=True
    )
    language: Mapped[str]


class Text(Base):
    """Never changed, and kept as long as its collection: runs and studies quote from it."""

    __tablename__ = "texts"

    collection_id: Mapped[int] = mapped_column(
        ForeignKey("collections.id", ondelete="CASCADE"), primary_key=True
    )
    digest: Mapped[str] = mapped_column(primary_key=True)
    text: Mapped[str]
