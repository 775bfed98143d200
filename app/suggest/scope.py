"""Where a collection's suggestions may come from: its list alone, or a vocabulary too."""

from enum import StrEnum

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.db import upsert
from app.errors import InputError
from app.headings.authority.loaded import loaded_file
from app.headings.identifiers import vocabulary_name
from app.headings.store import count_headings
from app.suggest.models import SuggestionSettings

LCSH, CONFINED = "lcsh", ""


class Scope(StrEnum):
    COLLECTION = "collection"
    ALL = "all"


def chosen_vocabulary(db: Session, collection: Collection) -> str:
    chosen = db.scalar(select(SuggestionSettings.vocabulary).filter_by(collection_id=collection.id))
    return LCSH if chosen is None else chosen


def vocabulary_for(db: Session, collection: Collection, scope: Scope) -> str:
    """Its code, or `CONFINED`. To ask for all of a confined collection gives LCSH."""
    return (chosen_vocabulary(db, collection) or LCSH) if scope == Scope.ALL else CONFINED


def chosen_scope(db: Session, collection: Collection) -> Scope:
    """That of the pages."""
    return Scope.ALL if chosen_vocabulary(db, collection) else Scope.COLLECTION


def default_scope(db: Session, collection: Collection) -> Scope:
    """That of a program which does not say."""
    return Scope.COLLECTION if count_headings(db, collection) else Scope.ALL


def vocabularies() -> dict[str, str]:
    """The names of those that can be chosen, by code."""
    with loaded_file() as loaded:
        others = {one.code: one.name for one in loaded.vocabularies()}
    return {LCSH: vocabulary_name(LCSH)} | others


def edition_of(code: str) -> str:
    """Differs whenever the vocabulary's labels do."""
    if code in (LCSH, CONFINED):
        return code
    with loaded_file() as loaded:
        times = [one.loaded_at for one in loaded.vocabularies() if one.code == code]
    return f"{code} {times}"


def choose_vocabulary(db: Session, collection: Collection, code: str) -> None:
    if code != CONFINED and code not in vocabularies():
        raise InputError(f"No vocabulary called “{code[:50]}” is loaded.", field="vocabulary")
    new = upsert(db, SuggestionSettings).values(collection_id=collection.id, vocabulary=code)
    db.execute(
        new.on_conflict_do_update(index_elements=["collection_id"], set_={"vocabulary": code})
    )
