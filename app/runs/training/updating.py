"""Carries an earlier run's topics, and the edits made to them, over to a new snapshot."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse
from sqlalchemy.orm import Session

from app import sampler
from app.runs.finished import FinishedRun, open_run
from app.runs.models import EditKind, Run, TopicEdit
from app.runs.naming.resemblance import linked_headings, resemblance
from app.runs.review.lines import edits_of
from app.runs.review.notes import word_edits
from app.runs.review.reviews import Review, recall_sights, reviews_of
from app.runs.snapshot import Snapshot
from app.sampler.guidance import Guidance, Renumbering

if TYPE_CHECKING:
    from app.sampler import Chain

TEXT_REVISIONS = ("sites", "words")


def updated_chain(
    db: Session, run: Run, snapshot: Snapshot, documents: sparse.csr_array
) -> "Chain":
    head = db.get_one(Run, run.earlier_id)
    recall_sights(db, head)
    earlier, edits = open_run(head), edits_of(db, run)
    run.applied = [edit.id for edit in edits if edit.guides_sampler and not edit.undone]
    db.commit()
    # With the same text to explain, a topic that she left alone is to stay as it is.
    same_text = all(earlier.snapshot.revisions[n] == snapshot.revisions[n] for n in TEXT_REVISIONS)
    carried = Guidance(
        homes=ready_homes(earlier, snapshot), protect=tuple(earlier.numbers) if same_text else ()
    )
    undone = [e for e in edits if e.kind == EditKind.PUSH and e.undone and e.id in head.applied]
    model = replace(
        earlier.model,
        topic_words=with_words_back(earlier, undone),
        next_number=_first_free_number(earlier, edits),
    )
    return sampler.Chain.update(
        documents,
        snapshot.pairs,
        run.settings,
        model,
        carried.then(guidance_from(edits, reviews_of(head, edits), snapshot)),
        renumbering(earlier.snapshot, snapshot, run.settings.document),
        run.threads,
        inherit=False,  # an edit that was undone must not come back with the earlier model
    )


def guarded(db: Session, head: Run, checkpoint: dict[str, Any]) -> dict[str, Any]:
    """A checkpoint to extend, in which the sampler's moves leave the edited topics alone."""
    recall_sights(db, head)
    db.commit()
    edits = edits_of(db, head)
    protected = Guidance(protect=tuple(reviews_of(head, edits)))
    guidance = Guidance.from_arrays(checkpoint).then(protected)
    next_number = np.array(_first_free_number(open_run(head), edits))
    return checkpoint | guidance.to_arrays() | {"next_number": next_number}


def _first_free_number(earlier: FinishedRun, edits: Sequence[TopicEdit]) -> int:
    """A new topic must not take the number, and so the edits, of one in a run since deleted."""
    named = (max(edit.topic, edit.absorbed or 0) + 1 for edit in edits)
    return max([earlier.model.next_number, *named])


def with_words_back(earlier: FinishedRun, pushes: Sequence[TopicEdit]) -> sparse.csr_array:
    """Topics × words, where each topic has again the share of a word that it had before a push.

    Tokens are dealt by these counts, so a word that has none in a topic would never return.
    """
    if not pushes:
        return earlier.model.topic_words
    counts = earlier.model.topic_words.tolil()
    for push in pushes:
        column, topic = (
            earlier.analyser.find(push.text),
            earlier.model.guidance.survivor(push.topic),
        )
        if column is not None and topic in earlier.rows and push.seen:
            tokens, share = counts[:, [column]].toarray(), push.seen["share"]
            moved = tokens * (1 - share)
            moved[earlier.row(topic)] += share * tokens.sum()
            counts[:, [column]] = np.rint(moved)
    return counts.tocsr()


def guidance_from(
    edits: Sequence[TopicEdit], reviews: Mapping[int, Review], snapshot: Snapshot
) -> Guidance:
    words = {
        (column, topic): kind
        for topic, review in reviews.items()
        for word, kind in word_edits(review.edits).items()
        if (column := snapshot.analyser.find(word)) is not None
    }
    columns = snapshot.heading_columns
    homes = {
        columns[review.note.heading_id]: topic
        for topic, review in sorted(reviews.items())
        if review.note.heading_id in columns
    }
    return Guidance(
        keep_out=tuple(pair for pair, kind in words.items() if kind == EditKind.PUSH),
        pull_in=tuple(pair for pair, kind in words.items() if kind == EditKind.PULL),
        merge=tuple((e.topic, e.absorbed) for e in edits if e.absorbed and not e.undone),
        protect=tuple(sorted(reviews)),
        homes=tuple(homes.items()),
    )


def ready_homes(earlier: FinishedRun, snapshot: Snapshot) -> tuple[tuple[int, int], ...]:
    """Each new heading that fits an earlier topic best, with that topic.

    Given a topic of its own, such a heading would only tear its words out of the earlier one.
    """
    is_new = places(earlier.snapshot.heading_columns, snapshot.heading_columns) < 0
    if not is_new.any():
        return ()
    links = resemblance(snapshot, weights_over(earlier, snapshot))
    linked = linked_headings(links)
    return tuple(
        (column, earlier.numbers[(links[:, column] * (linked == column)).argmax()])
        for column in np.intersect1d(np.flatnonzero(is_new), linked).tolist()
    )


def weights_over(finished: FinishedRun, snapshot: Snapshot) -> sparse.csr_array:
    """A run's topics × another snapshot's words, which are matched by key."""
    was = places(finished.analyser.keys, snapshot.analyser.keys)
    known = np.flatnonzero(was >= 0)
    shape = (len(finished.vocabulary), len(was))
    return finished.model.word_weights @ sparse.csr_array(
        (np.ones(len(known)), (was[known], known)), shape
    )


def renumbering(earlier: Snapshot, later: Snapshot, document: str) -> Renumbering:
    return Renumbering(
        documents=places(earlier.document_ids(document), later.document_ids(document)),
        words=places(earlier.analyser.keys, later.analyser.keys),
        labels=places(earlier.heading_columns, later.heading_columns),
    )


def places(earlier: Iterable[Hashable], later: Iterable[Hashable]) -> np.ndarray:
    """Where each later item stood among the earlier ones, or -1 if it is new."""
    place = {item: index for index, item in enumerate(earlier)}
    return np.array([place.get(item, -1) for item in later], np.int64)
