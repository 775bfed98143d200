"""An answer rates each heading under its number in her order, and may say what is `missing`."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import nan
from typing import NamedTuple

from app.headings.labels import as_heading, label_key
from app.study.models import Item
from app.study.results.responses import Response
from app.study.taking.sittings import Sitting
from app.study.tasks.task import Json

RIGHT, PARTLY, WRONG = SCALE = ("right", "partly right", "wrong")
MISSING = "missing"


class Scores(NamedTuple):
    precision: float
    lenient_precision: float
    pooled_recall: float
    headings_per_site: float


class RatedHeading(NamedTuple):
    """With the number of people who gave it each rating."""

    site: str
    title: str
    heading: str
    uri: str | None
    sources: list[str]
    right: int
    partly_right: int
    wrong: int


class MissingHeading(NamedTuple):
    site: str
    title: str
    heading: str
    participants: list[str]


def in_her_order(sitting: Sitting, item: Item) -> dict[str, Json]:
    return {
        str(at): each for at, each in enumerate(sitting.shuffled(item, item.content["pool"]), 1)
    }


def rated_in(response: Response) -> list[tuple[Json, str]]:
    hers = in_her_order(response.sitting, response.item)
    return [(entry, response.picks[number]) for number, entry in hers.items()]


def missing_in(response: Response) -> list[str]:
    parts = re.split(r"[;\n]", str(response.picks.get(MISSING) or ""))
    return [label for part in parts if (label := as_heading(part))]


def scores_by_source(response: Response) -> dict[str, Scores]:
    rated = rated_in(response)
    given: dict[str, Counter[str]] = defaultdict(Counter)
    for entry, rating in rated:
        for source in entry["sources"]:
            given[source][rating] += 1
    right_in_pool = sum(rating == RIGHT for _, rating in rated)
    return {
        source: Scores(
            precision=counts[RIGHT] / counts.total(),
            lenient_precision=1 - counts[WRONG] / counts.total(),
            pooled_recall=counts[RIGHT] / right_in_pool if right_in_pool else nan,
            headings_per_site=counts.total(),
        )
        for source, counts in given.items()
    }


def ratings_by_heading(responses: Sequence[Response]) -> dict[tuple[Item, str], list[str]]:
    """By item and label."""
    ratings = defaultdict(list)
    for response in responses:
        for entry, rating in rated_in(response):
            ratings[response.item, entry["label"]].append(rating)
    return ratings


def rated_headings(items: Sequence[Item], responses: Sequence[Response]) -> list[RatedHeading]:
    """By site, the best liked first."""
    ratings = ratings_by_heading(responses)
    rows = [
        RatedHeading(
            item.key,
            item.title,
            each["label"],
            each["uri"],
            each["sources"],
            *map(its.count, SCALE),
        )
        for item in items
        for each in item.content["pool"]
        if (its := ratings.get((item, each["label"])))
    ]
    return sorted(rows, key=lambda row: (row.title, row.site, row.wrong - row.right, row.heading))


def missing_headings(responses: Sequence[Response]) -> list[MissingHeading]:
    rows: dict[tuple[Item, str], MissingHeading] = {}
    for response in responses:
        item, code = response.item, response.sitting.participant.code
        for label in missing_in(response):
            first = MissingHeading(item.key, item.title, label, [])
            if code not in (row := rows.setdefault((item, label_key(label)), first)).participants:
                row.participants.append(code)
    return sorted(rows.values(), key=lambda row: (row.title, row.site, -len(row.participants)))
