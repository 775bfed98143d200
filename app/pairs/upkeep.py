"""When the jobs behind the pages of words are due. A page only asks what is still to come."""

from datetime import timedelta
from typing import Any

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.current import current_stamp, latest_stamp
from app.headings.store import count_headings
from app.pairs.fields import MEANING, field_weights
from app.pairs.jobs import FIND_WORDS, PREPARE
from app.pairs.meaning.finding import wanted_state
from app.pairs.meaning.findings import FindingsFile
from app.upkeep import Backlog, Upkeep

REST = timedelta(seconds=20)  # any decision at the desk can change the words


def _uncounted(db: Session, collection: Collection) -> str | None:
    stamp = current_stamp(db, collection)
    return None if latest_stamp(collection) == stamp else stamp


def _unfound(db: Session, collection: Collection) -> list[Any] | None:
    if not (field_weights(db, collection)[MEANING] and count_headings(db, collection)):
        return None
    if latest_stamp(collection) != (stamp := current_stamp(db, collection)):
        return None
    wanted = wanted_state(db, collection, stamp)
    is_found = FindingsFile(collection).state._replace(failure="") == wanted
    return None if is_found else [wanted.stamp, wanted.offers]


COUNTING = Upkeep(PREPARE, "Prepare the words", "/words", _uncounted, REST)
FINDING = Upkeep(FIND_WORDS, "Find words by meaning", "/words", _unfound, REST)
UPKEEP = {one.kind: one for one in (COUNTING, FINDING)}


def backlog(db: Session, collection: Collection, kind: str) -> Backlog:
    """Where the model cannot be had, the job ends well and keeps the cause with its findings."""
    found = UPKEEP[kind].backlog(db, collection)
    if found == Backlog() and kind == FIND_WORDS and field_weights(db, collection)[MEANING]:
        return Backlog(failure=FindingsFile(collection).state.failure)
    return found
