"""How one answer compares with the model. NaN stands for undefined, until `defined` ends it."""

from collections.abc import Mapping, Set
from math import isnan, nan
from typing import NamedTuple


class Scores(NamedTuple):
    topics_per_site: float
    precision: float
    recall: float
    f: float
    coverage_error: float


MEASURES = Scores._fields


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


def defined(figure: float) -> float | None:
    return None if isnan(figure) else float(figure)
