"""What may be wrong with a run, in plain words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from app.runs.finished import FinishedRun
from app.runs.naming.kinds import is_furniture
from app.runs.naming.offers import Kind
from app.runs.topics import Topic
from app.sampler.model import Trace

FEWEST_ITERATIONS = 30
STILL_RISING = 0.005  # of the likelihood, over the last quarter of the run
STILL_DRIFTING = 0.1  # of the number of topics, likewise
SWAMPING = 0.3
TWINS = 0.8


class Finding(NamedTuple):
    kind: str
    message: str
    topics: Sequence[tuple[int, ...]] = ()  # those concerned, singly or in pairs


def diagnose(finished: FinishedRun, topics: dict[int, Topic], has_settled: bool) -> list[Finding]:
    """Few iterations are no fault in an update, or in a run that stopped by itself."""
    findings = (
        None if has_settled else unsettled(finished.model.trace),
        swamping(finished.shares, finished.numbers),
        boilerplate(topics.values()),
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
        f"One topic is far too large: it holds {shares.max():.0%} of all words. If its words say "
        "little, make them stop words. If it mixes subjects, add headings for them."
    )
    return Finding("swamping", message, [(numbers[int(shares.argmax())],)])


def boilerplate(topics: Iterable[Topic]) -> Finding | None:
    found = [
        (topic.number,)
        for topic in topics
        if (topic.named.kind == Kind.BOILERPLATE or is_furniture(topic.words[:10]))
        and not topic.note.is_review
    ]
    message = (
        "These look like procedure or boilerplate, such as the menus and notices of web pages. "
        "If they are, mark them as junk."
    )
    return Finding("boilerplate", message, found) if found else None


def twins(similarity: np.ndarray, numbers: Sequence[int]) -> Finding | None:
    pairs = sorted(np.argwhere(np.triu(similarity, 1) >= TWINS), key=lambda at: -similarity[*at])
    message = "These have nearly the same words. Merge those that mean the same."
    found = [(numbers[first], numbers[second]) for first, second in pairs]
    return Finding("twins", message, found) if found else None
