"""What a user may do in a collection."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.accounts.models import User
from app.collections.models import Collection


def role_of(db: Session, user: User, collection: Collection) -> str | None:
    """`curator`, `reader`, or None for someone who may not see it."""
    return "curator" if user.is_administrator else None


def collections_of(db: Session, user: User) -> Sequence[Collection]:
    return db.scalars(select(Collection).order_by(Collection.name)).all()
