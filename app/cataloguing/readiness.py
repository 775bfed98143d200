"""How stale the suggestions that a program is given may be, and so whether it must wait."""

from contextlib import suppress
from enum import Enum, auto

from sqlalchemy.orm import Session

from app.cataloguing.suggesting import suggester
from app.cataloguing.upkeep import hindrance
from app.collections.models import Collection
from app.errors import UnavailableError
from app.jobs.recovery import live_workers
from app.sites.passages import WORDS_A_SITE
from app.suggest import learning, state
from app.suggest.scope import Scope, chosen_scope
from app.suggest.service import Suggester

WAIT_FOR_ALL = 60  # seconds, after which a first look at a large archive will do
LONGEST_WAIT = 600
MOST_DECISIONS_BEHIND = 25  # more than that is an import, which is worth waiting for


class Readiness(Enum):
    READY = auto()
    COMING = auto()
    UNATTENDED = auto()  # no worker is going to prepare them


def readiness_of(db: Session, collection: Collection, scope: Scope, waited: float) -> Readiness:
    if not state.inputs_of(db, collection).sites:
        return Readiness.READY
    is_usable = False
    with suppress(state.NotReadyError):
        known, is_usable = suggester(db, collection, scope), True
        if waited > WAIT_FOR_ALL or is_complete(known, scope):
            return Readiness.READY
    if not live_workers(db) or scope not in (Scope.COLLECTION, chosen_scope(db, collection)):
        return Readiness.UNATTENDED
    if waited and (cause := hindrance(db, collection)):
        if is_usable:
            return Readiness.READY
        raise UnavailableError(f"There are no suggestions. {cause}")
    return Readiness.COMING


def is_complete(known: Suggester, scope: Scope) -> bool:
    """Whether more waiting would change little: all is read, and nearly all is learnt from."""
    db, collection, outside = known.db, known.collection, known.outside
    reading, surveyed = state.reading_of(collection), state.load(collection, "survey")
    whole = [state.inputs_of(db, collection).texts, WORDS_A_SITE]
    return bool(
        reading
        and surveyed["basis"][:2] == whole
        and (outside is None or outside.among == len(outside.vocabulary.labels))
        and learning.decisions_behind(collection, known.feedback, scope) <= MOST_DECISIONS_BEHIND
    )
