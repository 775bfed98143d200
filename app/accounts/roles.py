"""What a user may do in a collection."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from app.accounts.models import Membership, User
from app.collections.models import Collection
from app.collections.store import all_collections, slug_of
from app.db import upsert
from app.errors import InputError
from app.settings import listed, settings

ROLES = ("curator", "reader")
NO_ROLE = "none"
_ROLE = select(Membership.role).filter_by(
    user_id=bindparam("user"), collection_id=bindparam("collection")
)


def role_of(db: Session, user: User, collection: Collection) -> str | None:
    """`curator`, `reader`, or None for someone who may not see it."""
    if user.is_administrator:
        return "curator"
    return db.scalar(_ROLE, {"user": user.id, "collection": collection.id})


def collections_of(db: Session, user: User) -> Sequence[Collection]:
    if user.is_administrator:
        return all_collections(db)
    theirs = select(Collection).join(Membership).where(Membership.user_id == user.id)
    return db.scalars(theirs.order_by(Collection.name)).all()


def annif_collections(db: Session, user: User | None) -> list[Collection]:
    """The user's own, and those that the operator has opened to clients without a token."""
    slugs = {slug_of(name) for name in listed(settings().annif_open_collections)}
    slugs |= {collection.slug for collection in collections_of(db, user)} if user else set()
    return [collection for collection in all_collections(db) if collection.slug in slugs]


def set_role(db: Session, user: User, collection: Collection, role: str) -> None:
    whose = {"user_id": user.id, "collection_id": collection.id}
    if role == NO_ROLE:
        db.execute(delete(Membership).filter_by(**whose))
    elif role in ROLES:
        given = upsert(db, Membership).values(**whose, role=role)
        db.execute(given.on_conflict_do_update(index_elements=list(whose), set_={"role": role}))
    else:
        raise InputError(f"A role is {', '.join(ROLES)} or {NO_ROLE}.", field="role")


def all_roles(db: Session) -> dict[int, dict[Collection, str]]:
    """By the user's id."""
    roles: dict[int, dict[Collection, str]] = defaultdict(dict)
    memberships = select(Membership.user_id, Collection, Membership.role).join(Collection)
    for user_id, collection, role in db.execute(memberships.order_by(Collection.name)):
        roles[user_id][collection] = role
    return roles
