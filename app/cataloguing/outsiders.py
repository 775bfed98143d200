"""Headings from outside the list that were rejected. To reject one must not put it on the list.

Each is a heading of no collection, so its rejections are kept, shown and undone like any others.
"""

from sqlalchemy import select, update
from sqlalchemy.orm import Session, aliased

from app.cataloguing.models import Decision
from app.collections.models import Collection
from app.errors import NotFoundError
from app.headings.authority.file import authority_file
from app.headings.models import Heading
from app.headings.store import headings_by_uri


def outsider(db: Session, collection: Collection, uri: str) -> Heading:
    """The collection's own heading with this URI, if it has one."""
    if own := headings_by_uri(db, collection, [uri]).get(uri):
        return own
    known = select(Heading).filter_by(collection_id=None, uri=uri).order_by(Heading.id)
    if (heading := db.scalar(known.limit(1))) is None:
        db.add(heading := unsaved_heading(uri))
        db.flush()
    return heading


def unsaved_heading(uri: str) -> Heading:
    with authority_file() as authority:
        if (record := authority.with_uri(uri)) is None:
            raise NotFoundError(f"The authority file has no record {uri[:200]}.")
    return Heading(**record.values(), aliases=[])


def adopt_outsiders(db: Session, collection: Collection) -> None:
    """A heading that has since joined the list takes over the decisions that were made on it."""
    own = aliased(Heading)
    joined = select(Heading.id, own.id).join(own, own.uri == Heading.uri)
    joined = joined.where(Heading.collection_id.is_(None), own.collection_id == collection.id)
    decided = select(Decision.heading_id).filter_by(collection_id=collection.id)
    for old, new in db.execute(joined.where(Heading.id.in_(decided))).all():
        theirs = update(Decision).filter_by(collection_id=collection.id, heading_id=old)
        db.execute(theirs.values(heading_id=new))
