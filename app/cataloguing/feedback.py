"""What librarians have decided, as it is passed down to the suggestions."""

from collections import defaultdict
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.cataloguing import decisions
from app.cataloguing.models import Decision, Origin, Verdict
from app.collections.memoization import remembered
from app.collections.models import Collection
from app.headings.models import Heading
from app.runs.finished import open_run
from app.runs.models import Run
from app.runs.review.notes import topic_notes
from app.runs.store import current_run
from app.suggest.sources.neighbours import Feedback
from app.suggest.state import edits_of

A_SUBJECT = 0.2  # of a work, in LC's rule for assigning a heading


def feedback_revision(db: Session, collection: Collection) -> list[int]:
    run = current_run(db, collection)
    confirmed = _confirmed(db, run)
    topics = [one for topic, said in confirmed.items() for one in (topic, *said)]
    if run and topics:
        topics.append(run.id)
    return [*(one or 0 for one in decisions.revision(db, collection)), *topics]


def feedback_of(db: Session, collection: Collection) -> Feedback:
    """The same object, for as long as nothing changes."""
    revision = feedback_revision(db, collection)
    age = (revision, edits_of(db, collection))  # to merge headings moves their decisions
    return remembered(collection, "feedback", age, lambda: _read(db, collection, revision))


def _read(db: Session, collection: Collection, revision: list[int]) -> Feedback:
    listed = select(Heading.uri, Heading.id).filter_by(collection_id=collection.id)
    ids = {row.uri: row.id for row in db.execute(listed)}
    kinds: list[defaultdict[int, set[Any]]] = [defaultdict(set) for _ in range(3)]
    accepted, rejected, unchecked = kinds
    newest: dict[int, None] = {}
    decided = (Decision.site_id, Decision.heading_id, Decision.verdict, Decision.origin)
    query = select(*decided, Heading.collection_id, Heading.uri).join(Heading)
    query = query.where(*decisions.in_force(collection)).order_by(Decision.id.desc())
    for site_id, heading_id, verdict, origin, is_listed, uri in db.execute(query):
        key = heading_id if is_listed else ids.get(uri, uri)
        if origin == Origin.BULK and verdict == Verdict.ACCEPTED:
            unchecked[site_id].add(key)
        else:
            (accepted if verdict == Verdict.ACCEPTED else rejected)[site_id].add(key)
            newest[site_id] = None
    frozen = [{site: frozenset(kind[site]) for site in sorted(kind)} for kind in kinds]
    by_topic = _by_topic(db, current_run(db, collection))
    return Feedback(frozen[0], frozen[1], frozen[2], by_topic, list(newest), revision)


def _confirmed(db: Session, run: Run | None) -> dict[int, tuple[int, int]]:
    """The heading that she has given each topic, and how many halves of the topic count for it."""
    notes = topic_notes(db, run, with_names=False).items() if run else ()
    halves = {"junk": 0, "mixed": 1}
    return {at: (one.heading_id, halves.get(one.verdict, 2)) for at, one in notes if one.heading_id}


def _by_topic(db: Session, run: Run | None) -> dict[int, dict[int, float]]:
    found: defaultdict[int, dict[int, float]] = defaultdict(dict)
    if not (run and (confirmed := _confirmed(db, run))):
        return {}
    finished = open_run(run)
    said = np.array([confirmed.get(topic, (0, 0)) for topic in finished.numbers])
    for heading_id in {heading_id for heading_id, _ in confirmed.values()}:
        shares = finished.site_shares @ ((said[:, 0] == heading_id) * said[:, 1] / 2)
        for row in np.flatnonzero(shares >= A_SUBJECT).tolist():
            found[int(finished.snapshot.site_ids[row])][heading_id] = min(float(shares[row]), 1)
    return dict(found)
