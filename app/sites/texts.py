"""Pages' texts, stored once under their digests, and the pages that are modelled."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from app.batching import batches
from app.collections.models import Collection
from app.db import upsert
from app.errors import NotFoundError
from app.sites.models import Page, Site, Text

BATCH_TEXTS = 100
BATCH_CHARACTERS = 1_000_000  # written in one transaction
_TEXTS = select(Text.digest, Text.text).where(
    Text.collection_id == bindparam("collection"), Text.digest.in_(bindparam("digests"))
)


class ModelledPage(NamedTuple):
    site_id: int
    page_id: int
    digest: str


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def modelled_pages(db: Session, collection: Collection) -> Iterator[ModelledPage]:
    """The included pages of the included sites, by site and then by page, as of one moment."""
    rows = db.execute(
        select(Page.site_id, Page.id, Page.digest)
        .join(Site)
        .where(Site.collection_id == collection.id, Site.included, Page.included)
        .order_by(Page.site_id, Page.id)
    )
    return map(ModelledPage._make, rows.all())


def texts_of(db: Session, collection: Collection, digests: Iterable[str]) -> Iterator[str]:
    """Each digest's text, in the order asked, read a batch at a time."""
    for batch in batches(digests, BATCH_TEXTS):
        wanted = {"collection": collection.id, "digests": batch}
        found = {row.digest: row.text for row in db.execute(_TEXTS, wanted)}
        if not found.keys() >= set(batch):
            raise NotFoundError(f"“{collection.name}” holds no such text.")
        yield from (found[digest] for digest in batch)


def text_of(db: Session, collection: Collection, digest: str) -> str:
    return next(texts_of(db, collection, [digest]))


def first_texts(db: Session, collection: Collection, site_id: int, count: int) -> Iterator[str]:
    """Those of a site's first few modelled pages."""
    digests = select(Page.digest).filter_by(site_id=site_id, included=True).order_by(Page.id)
    return texts_of(db, collection, db.scalars(digests.limit(count)).all())


def store_texts(db: Session, collection: Collection, by_digest: Mapping[str, str]) -> None:
    rows = [
        {"collection_id": collection.id, "digest": digest, "text": text}
        for digest, text in by_digest.items()
    ]
    if rows:
        db.execute(upsert(db, Text.__table__).on_conflict_do_nothing(), rows)
