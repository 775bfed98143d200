"""The shapes of the charts. Each is drawn on a canvas that has `STEP` units for a period."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from math import ceil

from app.coverage.change import Period, Trend

STEP, HEIGHT = 40, 36
MOST_TICKS = 6


def ridge(trend: Trend, periods: Sequence[Period]) -> str:
    """An SVG path, scaled to its own peak. It breaks off where nothing was captured."""
    top = max(trend.shares)
    heights = [round(HEIGHT - (HEIGHT - 2) * share / top, 1) for share in trend.shares]
    path = []
    for has_sites, places in groupby(range(len(periods)), lambda at: bool(periods[at].sites)):
        if has_sites:
            run = list(places)
            path.append(f"M{run[0] * STEP} {HEIGHT}V{heights[run[0]]}h{STEP // 2}")
            for before, after in pairwise(run):
                # Level at both ends, so that the curve never overshoots a figure.
                x, rise = after * STEP, (heights[before], heights[after])
                path.append(f"C{x} {rise[0]} {x} {rise[1]} {x + STEP // 2} {rise[1]}")
            path.append(f"h{STEP // 2}V{HEIGHT}Z")
    return "".join(path)


def ticks(periods: Sequence[Period]) -> list[tuple[float, int]]:
    """The years that are written along the axis, each with its period's middle in per cent."""
    span = periods[0].last - periods[0].first + 1
    every = next(n for n in (1, 2, 5) if n >= ceil(len(periods) / MOST_TICKS))
    return [
        (round(100 * (at + 0.5) / len(periods), 2), period.first)
        for at, period in enumerate(periods)
        if period.first // span % every == 0
    ]
