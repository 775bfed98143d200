"""What may be wrong with a run, in plain words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from app.runs.finished import FinishedRun
from app.runs.statistics import evenness
from app.runs.topics import Topic
from app.sampler.model import Trace

FEWEST_ITERATIONS = 30
STILL_RISING = 0.005  # of the likelihood, over the last quarter of the run
STILL_DRIFTING = 0.1  # of the number of topics, likewise
SWAMPING = 0.3
TWINS = 0.8
EVERYWHERE = 0.6  # see `statistics.evenness`
FEWEST_SITES = 10
# What web pages say about themselves. Only a topic made largely of these is flagged.
PAGE_FURNITURE = frozenset({
    "browser", "click", "contact", "cookie", "copyright", "donate", "download", "email",
    "facebook", "javascript", "login", "menu", "newsletter", "password", "privacy", "reserve",
    "search", "share", "sitemap", "subscribe", "twitter", "website",
})  # fmt: skip


class Finding(NamedTuple):
    kind: str
    message: str
    topics: Sequence[tuple[int, ...]] = ()  # those concerned, singly or in pairs


def diagnose(finished: FinishedRun, topics: dict[int, Topic], is_update: bool) -> list[Finding]:
    """An update starts from settled topics, so its few iterations are no fault."""
    kept = [topic for topic in topics.values() if not topic.is_junk]
    findings = (
        None if is_update else unsettled(finished.model.trace),
        swamping(finished.shares, finished.numbers),
        boilerplate(kept, dict(zip(finished.numbers, _spread(finished), strict=True))),
        twins(finished.measures.similarity, finished.numbers),
    )
    return [finding for finding in findings if finding]


def unsettled(trace: Trace) -> Finding | None:
    if len(trace.topics) < FEWEST_ITERATIONS:
        cause = "It had too few iterations for its topics to take shape."
    elif _late_change(trace.log_likelihood) > STILL_RISING:
        cause = "Its topics were still fitting the text better and better when it stopped."
    elif abs(_late_change(trace.topics)) > STILL_DRIFTING:
        cause = "Its number of topics was still changing when it stopped."
    else:
        return None
    return Finding("unsettled", f"This run looks unsettled. {cause} Extend it.")


def _late_change(values: np.ndarray) -> float:
    """From the third quarter's mean to the fourth's. Means even out the supervised sweeps."""
    third, fourth = (part.mean() for part in np.array_split(values, 4)[2:])
    return float((fourth - third) / max(abs(third), 1e-9))


def swamping(shares: np.ndarray, numbers: Sequence[int]) -> Finding | None:
    others = (1 - shares.max()) / max(len(shares) - 1, 1)
    if shares.max() < max(SWAMPING, 3 * others):
        return None
    message = (
        f"One topic swamps the rest: it holds {shares.max():.0%} of all words. If its words say "
        "little, make them stop words. If it mixes subjects, add headings for them."
    )
    return Finding("swamping", message, [(numbers[int(shares.argmax())],)])


def _spread(finished: FinishedRun) -> np.ndarray:
    shares = finished.site_shares
    return evenness(shares) if len(shares) >= FEWEST_SITES else np.zeros(shares.shape[1])


def boilerplate(topics: Iterable[Topic], spread: dict[int, float]) -> Finding | None:
    found = [
        (topic.number,)
        for topic in topics
        if len(PAGE_FURNITURE.intersection(topic.words[:10])) >= 4
        or (spread[topic.number] >= EVERYWHERE and not topic.note.verdict)
    ]
    message = (
        "These look like boilerplate: wording that nearly every site has alike, or the menus and "
        "notices of web pages. Mark them as junk, and they will not count towards suggestions."
    )
    return Finding("boilerplate", message, found) if found else None


def twins(similarity: np.ndarray, numbers: Sequence[int]) -> Finding | None:
    pairs = sorted(np.argwhere(np.triu(similarity, 1) >= TWINS), key=lambda at: -similarity[*at])
    message = "These are near twins, with much the same words. Merge those that mean the same."
    found = [(numbers[first], numbers[second]) for first, second in pairs]
    return Finding("twins", message, found) if found else None
