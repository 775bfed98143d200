"""Carries an earlier run's topics, and the edits made to them, over to a new snapshot."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse
from sqlalchemy.orm import Session

from app import sampler
from app.runs.finished import FinishedRun, open_run
from app.runs.linking import linked_headings, resemblance
from app.runs.models import EditKind, Run, TopicEdit
from app.runs.notes import edits_of, notes_from
from app.runs.snapshot import Snapshot
from app.sampler.guidance import Guidance, Renumbering

if TYPE_CHECKING:
    from app.sampler import Chain

TEXT_REVISIONS = ("sites", "words")


def updated_chain(
    db: Session, run: Run, snapshot: Snapshot, documents: sparse.csr_array
) -> "Chain":
    earlier = open_run(db.get_one(Run, run.earlier_id))
    edits = [edit for edit in edits_of(db, run) if edit.applied]
    # With the same text to explain, a topic that she left alone is to stay as it is.
    same_text = all(earlier.snapshot.revisions[n] == snapshot.revisions[n] for n in TEXT_REVISIONS)
    carried = Guidance(
        homes=ready_homes(earlier, snapshot), protect=tuple(earlier.numbers) if same_text else ()
    )
    return sampler.Chain.update(
        documents,
        snapshot.pairs,
        run.settings,
        earlier.model,
        carried.then(guidance_from(edits, snapshot)),
        renumbering(earlier.snapshot, snapshot, run.settings.document),
        run.threads,
        inherit=False,  # an edit that was undone must not come back with the earlier model
    )


def guidance_from(edits: Sequence[TopicEdit], snapshot: Snapshot) -> Guidance:
    """Of two edits to one word in one topic, the later holds."""
    words = {
        (column, edit.topic): edit.kind
        for edit in edits
        if edit.kind in (EditKind.PUSH, EditKind.PULL)
        and (column := snapshot.analyser.find(edit.text)) is not None
    }
    notes, columns = notes_from(edits), snapshot.heading_columns
    homes = {columns[n.heading_id]: topic for topic, n in notes.items() if n.heading_id in columns}
    return Guidance(
        keep_out=tuple(pair for pair, kind in words.items() if kind == EditKind.PUSH),
        pull_in=tuple(pair for pair, kind in words.items() if kind == EditKind.PULL),
        merge=tuple((edit.topic, edit.absorbed) for edit in edits if edit.absorbed),
        protect=tuple(sorted(notes)),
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
