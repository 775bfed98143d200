"""What makes an answer, and saving it so that a repeat or a late arrival does no harm."""

import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from sqlalchemy import Insert, case
from sqlalchemy.orm import Session

from app.db import upsert
from app.errors import InputError
from app.study.models import Answer, Origin, Participant
from app.study.plan import LETTERS

MOST_PICKS = 3
LONGEST_COMMENT = 2_000
LONGEST_LOOK = 24 * 3600

Picks = dict[str, float | None]  # a letter → its percentage, or None until she gives one


def stamp_now() -> int:
    return time.time_ns() // 1_000_000


@dataclass(frozen=True)
class Reply:
    """A participant's whole answer about one site, as it stood at the moment `stamp`."""

    picks: Picks | None = None  # None is no answer yet, and empty is "none fits"
    comment: str = ""
    seconds: float = 0  # all the time that she has spent on the site
    stamp: int = field(default_factory=stamp_now)

    @property
    def complete(self) -> bool:
        return self.picks is not None and None not in self.picks.values()


def _check_picks(picks: Mapping[str, float | None], topic_count: int) -> None:
    if len(picks) > MOST_PICKS:
        raise InputError("This is a fourth topic: a site may have at most three.")
    if not picks.keys() <= set(LETTERS[:topic_count]):
        raise InputError(f"The topics go by the letters A to {LETTERS[topic_count - 1]}.")
    given = [percent for percent in picks.values() if percent is not None]
    if (total := round(sum(given), 6)) > 100:
        raise InputError(f"The percentages come to {total:g}%, which is more than 100%.")
    if not all(percent >= 1 for percent in given):
        raise InputError("A percentage must be from 1 to 100.")


def check_reply(reply: Reply, topic_count: int) -> None:
    _check_picks(reply.picks or {}, topic_count)
    if len(reply.comment) > LONGEST_COMMENT:
        raise InputError(f"A comment may have {LONGEST_COMMENT:,} characters.", field="comment")
    if not reply.seconds >= 0 or reply.stamp < 0:
        raise InputError("A time must be zero or more.")


def _checked(reply: Reply, topic_count: int) -> dict[str, Any]:
    check_reply(reply, topic_count)
    return asdict(reply) | {
        "comment": reply.comment.replace("\0", "").encode(errors="replace").decode(),
        "seconds": min(reply.seconds, LONGEST_LOOK),
        # A stamp from the future would outrank everything that she does until then.
        "stamp": min(reply.stamp, stamp_now()),
    }


def save_answers(
    db: Session, participant: Participant, replies: Mapping[int, Reply], origin: Origin
) -> None:
    """`replies` go by item id. The later stamp wins, and the time spent only grows."""
    rows = [
        _checked(reply, participant.study.topic_count)
        | {"participant_id": participant.id, "item_id": item_id}
        | {"complete": reply.complete, "origin": origin}
        for item_id, reply in replies.items()
    ]
    if rows:
        db.execute(_keeping_the_later(db), rows)


def _keeping_the_later(db: Session) -> Insert:
    columns = ("picks", "complete", "comment", "origin", "stamp")
    insert = upsert(db, Answer.__table__)
    new, old = insert.excluded, insert.table.c
    values = {name: case((new.stamp > old.stamp, new[name]), else_=old[name]) for name in columns}
    values["seconds"] = case((new.seconds > old.seconds, new.seconds), else_=old.seconds)
    return insert.on_conflict_do_update(index_elements=["participant_id", "item_id"], set_=values)


def saved_reply(db: Session, participant: Participant, item_id: int) -> Reply:
    found = db.get(Answer, (participant.id, item_id))
    return (
        Reply(found.picks, found.comment, found.seconds, found.stamp) if found else Reply(stamp=0)
    )


def save_practice(participant: Participant, reply: Reply, topic_count: int) -> None:
    checked = _checked(reply, topic_count)
    if checked["stamp"] >= saved_practice(participant).stamp:
        participant.practice = checked


def saved_practice(participant: Participant) -> Reply:
    return Reply(**participant.practice) if participant.practice else Reply(stamp=0)
