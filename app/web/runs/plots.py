"""The geometry of a small line plot, which `runs/plots.html` draws."""

from typing import NamedTuple

import numpy as np

from app.sampler.model import Trace

LEFT, RIGHT, TOP, BOTTOM = 48, 292, 10, 130
MOST_POINTS = 400


class Plot(NamedTuple):
    title: str
    sentence: str
    points: str
    ticks: list[tuple[float, str]]  # each with its height
    first: str
    last: str
    iterations: int


def plots_of(trace: Trace) -> list[Plot]:
    return [
        _plot("Likelihood", "How well the topics fit the text.", trace.log_likelihood, ".2f"),
        _plot("Topics", "How many topics hold words.", trace.topics, ",.0f"),
        _plot("α", "Higher when a text mixes more topics.", trace.alpha, ".2f"),
        _plot("γ", "Higher when new topics arise more readily.", trace.gamma, ".1f"),
    ]


def _plot(title: str, sentence: str, values: np.ndarray, style: str) -> Plot:
    low, high = float(values.min()), float(values.max())
    if low == high:
        low, high = low - 1, high + 1
    shown = np.linspace(0, len(values) - 1, np.clip(len(values), 2, MOST_POINTS)).astype(int)
    xs = np.linspace(LEFT, RIGHT, len(shown))
    ys = np.interp(values[shown], (low, high), (BOTTOM, TOP))
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))
    ticks: list[tuple[float, str]] = [(BOTTOM, format(low, style)), (TOP, format(high, style))]
    first, last = (format(values[at], style) for at in (0, -1))
    return Plot(title, sentence, points, ticks, first, last, len(values))
