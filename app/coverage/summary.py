"""The findings in a few sentences, for someone who is not a cataloguer."""

from collections.abc import Iterator, Sequence

import numpy as np

from app.coverage.change import Period, Trend
from app.coverage.overview import Coverage
from app.plurals import counted

NAMED = 3
LEAST_RATIO = 2  # a subject has risen if its share has doubled
LEAST_SITES = 5  # on its higher side, since a handful of sites doubles by chance


def summary(coverage: Coverage) -> str:
    return " ".join([*_holdings(coverage), *_change(coverage), *_gaps(coverage)])


def _holdings(coverage: Coverage) -> Iterator[str]:
    sites, catalogued = len(coverage.holdings.sites), len(coverage.holdings.catalogued)
    when = coverage.span.replace("–", " to ")
    captured = f", captured {'from' if ' to ' in when else 'in'} {when}" if when else ""
    yield f"The collection holds {counted(sites, 'site')}{captured}."
    if catalogued:
        leading = [one.label for one in coverage.subjects[:NAMED] if one.accepted]
        having = counted(catalogued, "has", "have") if catalogued < sites else "All have"
        yield f"{having} subject headings, of which the commonest {_are(leading)}."
        if unchecked := len(coverage.holdings.unchecked):
            some = f"{unchecked:,}" if unchecked < catalogued else "all"
            yield f"On {some} of them, a program’s headings still await a check."
    elif leading := [one.label for one in coverage.subjects[:NAMED]]:
        yield f"None has a subject heading yet. The most often suggested {_are(leading)}."


def _change(coverage: Coverage) -> Iterator[str]:
    """Compares the earlier half of the periods that have captures with the later."""
    trends, noun = coverage.topic_trends, "topic"
    if not trends:
        trends, noun = coverage.accepted_trends, "heading"
    filled = [at for at, period in enumerate(coverage.periods) if period.sites]
    if not (trends and filled[1:]):
        return
    early, late = filled[: len(filled) // 2], filled[len(filled) // 2 :]
    risen, fallen = _most_grown(trends, early, late), _most_grown(trends, late, early)
    clauses = [
        f"“{trend.label}” has {verb} most"
        for trend, verb in ((risen, "grown"), (fallen, "faded"))
        if trend
    ]
    if clauses:
        since = _start(coverage.periods[early[-1]])
        yield f"Of the leading {noun}s, {' and '.join(clauses)} since {since}."


def _most_grown(trends: Sequence[Trend], before: list[int], after: list[int]) -> Trend | None:
    gains = []
    for trend in trends:
        low, high = (np.mean(np.take(trend.shares, half)) for half in (before, after))
        if high >= LEAST_RATIO * low and np.take(trend.sites, after).sum() >= LEAST_SITES:
            gains.append((high - low, trend))
    return max(gains)[1] if gains else None


def _start(period: Period) -> str:
    return f"the {period.name}" if period.name.endswith("s") else str(period.first)


def _gaps(coverage: Coverage) -> Iterator[str]:
    gaps = coverage.gaps
    if gaps.unused and coverage.holdings.likely is not None:
        yield f"No site has yet been found for {len(gaps.unused):,} of the headings on its list."
    if gaps.dead:
        yield f"{counted(len(gaps.dead), 'site has', 'sites have')} died on the live web."


def _are(labels: Sequence[str]) -> str:
    *first, last = (f"“{label}”" for label in labels)
    return f"are {', '.join(first)} and {last}" if first else f"is {last}"
