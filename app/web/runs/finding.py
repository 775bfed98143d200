"""The run that an address names. Routes get it by naming these types."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from fastapi import Depends, Request, Response
from sqlalchemy.orm import Session

from app.collections.store import owned
from app.runs.finished import FinishedRun, open_run
from app.runs.models import Run
from app.runs.notes import edits_of
from app.runs.store import continuation, current_run, why_no_topics
from app.runs.topics import Topic, ranked, topics_of
from app.web.access import Db, Here
from app.web.responses import render


def _this_run(db: Db, here: Here, run_id: int) -> Run:
    return owned(db, here, Run, run_id)


ThisRun = Annotated[Run, Depends(_this_run)]


@dataclass
class View:
    """A finished run with its topics, which is what most of its pages start from."""

    request: Request
    db: Session
    run: Run
    finished: FinishedRun
    topics: dict[int, Topic]

    def topic(self, number: int) -> Topic:
        self.finished.row(number)
        return self.topics[number]

    def ranked(self, values: np.ndarray, least: float) -> list[tuple[Topic, float]]:
        return ranked(self.finished, self.topics, values, least)

    def render(self, template: str, **context: Any) -> Response:
        context |= {
            "edits": edits_of(self.db, self.run),
            "continuation": continuation(self.db, self.run),
            "current": current_run(self.db, self.run.collection),
        }
        return render(self.request, template, run=self.run, topics=self.topics, **context)


def view_of(request: Request, db: Db, run: ThisRun) -> View:
    return View(request, db, run, open_run(run), topics_of(db, run))


Viewed = Annotated[View, Depends(view_of)]


def unfinished(request: Request, run: Run, message: str = "") -> Response:
    """Stands in for a run's page until there are topics, and reloads into it when there are."""
    return render(request, "runs/unfinished.html", run=run, message=message or why_no_topics(run))
