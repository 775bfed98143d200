"""What the jobs have worked out so far, and from what. All of it can be made again."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.errors import UnavailableError
from app.files.storing import replacing
from app.settings import settings
from app.sites.models import Inclusion, Site
from app.text import VERSION

# Raise this whenever the same sites would give other features, so that all is worked out again.
METHOD = 4


class NotReadyError(UnavailableError):
    def __init__(self) -> None:
        super().__init__("The suggestions are still being worked out. Try again in a moment.")


class Inputs(NamedTuple):
    """Differs whenever a collection's sites or headings do."""

    texts: str
    sites: int
    wording: int  # the length of all titles and descriptions
    edits: int  # to the headings and their words


class Reading(NamedTuple):
    inputs: Inputs
    words: int  # of each site, that meaning has read
    problem: str  # why there is no model, and only words were read


def is_suggested_for(collection: Collection) -> ColumnElement[bool]:
    """Every site but those that were put aside. One that is too short for topics has a subject."""
    put_aside = (Inclusion.BY_CHOICE, Inclusion.THIRD_PARTY)
    return (Site.collection_id == collection.id) & Site.verdict.not_in(put_aside)


def site_ids(db: Session, collection: Collection) -> list[int]:
    return list(db.scalars(select(Site.id).where(is_suggested_for(collection)).order_by(Site.id)))


def inputs_of(db: Session, collection: Collection) -> Inputs:
    length = func.length(Site.title) + func.length(Site.description)
    totals = select(func.count(), func.sum(length), func.sum(Site.id), func.sum(Site.word_count))
    sites, wording, *sums = db.execute(totals.where(is_suggested_for(collection))).one()
    revision = db.scalar(select(Collection.sites_revision).filter_by(id=collection.id))
    texts = " ".join(map(str, [_method(collection), revision, *sums]))
    return Inputs(texts, sites, wording or 0, edits_of(db, collection))


def edits_of(db: Session, collection: Collection) -> int:
    edits = Collection.headings_revision + Collection.words_revision + Collection.pairs_revision
    return db.scalar(select(edits).where(Collection.id == collection.id)) or 0


def is_readable(texts: str, collection: Collection) -> bool:
    """Whether what was made from these `Inputs.texts` is in today's terms, however old."""
    return texts.startswith(f"{_method(collection)} ")


def _method(collection: Collection) -> str:
    return f"{METHOD} {VERSION} {settings().model} {collection.language}"


def reading_of(collection: Collection) -> Reading | None:
    stored = load(collection, "reading")
    return stored and Reading(Inputs(*stored[0]), *stored[1:])


def path_of(collection: Collection, name: str) -> Path:
    return collection.folder("cache") / name


def load(collection: Collection, name: str) -> Any:
    """None if it is missing or damaged."""
    try:
        return json.loads(path_of(collection, f"{name}.json").read_bytes())
    except (FileNotFoundError, ValueError):
        return None


def save(collection: Collection, name: str, value: Any) -> None:
    with replacing(path_of(collection, f"{name}.json")) as stream:
        stream.write(json.dumps(value).encode())


def forget(collection: Collection, *names: str) -> None:
    """So that a job does that work again."""
    for name in names:
        path_of(collection, f"{name}.json").unlink(missing_ok=True)
