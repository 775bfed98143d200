"""What the catalogue's routes ask for: the queue's order, and the suggestions."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from app.cataloguing.decisions import revision
from app.cataloguing.learner import PATIENCE_SECONDS, recent_suggestions
from app.cataloguing.queue import ORDER_NAMES, Order
from app.cataloguing.suggestions import Suggestions
from app.errors import AboutnessError
from app.runs.models import Run
from app.runs.store import current_run
from app.web.access import Db, Here

ORDER_COOKIE = "aboutness_queue_order"
MOST_DECISIONS_BEHIND = 25


@dataclass(frozen=True)
class Source:
    """Cataloguing goes on without suggestions, so their absence is no error."""

    run: Run | None = None
    suggestions: Suggestions | None = None
    is_current: bool = True
    problem: str = ""

    @property
    def is_coming(self) -> bool:
        return self.suggestions is None and not self.is_current


def source_of(db: Db, here: Here, patience: float = PATIENCE_SECONDS) -> Source:
    """Suggestions that lag by a few decisions will do, but not those from before an import."""
    if (run := current_run(db, here)) is None:
        return Source()
    try:
        known, is_current = recent_suggestions(db, run, patience)
    except AboutnessError as error:
        return Source(run, problem=str(error))
    behind = 0 if is_current or not known else abs(revision(db, here).rows - known.revision.rows)
    return Source(run, known if behind <= MOST_DECISIONS_BEHIND else None, is_current)


def _order(request: Request, order: Order | None = None) -> Order:
    """A choice holds from one day's work to the next."""
    remembered = request.cookies.get(ORDER_COOKIE, "")
    return order or (Order(remembered) if remembered in ORDER_NAMES else Order.USEFUL)


QueueOrder = Annotated[Order, Depends(_order)]
