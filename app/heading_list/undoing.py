"""Undoing and redoing any change in the history, whether to the list or to words and pairs."""

from collections.abc import Callable, Sequence
from itertools import groupby

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import touch
from app.errors import ConflictError
from app.heading_list.amendments import take_back
from app.heading_list.merging import merge_step, unmerge
from app.heading_list.removing import restore, withdraw
from app.heading_list.rows import dependants
from app.headings.editing import check_is_new
from app.headings.history import ListStep, check_present
from app.headings.models import Heading
from app.history.log import replayed, steps_of, to_replay
from app.history.models import Change, Step
from app.pairs import history as pairs

Replay = Callable[[Session, Collection, Sequence[Step]], None]


def undo(db: Session, collection: Collection, change_id: int, author: str) -> Change:
    return _replay(db, collection, change_id, author, backwards=True)


def redo(db: Session, collection: Collection, change_id: int, author: str) -> Change:
    return _replay(db, collection, change_id, author, backwards=False)


def _replay(
    db: Session, collection: Collection, change_id: int, author: str, backwards: bool
) -> Change:
    change = to_replay(db, collection, change_id, backwards)
    steps = steps_of(db, change)
    if not steps or steps[0].kind not in _REPLAYS:
        return pairs.replay(db, collection, change, author)
    for kind, alike in groupby(steps[::-1] if backwards else steps, lambda step: step.kind):
        forward, backward = _REPLAYS[kind]
        (backward if backwards else forward)(db, collection, list(alike))
    return replayed(db, collection, change, author)


def _ids(steps: Sequence[Step]) -> list[int]:
    return [step.heading_id for step in steps if step.heading_id]


def _remove(db: Session, collection: Collection, steps: Sequence[Step]) -> None:
    check_present(db, collection, _ids(steps))
    if steps[0].kind == ListStep.ADDED and (work := dependants(db, _ids(steps))):
        counts = ", ".join(f"{name}: {count:,}" for name, count in work.items())
        raise ConflictError(
            f"Work has been done on this since it was added ({counts}). "
            "To remove it with that work, tick it under All headings."
        )
    saved = withdraw(db, collection, _ids(steps))
    for step in steps:
        step.before = saved[step.heading_id or 0]


def _restore(db: Session, collection: Collection, steps: Sequence[Step]) -> None:
    restore(db, collection, [step.before or {} for step in steps])


def _merge(db: Session, collection: Collection, steps: Sequence[Step]) -> None:
    for step in steps:
        memo = step.before or {}
        ids = [memo["kept"], *_ids([step])]
        check_present(db, collection, ids)
        kept, other = (db.get_one(Heading, one, populate_existing=True) for one in ids)
        step.before = merge_step(db, collection, kept, other, memo["as_variant"])["before"]


def _unmerge(db: Session, collection: Collection, steps: Sequence[Step]) -> None:
    for step in steps:
        unmerge(db, collection, step.heading_id or 0, step.before or {})


def _turn_round(db: Session, collection: Collection, steps: Sequence[Step]) -> None:
    """Takes back each step's amendment, and keeps the reverse of it for the next time."""
    check_present(db, collection, _ids(steps))
    for step in steps:
        heading, amendment = db.get_one(Heading, step.heading_id), step.before or {}
        with db.no_autoflush:
            take_back(heading, amendment)
            check_is_new(db, collection, heading.as_record(), heading.id)
        step.before = {name: both[::-1] for name, both in amendment.items()}
    touch(db, collection, "headings")


_REPLAYS: dict[str, tuple[Replay, Replay]] = {
    ListStep.ADDED: (_restore, _remove),
    ListStep.REMOVED: (_remove, _restore),
    ListStep.MERGED: (_merge, _unmerge),
    ListStep.SETTLED: (_turn_round, _turn_round),
}
