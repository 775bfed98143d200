"""What the librarian has chosen to show."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from app.cataloguing.decisions import accepted
from app.cataloguing.models import Decision
from app.cataloguing.queue import is_catalogued
from app.collections.models import Collection
from app.collections.store import take_turn
from app.db import upsert
from app.errors import InputError
from app.publishing.models import Publication, Withheld
from app.sites.models import Site
from app.suggest.state import is_suggested_for


class Choices(BaseModel):
    title: str = Field("", max_length=200, description="The collection's name, if empty.")
    introduction: str = Field("", max_length=5_000)
    institution: str = Field("", max_length=200)
    sites: Literal["all", "catalogued"] = "all"
    unchecked: bool = Field(True, description="Show headings that were accepted in bulk, as such.")
    topics: Literal["all", "reviewed", "none"] = Field("all", description="Junk is never shown.")
    text: Literal["none", "opening", "full"] = Field("none", description="Of each site.")


def choices_of(db: Session, collection: Collection, changes: Mapping[str, Any] = {}) -> Choices:
    """Until she has written an introduction, the collection's description serves."""
    stored = db.scalar(select(Publication.choices).filter_by(collection_id=collection.id)) or {}
    try:
        return Choices(**{"introduction": collection.description, **stored, **changes})
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        raise InputError(f"The {name} cannot be used: {first['msg']}.", field=name) from None


def choose(db: Session, collection: Collection, changes: Mapping[str, Any]) -> None:
    take_turn(db, collection)
    chosen = choices_of(db, collection, changes).model_dump()
    new = upsert(db, Publication).values(collection_id=collection.id, choices=chosen)
    db.execute(
        new.on_conflict_do_update(index_elements=["collection_id"], set_={"choices": chosen})
    )


def withhold(db: Session, site: Site, is_withheld: bool) -> None:
    if is_withheld:
        db.execute(upsert(db, Withheld).values(site_id=site.id).on_conflict_do_nothing())
    else:
        db.execute(delete(Withheld).filter_by(site_id=site.id))


def withheld_ids(db: Session, collection: Collection) -> list[int]:
    ours = select(Withheld.site_id).join(Site).where(Site.collection_id == collection.id)
    return list(db.scalars(ours.order_by(Withheld.site_id)))


def may_be_shown(collection: Collection) -> ColumnElement[bool]:
    """For the sites that have text, a description or a heading, and were not put aside."""
    having = select(Decision.site_id).where(*accepted(collection))
    return is_catalogued(collection) | (is_suggested_for(collection) & Site.id.in_(having))
