"""The largest topics of a run that is still sampling, kept for its page to draw."""

import json
from typing import NamedTuple

from app.files.storing import replacing
from app.runs.clouds.layout import MOST_WORDS, Words
from app.runs.models import Run
from app.runs.snapshot import Snapshot
from app.sampler.model import Model
from app.vectors import held, largest

PREVIEW_FILE = "preview.json"
SHOWN = 8


class Preview(NamedTuple):
    iteration: int
    topics: int
    clouds: list[tuple[int, Words]]  # by topic number


def save_preview(run: Run, snapshot: Snapshot, model: Model) -> None:
    """A topic keeps its place while it lives, so that she sees the same clouds sharpen."""
    rows = {number: row for row, number in enumerate(model.numbers.tolist())}
    before = [number for number, _ in earlier.clouds] if (earlier := load_preview(run)) else []
    by_size = model.numbers[largest(model.sizes, 2 * SHOWN)].tolist()
    fresh = (number for number in by_size if number not in before)
    places = (before + SHOWN * [0])[:SHOWN]
    clouds: list[tuple[int, Words]] = []
    for number in filter(None, (n if n in rows else next(fresh, 0) for n in places)):
        columns, weights = held(model.word_weights, rows[number])
        best = largest(weights, MOST_WORDS)
        words = [snapshot.analyser.vocabulary[column] for column in columns[best]]
        clouds.append((number, list(zip(words, weights[best].tolist(), strict=True))))
    with replacing(run.folder / PREVIEW_FILE) as stream:
        stream.write(json.dumps(Preview(len(model.trace.topics), len(rows), clouds)).encode())


def load_preview(run: Run) -> Preview | None:
    try:
        iteration, topics, clouds = json.loads((run.folder / PREVIEW_FILE).read_bytes())
    except (OSError, ValueError):  # the next one is a moment away
        return None
    return Preview(iteration, topics, [(n, list(map(tuple, words))) for n, words in clouds])
