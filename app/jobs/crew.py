"""The threads of one worker process, and the choice of which waiting jobs they take."""

import threading
import time
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.db import session
from app.jobs.models import Job, this_process
from app.jobs.progress import Progress
from app.jobs.running import WAITING_AGAIN, run_queued

MOST_AT_ONCE = 8
# These use every core that they are given, so two at once would finish no sooner.
TAKE_THE_MACHINE = {"train"}
SECONDS_TO_STOP = 4


def _lane(kind: str, collection_id: int | None) -> Hashable:
    """Jobs of one lane go in turn, so a long run or crawl holds up nothing but its like."""
    return "machine" if kind in TAKE_THE_MACHINE else (kind, collection_id)


@dataclass
class Crew:
    wake: threading.Event
    _busy: dict[Hashable, Progress] = field(default_factory=dict)

    def take_jobs(self, db: Session) -> None:
        waiting = select(Job.id, Job.kind, Job.collection_id).filter_by(state="queued")
        for job_id, kind, collection_id in db.execute(
            waiting.where(Job.for_workers).order_by(Job.id)
        ).all():
            lane = _lane(kind, collection_id)
            if lane not in self._busy and len(self._busy) < MOST_AT_ONCE:
                self._busy[lane] = Progress()
                threading.Thread(target=self._do, args=(job_id, lane), daemon=True).start()

    def _do(self, job_id: int, lane: Hashable) -> None:
        began = time.monotonic()
        with suppress(Exception):  # it is in the log and on the job's row
            run_queued(job_id, self._busy[lane])
        # A job that cannot even be claimed, as on a full disk, must not spin.
        time.sleep(max(began + 0.1 - time.monotonic(), 0))
        del self._busy[lane]
        self.wake.set()

    def hand_back(self) -> None:
        """Queue the jobs again. The process must then end, since a thread may not have stopped."""
        for progress in list(self._busy.values()):
            progress.handed_back = True
        deadline = time.monotonic() + SECONDS_TO_STOP
        while self._busy and time.monotonic() < deadline:
            time.sleep(0.02)
        with session() as db:
            mine = update(Job).filter_by(state="running", worker=this_process())
            db.execute(mine.values(WAITING_AGAIN))
