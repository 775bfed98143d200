"""Who takes part, in what order she sees things, and her private link."""

import secrets
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from random import Random
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.orm import Session

from app.db import LARGEST_ID, now
from app.errors import ConflictError, NotFoundError
from app.settings import settings
from app.study.design.plan import MOST_PARTICIPANTS, group_name
from app.study.models import PREVIEW, Participant, Study

PREVIEW_LASTS = timedelta(days=1)
Order = tuple[int, ...]  # conditions by position
_HOLDER = select(Participant).where(Participant.secret == bindparam("secret"))


def participants_of(db: Session, study: Study) -> Sequence[Participant]:
    real = select(Participant).where(Participant.study_id == study.id, Participant.number > PREVIEW)
    return db.scalars(real.order_by(Participant.number)).all()


def find_participant(db: Session, study: Study, number: int) -> Participant:
    wanted = select(Participant).filter_by(study_id=study.id, number=number)
    found = db.scalar(wanted) if PREVIEW < number <= LARGEST_ID else None
    if found is None:
        raise NotFoundError(f"This study has no participant P{number}.")
    return found


def holder_of(db: Session, secret: str) -> Participant:
    found = db.scalar(_HOLDER, {"secret": secret}) if secret.isprintable() else None
    if found is None or (found.is_preview and now() - found.created_at > PREVIEW_LASTS):
        raise NotFoundError(
            "This link is not in use. Check that you have all of it, "
            "or ask the person who sent it for a new one."
        )
    return found


def path_of(participant: Participant) -> str:
    return f"/take/{participant.secret}"


def link_of(participant: Participant, server: str = "") -> str | None:
    """It starts with the installation's public address or, where none is set, with `server`."""
    return participant.secret and (settings().url or server).rstrip("/") + path_of(participant)


def links_are_local(server: str) -> bool:
    """Whether they would fail on anyone else's computer."""
    return urlsplit(settings().url or server).hostname in ("localhost", "127.0.0.1", "::1")


def order_of(participant: Participant) -> Order:
    return tuple(sitting["condition"] for sitting in participant.schedule)


def add_participants(db: Session, study: Study, groups: Sequence[str]) -> list[Participant]:
    """One for each name in `groups`."""
    # Numbering comes first: it locks the study, so two organisers cannot upset the balance.
    numbering = update(Study).where(Study.id == study.id)
    db.execute(numbering.values(last_participant=Study.last_participant + len(groups)))
    db.refresh(study, ["last_participant"])
    taken = [(each.group, order_of(each)) for each in participants_of(db, study)]
    if len(taken) + len(groups) > MOST_PARTICIPANTS:
        raise ConflictError(f"A study can have {MOST_PARTICIPANTS} participants.", field="group")
    added = []
    for number, typed in enumerate(groups, study.last_participant - len(groups) + 1):
        group = group_name(typed, (name for name, _ in taken))
        count = len(study.conditions)
        order = next_order(count, group, taken) if study.counterbalanced else tuple(range(count))
        taken.append((group, order))
        added.append(_participant(study, number, group, order))
    db.add_all(added)
    db.flush()
    return added


def start_preview(db: Session, study: Study) -> Participant:
    """A participant for the organiser to play, whose answers never count."""
    end_preview(db, study)
    player = _participant(study, PREVIEW, "", tuple(range(len(study.conditions))))
    db.add(player)
    return player


def end_preview(db: Session, study: Study) -> None:
    db.execute(delete(Participant).filter_by(study_id=study.id, number=PREVIEW))


def _participant(study: Study, number: int, group: str, order: Order) -> Participant:
    random = Random(f"{study.seed} participant {number}")
    clouds = len(study.conditions[0].clouds)
    schedule: list[dict[str, Any]] = [
        {
            "condition": condition,
            "items": random.sample(range(study.site_count), study.site_count),
            "clouds": random.sample(range(clouds), clouds),
        }
        for condition in order
    ]
    made = Participant(study_id=study.id, number=number, group=group, schedule=schedule)
    renew_link(made)
    return made


def renew_link(participant: Participant) -> None:
    # Hexadecimal, as mail programs cut a link at a final hyphen or underscore.
    participant.secret = secrets.token_hex(16)


def revoke_link(participant: Participant) -> None:
    participant.secret = None


def may_take_part(participant: Participant) -> bool:
    return participant.is_preview or participant.study.state == "open"


def check_may_take_part(participant: Participant) -> None:
    if not may_take_part(participant):
        raise ConflictError("This study is not open. Any answers that were saved are kept.")


def record_consent(participant: Participant) -> None:
    check_may_take_part(participant)
    participant.consented_at = participant.consented_at or now()


def check_consent(participant: Participant) -> None:
    if participant.consented_at is None:
        raise ConflictError("Before you begin, please read the first page and agree to take part.")


def withdraw(db: Session, participant: Participant) -> None:
    """Her answers go with her."""
    db.execute(delete(Participant).where(Participant.id == participant.id))


def balanced_orders(conditions: int) -> list[Order]:
    """A Williams square: each condition takes each place, and follows each other, equally often."""
    first = [(step + 1) // 2 if step % 2 else -(step // 2) for step in range(conditions)]
    rows = [tuple((each + shift) % conditions for each in first) for shift in range(conditions)]
    # An odd number of conditions is balanced only together with its mirror image.
    mirrored = [row[::-1] for row in rows] if conditions % 2 else []
    return list(dict.fromkeys(rows + mirrored))


def next_order(conditions: int, group: str, taken: Sequence[tuple[str, Order]]) -> Order:
    """The order that is rarest in her group and, among those, in the whole study."""
    in_group = Counter(order for name, order in taken if name == group)
    in_study = Counter(order for _, order in taken)
    return min(balanced_orders(conditions), key=lambda order: (in_group[order], in_study[order]))
