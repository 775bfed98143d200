"""How one answer compares with the model. NaN stands for undefined."""

from collections.abc import Mapping, Set
from math import nan
from typing import NamedTuple

from app.study.results.responses import Response

MOST_PICKS = 3


class Scores(NamedTuple):
    topics_per_site: float
    precision: float
    recall: float
    f: float
    coverage_error: float


def score(picks: Mapping[int, float], assigned: Set[int], shares: Mapping[int, float]) -> Scores:
    """`picks` holds her percentages, and `shares` the model's share of each topic on offer."""
    hits = len(assigned & picks.keys())
    return Scores(
        topics_per_site=len(picks),
        precision=hits / len(picks) if picks else nan,
        recall=hits / len(assigned),
        f=2 * hits / (len(picks) + len(assigned)),
        coverage_error=coverage_error(picks, shares),
    )


def coverage_error(picks: Mapping[int, float], shares: Mapping[int, float]) -> float:
    """Total variation distance, over the topics on offer and all the rest as one more."""
    gaps = [picks.get(topic, 0) / 100 - share for topic, share in shares.items()]
    return (sum(map(abs, gaps)) + abs(sum(gaps))) / 2


def chosen_in(response: Response) -> dict[int, float]:
    """Her percentages, with her letters turned back into topics."""
    clouds = response.sitting.clouds
    return {clouds[letter].topic: percent for letter, percent in response.picks.items()}


def assigned_in(response: Response) -> set[int]:
    return set(response.item.content["assigned"])


def shares_in(response: Response) -> dict[int, float]:
    topics = (cloud.topic for cloud in response.sitting.condition.clouds)
    return dict(zip(topics, response.item.content["shares"], strict=True))


def scores_of(response: Response) -> Scores:
    return score(chosen_in(response), assigned_in(response), shares_in(response))
