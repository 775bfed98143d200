"""A study's results, as plain JSON values. A figure that is undefined is None."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean, median
from typing import Any

import numpy as np
from sqlalchemy.orm import Session

from app.study.agreement import agreement
from app.study.bootstrap import Bootstrap, Estimate
from app.study.disagreements import disputed_sites, disputed_topics
from app.study.findings import findings
from app.study.models import Condition, Origin, Participant, Study
from app.study.participants import participants_of
from app.study.plan import EVERYONE
from app.study.responses import Response, responses_of
from app.study.scores import MEASURES

Json = dict[str, Any]


def results(db: Session, study: Study) -> Json:
    participants, responses = participants_of(db, study), responses_of(db, study)
    scoring = _Scoring(study, participants, responses)
    groups = [*dict.fromkeys(each.group for each in participants), EVERYONE]
    found = {
        "study": study.id,
        "simulated": any(response.origin == Origin.SIMULATED for response in responses),
        "participants": len({response.sitting.participant for response in responses}),
        "answers": len(responses),
        "rows": [scoring.row(group, each) for group in groups for each in study.conditions],
        "differences": [
            scoring.difference(group, later, earlier)
            for group in groups
            for earlier, later in combinations(study.conditions, 2)
        ],
        "sites": disputed_sites(responses),
        "topics": disputed_topics(responses),
        "comments": [_comment(response) for response in responses if response.comment.strip()],
    }
    return found | {"findings": findings(study, found, responses)}


class _Scoring:
    def __init__(
        self, study: Study, participants: Sequence[Participant], responses: Sequence[Response]
    ) -> None:
        ids = {item.site_id for condition in study.conditions for item in condition.items}
        sites = {site: at for at, site in enumerate(sorted(ids))}
        people = {participant: at for at, participant in enumerate(participants)}
        self._groups = np.array([participant.group for participant in participants], object)
        self._bootstrap = Bootstrap(len(sites), study.seed)
        self._responses: dict[tuple[str, Condition], list[Response]] = defaultdict(list)
        shape = (len(MEASURES), len(people), len(sites))
        self._scores = {condition: np.full(shape, np.nan) for condition in study.conditions}
        for response in responses:
            participant, condition = response.sitting.participant, response.sitting.condition
            place = people[participant], sites[response.item.site_id]
            self._scores[condition][:, *place] = response.scores
            for group in (participant.group, EVERYONE):
                self._responses[group, condition].append(response)

    def _tables(self, group: str, condition: Condition) -> np.ndarray:
        """Measures × the group's participants × sites."""
        scores = self._scores[condition]
        return scores if group == EVERYONE else scores[:, self._groups == group]

    def row(self, group: str, condition: Condition) -> Json:
        responses = self._responses[group, condition]
        choices = defaultdict(list)
        for response in responses:
            choices[response.item].append(frozenset(response.picks))
        times = [response.seconds for response in responses if response.seconds]
        estimates = [self._bootstrap.mean(table) for table in self._tables(group, condition)]
        return {
            "group": group,
            "run": condition.run_id,
            **_figures(estimates),
            "model_topics_per_site": fmean(len(item.assigned) for item in condition.items),
            **agreement(list(choices.values()))._asdict(),
            "answers": len(responses),
            "median_seconds": median(times) if times else None,
        }

    def difference(self, group: str, condition: Condition, baseline: Condition) -> Json:
        tables = self._tables(group, condition), self._tables(group, baseline)
        estimates = list(map(self._bootstrap.difference, *tables))
        return {
            "group": group,
            "run": condition.run_id,
            "minus_run": baseline.run_id,
            **_figures(estimates),
        }


def _figures(estimates: Sequence[Estimate]) -> Json:
    named = dict(zip(MEASURES, estimates, strict=True))
    return {
        **{measure: estimate.value for measure, estimate in named.items()},
        "intervals": {measure: estimate.interval for measure, estimate in named.items()},
        "participants": named["f"].participants,
    }


def _comment(response: Response) -> Json:
    return {
        "participant": response.sitting.participant.code,
        "run": response.sitting.condition.run_id,
        "site": response.item.key,
        "title": response.item.title,
        "comment": response.comment,
    }


def as_table(rows: Sequence[Json]) -> tuple[list[str], list[list[object]]]:
    """A header and cells for a spreadsheet, with two columns for each interval."""
    flat = [_flat(row) for row in rows]
    return list(flat[0]) if flat else [], [list(row.values()) for row in flat]


def _flat(row: Json) -> Json:
    flat: Json = {}
    for name, value in row.items():
        if name in row.get("intervals", ()):
            low, high = row["intervals"][name] or (None, None)
            flat |= {name: value, f"{name}_low": low, f"{name}_high": high}
        elif name != "intervals":
            flat[name] = " ".join(map(str, value)) if isinstance(value, list) else value
    return flat
