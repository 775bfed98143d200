"""Saving an answer, so that a repeat, a late arrival or a page left open does no harm."""

import json
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cache
from typing import Any
from uuid import uuid4

from sqlalchemy import Executable, bindparam, case, select, update
from sqlalchemy.orm import Session

from app.db import INSERTS, LARGEST_ID, upsert
from app.errors import ConflictError, InputError
from app.study.models import Answer, Item, Origin, Participant
from app.study.results.responses import Picks
from app.study.taking.sittings import Sitting
from app.study.tasks.registry import task_of
from app.study.tasks.task import Options, Task

LONGEST_COMMENT = 2_000
LONGEST_DRAFT = 20_000  # characters of JSON
LONGEST_WRITER = 64
LONGEST_LOOK = 24 * 3600
_KEY = ["participant_id", "item_id"]
# A crowd saves many times a second, and building a statement costs more than running it.
_ANSWERS: Any = Answer.__table__
_HERS: dict[str, Any] = {"participant_id": bindparam("participant"), "item_id": bindparam("item")}
_FIND, _REPLACE = select(_ANSWERS).filter_by(**_HERS), update(_ANSWERS).filter_by(**_HERS)


def stamp_now() -> int:
    return time.time_ns() // 1_000_000


@dataclass(frozen=True)
class Reply:
    """All that a participant has given for one item, as one writer had it at one moment."""

    picks: dict[str, Any] | None = None  # the answer that counts
    comment: str = ""
    seconds: float = 0  # all the time that she has spent on the item
    stamp: int = field(default_factory=stamp_now)
    draft: dict[str, Any] | None = None
    writer: str = field(default_factory=lambda: uuid4().hex)
    serial: int = 0
    seen: str | None = None  # the version that the writer started from, if it looked

    @property
    def version(self) -> str:
        return f"{self.writer}.{self.serial}"


NOTHING = Reply(stamp=0, writer="")
_STORED = [each.name for each in fields(Reply) if each.name != "seen"]


def checked(reply: Reply, task: Task, options: Options) -> Reply:
    """Picks that are sound but not yet whole become its draft."""
    if len(reply.comment) > LONGEST_COMMENT:
        raise InputError(f"A comment may have {LONGEST_COMMENT:,} characters.", field="comment")
    if not reply.seconds >= 0 or reply.stamp < 0:
        raise InputError("A time must be zero or more.")
    is_named = reply.writer.isalnum() and len(reply.writer) <= LONGEST_WRITER
    if not (is_named and 0 <= reply.serial <= LARGEST_ID):
        raise InputError("This page is out of order. Reload it.")
    picks, draft = _plain(reply.picks), _plain(reply.draft)
    if picks is not None:
        task.check(picks, options)
        if not task.is_whole(picks, options):
            picks, draft = None, picks
    return replace(
        reply,
        picks=picks,
        draft=draft,
        comment=_storable(reply.comment),
        seconds=min(reply.seconds, LONGEST_LOOK),
        # A stamp from the future would outrank every import until then.
        stamp=min(reply.stamp, stamp_now()),
    )


def _plain(picks: Picks | None) -> Picks | None:
    if picks is None:
        return None
    for value in picks.values():
        if not (value is None or isinstance(value, str) or _is_figure(value)):
            raise InputError("An answer holds only text and ordinary numbers.")
    if len(json.dumps(picks)) > LONGEST_DRAFT:
        raise InputError("This answer is too long.")
    return {
        _storable(key): _storable(value) if isinstance(value, str) else value
        for key, value in picks.items()
    }


def _is_figure(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < float("inf")


def _storable(text: str) -> str:
    return text.replace("\0", "").encode(errors="replace").decode()


def _after(stored: Reply, reply: Reply) -> Reply | None:
    """What is to be kept, or None if the writer has missed someone else's change."""
    if reply.seen is None:
        is_newer = reply.stamp > stored.stamp
    elif reply.writer == stored.writer:
        is_newer = reply.serial > stored.serial
    elif reply.seen == stored.version:
        is_newer = reply.serial > 0
    else:
        return None
    return replace(reply if is_newer else stored, seconds=max(stored.seconds, reply.seconds))


def save_reply(db: Session, sitting: Sitting, item: Item, reply: Reply) -> Reply | None:
    """From her page. Gives what is stored if the page has to catch up with that first."""
    task = task_of(sitting.participant.study)
    reply = checked(reply, task, task.options(sitting, item))
    key = {"participant_id": sitting.participant.id, "item_id": item.id}
    # Writing first locks the row, so two of her devices take turns.
    row = db.execute(
        _holding(db.get_bind().dialect.name), key | _row(NOTHING, Origin.BROWSER)
    ).one()
    stored = _reply_in(row)
    if (kept := _after(stored, reply)) is None:
        return stored
    origin = row.origin if kept.picks == stored.picks else Origin.BROWSER
    db.execute(
        _REPLACE, {"participant": sitting.participant.id, "item": item.id} | _row(kept, origin)
    )
    return None


@cache
def _holding(dialect: str) -> Executable:
    insert = INSERTS[dialect](_ANSWERS)
    unchanged = {"item_id": insert.excluded.item_id}
    return insert.on_conflict_do_update(index_elements=_KEY, set_=unchanged).returning(_ANSWERS)


def save_answers(
    db: Session, participant: Participant, replies: Mapping[int, Reply], origin: str
) -> None:
    """Sound `replies`, by item id. None replaces what she has given since it was made."""
    insert = upsert(db, _ANSWERS)
    new, old = insert.excluded, insert.table.c
    values: dict[str, Any] = {name: new[name] for name in _row(NOTHING, origin)}
    values["seconds"] = case((new.seconds > old.seconds, new.seconds), else_=old.seconds)
    rows = [
        {"participant_id": participant.id, "item_id": item_id} | _row(reply, origin)
        for item_id, reply in replies.items()
    ]
    if rows:
        later = new.stamp >= old.stamp
        db.execute(
            insert.on_conflict_do_update(index_elements=_KEY, set_=values, where=later), rows
        )


def remove_answer(db: Session, participant: Participant, item: Item, seen: str) -> None:
    """Her comment stays. `seen` is the version that the organiser had before her."""
    hers = update(Answer).filter_by(participant_id=participant.id, item_id=item.id)
    writer, _, serial = seen.rpartition(".")
    emptied = {"picks": None, "draft": None, "complete": False}
    version = {"writer": uuid4().hex, "serial": 0, "stamp": stamp_now()}
    same = Answer.writer == writer, Answer.serial.cast(Answer.writer.type) == serial
    if db.scalar(hers.where(*same).values(emptied | version).returning(Answer.item_id)) is None:
        raise ConflictError("That answer has changed since this page was loaded. Reload it.")


def _row(reply: Reply, origin: str) -> dict[str, Any]:
    values = {name: getattr(reply, name) for name in _STORED}
    return values | {"complete": reply.picks is not None, "origin": origin}


def _reply_in(row: Any) -> Reply:
    return Reply(**{name: getattr(row, name) for name in _STORED})


def saved_replies(db: Session, participant: Participant) -> dict[int, tuple[Reply, str]]:
    """By item id, each with its origin."""
    rows = db.execute(select(_ANSWERS).filter_by(participant_id=participant.id))
    return {row.item_id: (_reply_in(row), row.origin) for row in rows}


def saved_reply(db: Session, participant: Participant, item: Item) -> Reply:
    found = db.execute(_FIND, {"participant": participant.id, "item": item.id}).first()
    return _reply_in(found) if found else NOTHING


def save_practice(participant: Participant, reply: Reply) -> Reply | None:
    """As `save_reply`."""
    task, stored = task_of(participant.study), saved_practice(participant)
    if (kept := _after(stored, checked(reply, task, task.practice_options()))) is None:
        return stored
    participant.practice = asdict(kept)
    return None


def saved_practice(participant: Participant) -> Reply:
    return replace(NOTHING, **participant.practice or {})
