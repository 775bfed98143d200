"""Every change with its author and time: making one, noticing a clash, undoing and redoing."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Select, select, true
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import take_turn, touch
from app.errors import ConflictError
from app.headings.history import ListStep, check_present
from app.history.log import log_change, replayed, steps_of, to_replay, told
from app.history.models import Change, Step
from app.pairs.states import Kind, State, States, Target, read_states, same_state, write_states

RECENT = 8


@dataclass(frozen=True)
class Editor:
    """Who makes a change, and where if not in the pair editor ("on topic 4 of run 2").

    `seen` is the `history_mark` of the page that she acted on. With it, she is told if someone has
    changed the same thing since.
    """

    author: str
    origin: str = ""
    seen: int | None = None

    @property
    def credit(self) -> str:
        return f"{self.author}, {self.origin}" if self.origin else self.author


def make_change(
    db: Session,
    collection: Collection,
    editor: Editor,
    summary: str,
    alterations: Mapping[Target, State | Callable[[State], State]],
) -> Change:
    """An alteration is a target's new state, or a function from its present state to that."""
    _take_turn(db, collection, alterations)
    if editor.seen is not None and (other := _latest(db, collection, alterations, editor.seen)):
        raise ConflictError(
            f"Since you opened this page, {told(other)} Your change was not saved. "
            "Reload to see how things stand, and make it again if you still want it."
        )
    before = read_states(db, collection, alterations)
    after = {t: new(before[t]) if callable(new) else new for t, new in alterations.items()}
    write_states(db, collection, after)
    steps = [{**t._asdict(), "before": before[t], "after": state} for t, state in after.items()]
    return log_change(db, collection, summary, steps, editor.author, editor.origin)


def undo(db: Session, collection: Collection, change_id: int, author: str) -> Change:
    return replay(db, collection, to_replay(db, collection, change_id, backwards=True), author)


def redo(db: Session, collection: Collection, change_id: int, author: str) -> Change:
    return replay(db, collection, to_replay(db, collection, change_id, backwards=False), author)


def replay(db: Session, collection: Collection, change: Change, author: str) -> Change:
    """Undoes a change to words, pairs or a record, or redoes one that was undone."""
    steps = steps_of(db, change)
    if not steps:  # release 1 deleted them with their heading
        raise ConflictError("Its heading has been removed, so there is nothing left to change.")
    check_present(db, collection, (step.heading_id for step in steps if step.heading_id))
    before = {Target(step.kind, step.heading_id, step.key): step.before for step in steps}
    after = {Target(step.kind, step.heading_id, step.key): step.after for step in steps}
    expected, restored = (before, after) if change.undone_at else (after, before)
    _take_turn(db, collection, restored)
    _check_untouched(db, collection, change, expected)
    write_states(db, collection, restored)
    return replayed(db, collection, change, author)


def _check_untouched(db: Session, collection: Collection, change: Change, expected: States) -> None:
    present = read_states(db, collection, expected)
    moved = [target for target in expected if not same_state(target, present, expected)]
    if other := _latest(db, collection, moved, since=change.revision):
        raise ConflictError(f"A later change stands in the way: {told(other)} Undo that first.")
    if moved:
        raise ConflictError(
            "An import, an update or a merge has changed this since. Edit it instead."
        )


def _take_turn(db: Session, collection: Collection, targets: Iterable[Target]) -> None:
    """Any other editor now waits until this change is committed."""
    take_turn(db, collection)
    if any(target.kind in (Kind.PAIR, Kind.FIELDS) for target in targets):
        touch(db, collection, "pairs")


def _latest(
    db: Session, collection: Collection, targets: Iterable[Target], since: int
) -> Change | None:
    """The last change to any of the targets, if that came after the mark `since`."""
    if not (targets := set(targets)):
        return None
    steps = db.execute(
        select(Step.change_id, Step.kind, Step.heading_id, Step.key)
        .join(Change)
        .where(Change.collection_id == collection.id, Change.revision > since)
        .order_by(Change.revision.desc())
    ).all()
    found = (step.change_id for step in steps if Target(*step[1:]) in targets)
    return next((db.get(Change, change_id) for change_id in found), None)


def changes(collection: Collection, q: str = "") -> Select[Change]:
    """A query, in no order, for the changes that mention `q`."""
    query = select(Change).where(Change.collection_id == collection.id)
    words = Change.summary + " " + Change.author + " " + Change.origin
    return query.where(words.icontains(q, autoescape=True)) if q else query


def recent_changes(
    db: Session, collection: Collection, keys: Iterable[str] | None, heading_id: int | None = None
) -> Sequence[Change]:
    """The latest to these words, or to any. Given a heading: to its pairs and words' standing."""
    about: ColumnElement[bool] = true() if keys is None else Step.key.in_(list(keys))
    if heading_id is not None:
        about = (Step.heading_id == heading_id) | (about & (Step.kind == Kind.WORD))
    steps = select(Step.change_id).where(about, Step.kind.not_in([Kind.HEADING, *ListStep]))
    query = changes(collection).where(Change.id.in_(steps))
    return db.scalars(query.order_by(Change.id.desc()).limit(RECENT)).all()
