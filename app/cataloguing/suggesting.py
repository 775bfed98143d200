"""A collection's suggestions, with its decisions passed down to them."""

from contextlib import suppress
from typing import Any

from sqlalchemy.orm import Session

from app.cataloguing.feedback import feedback_of
from app.cataloguing.places_and_names import Gazette
from app.collections.models import Collection
from app.errors import ConflictError
from app.jobs.progress import Progress
from app.sites.models import Site
from app.suggest import learning, loading, state
from app.suggest.indexing import read_collection
from app.suggest.scope import Scope, chosen_scope, vocabulary_for
from app.suggest.service import Suggester, Suggestion


def suggester(db: Session, collection: Collection, scope: Scope | None = None) -> Suggester:
    """It neither waits nor writes, and so may raise `NotReadyError`. For pages and routes."""
    scope = scope or chosen_scope(db, collection)
    return loading.suggester(db, collection, feedback_of(db, collection), scope)


def prepared_suggester(
    db: Session,
    collection: Collection,
    scope: Scope | None = None,
    progress: Progress | None = None,
    *,
    whole: bool = True,
) -> Suggester:
    """First it does all that is missing, which may take minutes. For jobs and commands."""
    scope, progress = scope or chosen_scope(db, collection), progress or Progress()
    read_collection(db, collection, vocabulary_for(db, collection, scope), progress, whole=whole)
    learning.survey(db, collection, progress, exact=True)
    feedback = feedback_of(db, collection)
    learning.refit(db, collection, feedback, scope, progress)
    return loading.suggester(db, collection, feedback, scope, keeps=True)


def learn(db: Session, collection: Collection, progress: Progress) -> None:
    """Brings the pages and the routes level with what has been read and decided."""
    learning.survey(db, collection, progress)
    feedback, chosen = feedback_of(db, collection), chosen_scope(db, collection)
    with suppress(ConflictError):  # the list may be empty
        learning.refit(db, collection, feedback, chosen, progress)
        learning.rank_all(db, collection, feedback, chosen, progress)
    with suppress(ConflictError):
        learning.refit(db, collection, feedback, Scope.COLLECTION, progress)


def described(key: str, found: list[Suggestion]) -> dict[str, Any]:
    headings = [one.described() for one in found]
    return {"site": key, "headings": headings, "too_little_evidence": not found or found[0].is_thin}


def described_sites(
    db: Session, collection: Collection, scope: Scope, limit: int
) -> list[dict[str, Any]]:
    """Every site's headings and places, for a command that has prepared them."""
    known = loading.suggester(db, collection, feedback_of(db, collection), scope, keeps=True)
    gazette, found = Gazette(db, collection), []
    for site_id, own in known.of_sites(state.site_ids(db, collection), limit):
        site = db.get_one(Site, site_id)
        places = [place.described() for place in gazette.places(site)]
        found.append(described(site.key, own) | {"places": places})
    return found
