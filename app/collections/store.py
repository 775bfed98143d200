"""Making, finding, changing and deleting collections."""

import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, TypeVar

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.orm import Session

from app.collections.languages import LANGUAGES
from app.collections.models import Collection, InCollection
from app.db import LARGEST_ID, upsert
from app.errors import ConflictError, InputError, NotFoundError
from app.reserve import make_room

LONGEST_NAME = 100
LONGEST_DESCRIPTION = 2_000

Owned = TypeVar("Owned", bound=InCollection)
_BY_SLUG = select(Collection).filter_by(slug=bindparam("slug"))  # built once: every page asks


def slug_of(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.casefold()))


def all_collections(db: Session) -> Sequence[Collection]:
    return db.scalars(select(Collection).order_by(Collection.name)).all()


def described(collection: Collection) -> dict[str, str]:
    return {
        "collection": collection.slug,
        "name": collection.name,
        "description": collection.description,
        "language": collection.language,
    }


def find_collection(db: Session, name: str) -> Collection:
    found = db.scalar(_BY_SLUG, {"slug": slug_of(name)})
    found = found or db.scalar(select(Collection).where(Collection.name == name))
    if found is None:
        raise NotFoundError(f"There is no collection called “{name}”.")
    return found


def create_collection(
    db: Session, name: str, description: str = "", language: str = "en"
) -> Collection:
    _check(name, description, language)
    _refuse_taken(db, name)
    made = db.scalar(
        upsert(db, Collection)
        .values(name=name.strip(), slug=slug_of(name), description=description, language=language)
        .on_conflict_do_nothing()
        .returning(Collection.id)
    )
    if made is None:
        raise ConflictError(f"There is already a collection called “{name}”.", field="name")
    return db.get_one(Collection, made)


def ensure_collection(db: Session, name: str) -> Collection:
    try:
        return find_collection(db, name)
    except NotFoundError:
        with suppress(ConflictError):  # Another command has just made it.
            create_collection(db, name)
        return find_collection(db, name)


def change_collection(
    db: Session, collection: Collection, name: str, description: str, language: str
) -> None:
    """The slug stays, so that links and scripts keep working."""
    _check(name, description, language)
    if name.strip() != collection.name:
        _refuse_taken(db, name, collection.id)
    if language != collection.language:
        touch(db, collection, "words")
    collection.name = name.strip()
    collection.description = description
    collection.language = language


def _refuse_taken(db: Session, name: str, own_id: int = 0) -> None:
    """A name finds its collection as a slug does, so it must differ from all others' of both."""
    # Writing to them all makes two people who choose one name take turns.
    everyone = update(Collection).values(name=Collection.name)
    db.execute(everyone, execution_options={"synchronize_session": False})
    others = db.execute(select(Collection.name, Collection.slug).where(Collection.id != own_id))
    if any(slug_of(name) in (other.slug, slug_of(other.name)) for other in others):
        raise ConflictError(f"There is already a collection called “{name}”.", field="name")


def _check(name: str, description: str, language: str) -> None:
    if not slug_of(name) or len(name) > LONGEST_NAME:
        raise InputError(f"Give a name of 1 to {LONGEST_NAME} letters or digits.", field="name")
    if len(description) > LONGEST_DESCRIPTION:
        raise InputError(f"Keep this to {LONGEST_DESCRIPTION:,} characters.", field="description")
    if language not in LANGUAGES:
        raise InputError(f"Choose one of {', '.join(LANGUAGES)}.", field="language")


def delete_collection(db: Session, collection: Collection) -> None:
    folder = collection.folder()
    make_room()
    db.execute(delete(Collection).where(Collection.id == collection.id))
    db.commit()
    shutil.rmtree(folder, ignore_errors=True)


def clear_up_if_deleted(db: Session, collection_id: int) -> bool:
    """Whether it has gone. Work may have written more files before it learned of that."""
    has_gone = not db.scalar(select(Collection.id).filter_by(id=collection_id))
    if has_gone:
        shutil.rmtree(Collection(id=collection_id).folder(), ignore_errors=True)
    return has_gone


def touch(
    db: Session, collection: Collection, what: Literal["sites", "headings", "words", "pairs"]
) -> None:
    """Note a change, in the transaction that makes it, so that caches and runs see their age."""
    counter = getattr(Collection, f"{what}_revision")
    db.execute(
        update(Collection).where(Collection.id == collection.id).values({counter: counter + 1}),
        execution_options={"synchronize_session": "fetch"},
    )


def take_turn(db: Session, collection: Collection) -> None:
    """Makes anyone else who asks wait until this transaction ends, by writing the row as it is."""
    this = update(Collection).where(Collection.id == collection.id)
    db.execute(this.values(name=Collection.name), execution_options={"synchronize_session": False})


def owned(db: Session, collection: Collection, table: type[Owned], row_id: int) -> Owned:
    """The row with this id, but only if it is this collection's."""
    row = db.get(table, row_id) if 0 < row_id <= LARGEST_ID else None
    if row is None or row.collection_id != collection.id:
        raise NotFoundError(f"“{collection.name}” has no {table.__name__.lower()} {row_id}.")
    return row
