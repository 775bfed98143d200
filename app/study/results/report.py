"""A study's results, as plain JSON values. A figure that is undefined is None."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.runs.models import Run
from app.study.design.plan import EVERYONE
from app.study.models import Condition, Item, Origin, Participant, Study
from app.study.results.bootstrap import Bootstrap, Estimate
from app.study.results.findings import findings
from app.study.results.responses import Response, all_responses, responses_of
from app.study.taking.participants import participants_of
from app.study.tasks.intrusion import Intrusion
from app.study.tasks.registry import task_of
from app.study.tasks.task import Arm, Json


class Comment(NamedTuple):
    participant: str
    run: int | None
    site: str
    title: str
    comment: str
    answered: bool


def results(db: Session, study: Study, run_in_words: str = "run") -> Json:
    task, participants, given = task_of(study), participants_of(db, study), all_responses(db, study)
    responses = [response for response in given if response.complete]
    scoring = _Scoring(study, participants, responses)
    groups = [*dict.fromkeys(each.group for each in participants), EVERYONE]
    found = {
        "study": study.id,
        "task": study.task,
        "simulated": any(response.origin == Origin.SIMULATED for response in responses),
        "participants": len({response.sitting.participant for response in responses}),
        "answers": len(responses),
        "rows": [scoring.row(group, arm) for group in groups for arm in task.arms(study)],
        "differences": [
            scoring.difference(group, later, earlier)
            for group in groups
            for earlier, later in combinations(task.arms(study), 2)
        ],
        **task.details(study, responses, [each for each in given if not each.complete]),
        "comments": [_comment(each)._asdict() for each in given if each.comment.strip()],
    }
    return found | {"findings": findings(task.calling_runs(run_in_words), study, found, responses)}


class _Scoring:
    def __init__(
        self, study: Study, participants: Sequence[Participant], responses: Sequence[Response]
    ) -> None:
        self._study, self._task = study, task_of(study)
        ids = {_unit(item) for condition in study.conditions for item in condition.items}
        units = {unit: at for at, unit in enumerate(sorted(ids))}
        people = {participant: at for at, participant in enumerate(participants)}
        self._groups = np.array([participant.group for participant in participants], object)
        self._bootstrap = Bootstrap(len(units), study.seed)
        self._responses: dict[tuple[str, Arm], list[Response]] = defaultdict(list)
        shape = (len(self._task.measures), len(people), len(units))
        self._scores = {arm: np.full(shape, np.nan) for arm in self._task.arms(study)}
        for response in responses:
            participant = response.sitting.participant
            for arm, scores in self._task.scores(response).items():
                self._scores[arm][:, people[participant], units[_unit(response.item)]] = scores
                for group in (participant.group, EVERYONE):
                    self._responses[group, arm].append(response)

    def _tables(self, group: str, arm: Arm) -> np.ndarray:
        """Measures × the group's participants × units."""
        scores = self._scores[arm]
        return scores if group == EVERYONE else scores[:, self._groups == group]

    def row(self, group: str, arm: Arm) -> Json:
        responses = self._responses[group, arm]
        times = [response.seconds for response in responses if response.seconds]
        return {
            "group": group,
            self._task.arm: arm,
            **self._figures(list(map(self._bootstrap.mean, self._tables(group, arm)))),
            **self._task.row(self._study, arm, responses),
            "answers": len(responses),
            "median_seconds": median(times) if times else None,
        }

    def difference(self, group: str, arm: Arm, baseline: Arm) -> Json:
        tables = [self._tables(group, arm), self._tables(group, baseline)]
        if len(self._study.conditions) == 1:
            # One answer scores both arms, so they are compared only where both were scored.
            tables = [np.where(np.isnan(sum(tables)), np.nan, table) for table in tables]
        return {
            "group": group,
            self._task.arm: arm,
            f"minus_{self._task.arm}": baseline,
            **self._figures(list(map(self._bootstrap.difference, *tables))),
        }

    def _figures(self, estimates: Sequence[Estimate]) -> Json:
        named = dict(zip(self._task.measures, estimates, strict=True))
        return {
            **{measure: estimate.value for measure, estimate in named.items()},
            "intervals": {measure: estimate.interval for measure, estimate in named.items()},
            "participants": named[self._task.headline].participants,
        }


def _unit(item: Item) -> Any:
    """What is resampled: a site, whichever conditions show it, or else the item itself."""
    return item.site_id or item.id


def _comment(response: Response) -> Comment:
    sitting, item = response.sitting, response.item
    where = sitting.participant.code, sitting.condition.run_id, item.key, item.title
    return Comment(*where, response.comment, response.complete)


def scores_of_topic(db: Session, run: Run, topic: int) -> list[Json]:
    """The newest study first."""
    studies = select(Study).join(Condition).where(Condition.run_id == run.id)
    scores = []
    for study in db.scalars(studies.order_by(Study.id.desc())):
        if isinstance(task := task_of(study), Intrusion):
            responses = responses_of(db, study)
            simulated = any(response.origin == Origin.SIMULATED for response in responses)
            scores += [
                {"study": study, "task": task, "simulated": simulated} | row._asdict()
                for row in task.topic_scores(responses)
                if (row.run, row.topic) == (run.id, topic)
            ]
    return scores
