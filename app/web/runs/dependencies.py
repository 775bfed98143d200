"""The run that an address names. Routes get it by naming these types."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from fastapi import Depends, Request, Response
from sqlalchemy.orm import Session

from app.collections.store import owned
from app.curation.carrying import has_news
from app.http.access import Db, Here
from app.http.responses import render
from app.jobs.models import Job
from app.runs.clouds.drawing import cloud_svg
from app.runs.finished import FinishedRun, open_run
from app.runs.models import Run, TopicEdit
from app.runs.naming.job import naming_job
from app.runs.preview import load_preview
from app.runs.review.lines import edits_but_names, edits_of, head_of, under_way
from app.runs.snapshot import FrozenSite
from app.runs.store import current_run, why_no_topics
from app.runs.topics import Topic, ranked, topics_of
from app.runs.views.inspecting import present_sites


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

    @cached_property
    def sites(self) -> dict[int, FrozenSite]:
        return present_sites(self.db, self.run.collection, self.finished)

    @cached_property
    def edits(self) -> Sequence[TopicEdit]:
        return edits_of(self.db, self.run)

    def edits_to(self, topics: Collection[int]) -> Sequence[TopicEdit]:
        return edits_of(self.db, self.run, topics)

    @cached_property
    def waiting_edits(self) -> int:
        return sum(map(self.head.awaits, edits_but_names(self.db, self.run)))

    @cached_property
    def head(self) -> Run:
        return head_of(self.db, self.run)

    @property
    def numbers_in_head(self) -> list[int]:
        return open_run(self.head).numbers if self.head.has_files else []

    @cached_property
    def current(self) -> Run | None:
        return current_run(self.db, self.run.collection)

    @cached_property
    def under_way(self) -> Run | None:
        return under_way(self.db, self.run)

    @cached_property
    def naming_job(self) -> Job | None:
        return naming_job(self.db, self.run)

    @property
    def may_carry(self) -> bool:
        """Whether to offer it the reviews made in other lines."""
        return self.run is self.current and has_news(self.db, self.run)

    def render(self, template: str, **context: Any) -> Response:
        return render(
            self.request, template, view=self, run=self.run, topics=self.topics, **context
        )


def view_of(request: Request, db: Db, run: ThisRun) -> View:
    return View(request, db, run, open_run(run), topics_of(db, run))


Viewed = Annotated[View, Depends(view_of)]


def unfinished(
    request: Request, run: Run, message: str = "", template: str = "runs/unfinished.html"
) -> Response:
    """Stands in for a run's page until there are topics, and reloads into it when there are."""
    preview, message = load_preview(run), message or why_no_topics(run)
    return render(request, template, run=run, message=message, preview=preview, cloud_svg=cloud_svg)
