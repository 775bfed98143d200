"""What the catalogue's routes ask for: the queue's order, and the suggestions."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from app.cataloguing import upkeep
from app.cataloguing.queue import ORDER_NAMES, Order
from app.cataloguing.suggesting import suggester
from app.errors import AboutnessError
from app.http.access import Db, Here
from app.jobs.models import Job
from app.jobs.queue import active_jobs
from app.jobs.recovery import live_workers
from app.suggest import learning, multilingual, state
from app.suggest.scope import chosen_scope
from app.suggest.service import Suggester

ORDER_COOKIE = "aboutness_queue_order"
NO_WORKER = (
    "No worker is running, so the sites are not being read. Ask your administrator to start one."
)


@dataclass(frozen=True)
class Source:
    """Cataloguing goes on without suggestions, so their absence is no error."""

    suggester: Suggester | None = None
    job: Job | None = None  # that is bringing them up to date
    problem: str = ""  # why there are none, or why they are not being brought up to date
    words_only: str = ""  # why there is no language model
    is_learning: bool = False  # from the last decisions
    english_only: str = ""  # why there is no model for its other languages
    has_sites: bool = True

    @property
    def is_coming(self) -> bool:
        return self.suggester is None and not self.problem

    @property
    def is_reading(self) -> bool:
        return self.job is not None and self.job.kind == upkeep.READ


def source_of(db: Db, here: Here) -> Source:
    job = next((one for one in active_jobs(db, here) if one.kind in upkeep.TITLES), None)
    problem = upkeep.hindrance(db, here)
    try:
        known = suggester(db, here)
    except state.NotReadyError:
        if not state.inputs_of(db, here).sites:
            return Source(problem="There are no sites to suggest headings for.", has_sites=False)
        return Source(job=job, problem=problem or ("" if live_workers(db) else NO_WORKER))
    except AboutnessError as error:
        return Source(problem=str(error))
    reading = state.reading_of(here)
    is_behind = learning.decisions_behind(here, known.feedback, chosen_scope(db, here)) > 0
    is_learning = is_behind and not problem and bool(live_workers(db))
    words_only = reading.problem if reading else ""
    return Source(known, job, problem, words_only, is_learning, multilingual.problem_of(here))


async def _order(request: Request, order: Order | None = None) -> Order:
    """A choice holds from one day's work to the next."""
    remembered = request.cookies.get(ORDER_COOKIE, "")
    return order or (Order(remembered) if remembered in ORDER_NAMES else Order.USEFUL)


QueueOrder = Annotated[Order, Depends(_order)]
