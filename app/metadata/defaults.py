"""What holds for all of a collection's sites."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.metadata.elements import Values
from app.metadata.models import Default

WAYBACK = "wayback"


def defaults_of(db: Session, collection: Collection) -> Values:
    rows = db.scalars(select(Default).filter_by(collection_id=collection.id))
    return {row.element: row.texts for row in rows if row.texts}


def wayback_of(db: Session, collection: Collection) -> str:
    return "".join(defaults_of(db, collection).get(WAYBACK, []))
