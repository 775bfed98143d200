"""Searching, filtering and sorting a run's topics."""

from collections.abc import Iterable

from app.runs.finished import FinishedRun
from app.runs.naming.offers import Kind
from app.runs.topics import Topic


def _promise(topic: Topic) -> tuple[bool, bool, bool, float]:
    """The largest topics are often procedure or ordinary prose, which make a poor first screen.

    It goes by what the run found, so that reviewing moves nothing.
    """
    found = topic.named.suggestion
    is_in_list = bool(found and found.heading_id)
    return topic.named.kind == Kind.SUBJECT, bool(found), is_in_list, topic.share


ORDERS = {
    "subject": _promise,
    "size": lambda topic: topic.share,
    "coherence": lambda topic: topic.coherence,
    "distinctness": lambda topic: topic.distinctness,
    "title": lambda topic: topic.title.casefold(),
    "number": lambda topic: topic.number,
}


def in_gallery_order(topics: Iterable[Topic]) -> list[Topic]:
    return sorted(topics, key=ORDERS["subject"], reverse=True)


def unreviewed(topics: Iterable[Topic]) -> list[Topic]:
    """The queue. Reviews that a later run has put in doubt come first."""
    waiting = [topic for topic in in_gallery_order(topics) if not topic.review.is_done]
    return sorted(waiting, key=lambda topic: not topic.review.is_in_doubt)


def matching_topics(
    finished: FinishedRun,
    topics: Iterable[Topic],
    typed: str = "",
    heading: str = "",
    verdict: str = "",
) -> list[Topic]:
    """`heading` is a heading's id, "any" or "none"; `verdict` is one, "none" or "doubt"."""
    typed = typed.strip().casefold()
    column = finished.analyser.find(typed) if typed else None
    word = "" if column is None else finished.written(finished.vocabulary[column])
    return [
        topic
        for topic in topics
        if (word in topic.words or _mentions(topic, typed))
        and heading in (("", "any", str(topic.heading.id)) if topic.heading else ("", "none"))
        and verdict in ("", topic.note.verdict or "none", topic.review.is_in_doubt and "doubt")
    ]


def _mentions(topic: Topic, typed: str) -> bool:
    """Whether its name, its heading or a top word has a word that starts so."""
    heading = topic.heading or topic.suggestion
    names = [
        topic.note.name,
        heading.label if heading else "",
        topic.named.place,
        str(topic.number),
    ]
    return f" {typed}" in " ".join(["", *names, *topic.words]).replace("--", " ").casefold()
