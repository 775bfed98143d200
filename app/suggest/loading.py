"""Puts a `Suggester` together from what the jobs have kept."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
from sqlalchemy.orm import Session

from app.collections.memoization import remembered
from app.collections.models import Collection
from app.embeddings.encoder import encoder
from app.errors import ConflictError, UnavailableError
from app.files.storing import version_of
from app.suggest import state
from app.suggest.candidates import Outside, Retriever
from app.suggest.evaluation import Quality
from app.suggest.listed import HeadingList, heading_list
from app.suggest.ranker import Ranker, shipped
from app.suggest.rankings import Rankings
from app.suggest.reader import Reader
from app.suggest.scope import Scope, vocabulary_for
from app.suggest.service import Suggester
from app.suggest.sources.neighbours import Feedback
from app.suggest.state import NotReadyError
from app.suggest.survey import Survey
from app.suggest.unlisted import vocabulary

Part = TypeVar("Part")


def suggester(
    db: Session, collection: Collection, feedback: Feedback, scope: Scope, *, keeps: bool = False
) -> Suggester:
    """Raises `NotReadyError` until the jobs have had a first look at the collection."""
    survey, reader = surveyed(collection, keeps=keeps)
    has_model = reader.encoder is not None
    listed = current_list(db, collection, reader)
    outside = outside_of(db, collection, scope, reader)
    if not (outside or listed.queries):
        raise ConflictError("There are no headings to suggest. Add some to the collection.")

    def retriever() -> Retriever:
        portraits = _portraits(db, collection, reader, survey, feedback.sites)
        return Retriever(survey.background, listed, survey.expansions, feedback, portraits)

    ranker, quality = shipped(has_model), None
    learnt = state.load(collection, f"ranker-{scope}")
    if learnt and learnt["has model"] == has_model and feedback.sites:
        ranker = Ranker.from_json(learnt["weights"])
        quality = learnt["quality"] and Quality.from_json(learnt["quality"])
    found = remembered(collection, "retriever", (survey, listed, feedback), retriever)
    return Suggester(db, collection, reader, survey, found, outside, ranker, quality)


def surveyed(collection: Collection, *, keeps: bool = False) -> tuple[Survey, Reader]:
    """The last survey, and a reader that reads as it did. Raises `NotReadyError`."""
    stamp = state.load(collection, "survey")
    if stamp is None or not state.is_readable(stamp["texts"], collection):
        raise NotReadyError
    reader = Reader(collection, encoder() if stamp["has model"] else None, keeps=keeps)
    return _loaded(collection, "survey", Survey.load), reader


def rankings(collection: Collection) -> Rankings | None:
    """As the last job left them, from where the collection has chosen."""
    try:
        return _loaded(collection, "rankings", Rankings.load)
    except NotReadyError:
        return None


def current_list(db: Session, collection: Collection, reader: Reader) -> HeadingList:
    age = (state.edits_of(db, collection), reader.language, reader.encoder, reader.multilingual)
    return remembered(collection, "list", age, lambda: heading_list(db, collection, reader))


def outside_of(db: Session, collection: Collection, scope: Scope, reader: Reader) -> Outside | None:
    if not (code := vocabulary_for(db, collection, scope)):
        return None
    chosen = vocabulary(code, reader.encoder, reader.language)
    if chosen.labels and not chosen.searchable:
        state.forget(collection, "read")  # the user's cache may have been emptied
        raise NotReadyError
    return Outside(chosen, chosen.searchable, reader)


def _portraits(
    db: Session, collection: Collection, reader: Reader, survey: Survey, site_ids: list[int]
) -> np.ndarray:
    """A site that came after the survey is portrayed now, so that its decisions teach too."""
    portraits = np.zeros((len(site_ids), survey.portraits.shape[1]), np.float32)
    places = {site_id: place for place, site_id in enumerate(site_ids)}
    old = [site_id for site_id in site_ids if site_id in survey.rows]
    portraits[[places[one] for one in old]] = survey.portraits[[survey.rows[one] for one in old]]
    new = [site_id for site_id in site_ids if site_id not in survey.rows]
    for document, portrait in survey.portrayed(reader.documents(db, collection, new[:20])):
        portraits[places[document.site_id or 0]] = portrait
    return portraits


def _loaded(collection: Collection, name: str, load: Callable[[Path], Part]) -> Part:
    """One that is missing or damaged loses its record, so that a job makes it again."""
    path = state.path_of(collection, f"{name}.npz")
    try:
        return remembered(collection, name, version_of(path), lambda: load(path))
    except (FileNotFoundError, UnavailableError):
        state.forget(collection, name, "learnt")
        raise NotReadyError from None
