"""The paper's Table 1: one run's row, and the rows of a comparison of presets."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from app.errors import InputError
from app.runs import defaults
from app.runs.models import Run
from app.runs.store import require_finished

PAPER_NAMES = {"hdp": "HDP", "initial": "InitialSup", "light": "LightlySup", "heavy": "HeavilySup"}
# Xie and Passonneau's own figures, on their 201 sites, for the first six columns.
PAPER = {
    "hdp": (131, 22_233, 0.0059, 13.11, 4.11, 2.68),
    "initial": (138, 22_652, 0.0061, 10.78, 6.07, 4.16),
    "light": (151, 24_259, 0.0062, 8.34, 6.21, 4.67),
    "heavy": (252, 26_740, 0.0094, 9.14, 10.47, 13.12),
}
COLUMNS = (
    "topics", "vocabulary", "ratio", "jaccard", "sites_per_topic", "topics_per_site",
    "linked", "linked_as_in_paper", "coherence",
)  # fmt: skip


class Spread(NamedTuple):
    mean: float
    least: float
    greatest: float


def statistics_of(run: Run, percent: int = defaults.PERCENT) -> dict[str, Any]:
    """A topic counts as assigned to a site from `percent` of the site's words."""
    if not 1 <= percent <= 100:
        raise InputError("The threshold is a whole percentage from 1 to 100.", field="threshold")
    figures = require_finished(run)
    assignments = figures["assignments"][percent - 1]
    return {
        "topics": figures["topics"],
        "vocabulary": figures["top_words"],
        "ratio": figures["topics"] / figures["top_words"],
        "jaccard": 1000 * figures["jaccard"],
        "sites_per_topic": assignments / figures["topics"],
        "topics_per_site": assignments / figures["sites"],
        "linked": figures["linked"],
        "linked_as_in_paper": figures["linked_as_in_paper"],
        "coherence": figures["coherence"],
    }


def table_one(runs: Sequence[Run], percent: int = defaults.PERCENT) -> dict[str, dict[str, Spread]]:
    """For each preset that has finished runs, each column's spread over their seeds."""
    table = {}
    for preset in PAPER_NAMES:
        rows = [statistics_of(run, percent) for run in runs if run.preset == preset and run.figures]
        if rows:
            table[preset] = {name: _spread([row[name] for row in rows]) for name in COLUMNS}
    return table


def _spread(values: list[float]) -> Spread:
    return Spread(fmean(values), min(values), max(values))
