"""A run as tables and arrays to take away."""

import io
from collections.abc import Iterator, Sequence

import numpy as np

from app.runs.comparing.table_one import COLUMNS, statistics_of
from app.runs.finished import FinishedRun
from app.runs.models import Run
from app.runs.topics import Topic, ranked

ARRAYS_FORMAT = 1
LEAST_SHARE = 0.001

TOPIC_COLUMNS = (
    "topic", "name", "heading", "uri", "confirmed", "verdict",
    "share", "coherence", "distinctness", "words",
)  # fmt: skip
SHARE_COLUMNS = ("site", "title", "topic", "name", "heading", "share")
TABLE_ONE_COLUMNS = ("run", "preset", "seed", "threshold", *COLUMNS)


def topic_rows(topics: dict[int, Topic]) -> Iterator[Sequence[object]]:
    for topic in topics.values():
        _, label, uri = topic.heading or (None, None, None)
        confirmed = "yes" if topic.note.confirmed else "no"
        figures = (round(value, 6) for value in (topic.share, topic.coherence, topic.distinctness))
        names = topic.number, topic.note.name, label, uri, confirmed, topic.note.verdict
        yield *names, *figures, "; ".join(topic.words).lower()


def share_rows(finished: FinishedRun, topics: dict[int, Topic]) -> Iterator[Sequence[object]]:
    for site, shares in zip(finished.snapshot.sites, finished.site_shares, strict=True):
        for topic, share in ranked(finished, topics, shares, LEAST_SHARE):
            label = topic.heading and topic.heading.label
            yield site.key, site.title, topic.number, topic.note.name, label, round(share, 6)


def table_one_rows(runs: Sequence[Run], percent: int) -> Iterator[Sequence[object]]:
    for run in (run for run in runs if run.finished_at):
        figures = statistics_of(run, percent)
        names = run.id, run.preset, run.settings.seed, percent / 100
        yield *names, *(round(figures[column], 6) for column in COLUMNS)


def arrays_file(finished: FinishedRun) -> bytes:
    """Dense, named arrays that NumPy alone can read. `docs/formats.md` lists them."""
    model, snapshot, out = finished.model, finished.snapshot, io.BytesIO()
    np.savez_compressed(
        out,
        format_version=ARRAYS_FORMAT,
        topics=model.numbers,
        words=np.array(finished.vocabulary, str),
        sites=np.array([site.key for site in snapshot.sites], str),
        headings=np.array([heading.label for heading in snapshot.headings], str),
        topic_words=model.word_weights.astype(np.int32).toarray(),
        site_topics=finished.site_shares.astype(np.float32),
        heading_topics=model.label_topics.toarray(),
        topic_headings=finished.measures.links,
        idf=snapshot.idf,
        kept=model.kept,
        beta=model.beta,
        alpha=model.alpha,
        gamma=model.gamma,
        eta=model.eta,
        trace=np.column_stack(model.trace),
    )
    return out.getvalue()
