"""Finding, opening, closing and deleting studies."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session, selectinload

from app.collections.models import Collection
from app.collections.store import owned
from app.db import now
from app.errors import ConflictError, NotFoundError
from app.sites.models import Site
from app.study.design.plan import Wording
from app.study.models import PREVIEW, Answer, Participant, Study
from app.study.taking.participants import link_of, participants_of
from app.study.tasks.registry import task_of


def all_studies(db: Session, collection: Collection) -> Sequence[Study]:
    """The newest first."""
    studies = select(Study).filter_by(collection_id=collection.id).order_by(Study.id.desc())
    return db.scalars(studies.options(selectinload(Study.conditions))).all()


def find_study(db: Session, collection: Collection, name: str) -> Study:
    """By its number, or `latest`."""
    if name.isdecimal() and len(name) < 12:
        return owned(db, collection, Study, int(name))
    if name.lower() == "latest" and (studies := all_studies(db, collection)):
        return studies[0]
    raise NotFoundError(f"“{collection.name}” has no study “{name}”.")


def summaries(db: Session, collection: Collection) -> list[dict[str, Any]]:
    counting = (
        select(
            Participant.study_id,
            func.count(Participant.id.distinct()),
            func.count(Answer.item_id).filter(Answer.complete),
        )
        .join(Study)
        .outerjoin(Answer)
        .where(Study.collection_id == collection.id, Participant.number > PREVIEW)
        .group_by(Participant.study_id)
    )
    counts = {study_id: (people, answers) for study_id, people, answers in db.execute(counting)}
    return [_summary(study, *counts.get(study.id, (0, 0))) for study in all_studies(db, collection)]


def _summary(study: Study, people: int, answers: int) -> dict[str, Any]:
    return {
        "study": study.id,
        "title": study.title,
        "state": study.state,
        "task": study.task,
        "runs": [condition.run_id for condition in study.conditions if condition.run_id],
        "sources": [source["name"] for source in study.sources],
        "participants": people,
        "answers": answers,
        "answers_wanted": people * study.site_count * len(study.conditions),
    }


def described(db: Session, study: Study, server: str = "") -> dict[str, Any]:
    """Its design and its private links, so for curators only. `server` is as in `link_of`."""
    participants = [
        {"participant": each.code, "group": each.group, "link": link_of(each, server)}
        for each in participants_of(db, study)
    ]
    return {
        "study": study.id,
        "title": study.title,
        "state": study.state,
        "task": study.task,
        "seed": study.seed,
        "conditions": task_of(study).described(study),
        "participants": participants,
    }


def surviving_sites(db: Session, study: Study) -> dict[str, int]:
    """The id for each key of a site that has not been deleted or merged, and so has a page."""
    keys = {item.site_id: item.key for each in study.conditions for item in each.items}
    return {keys[found]: found for found in db.scalars(select(Site.id).where(Site.id.in_(keys)))}


def hold_draft(db: Session, study: Study) -> None:
    """Refuses unless it is a draft, and keeps it one until the transaction ends."""
    draft = update(Study).where(Study.id == study.id, Study.opened_at.is_(None))
    if db.scalar(draft.values(opened_at=None).returning(Study.id)) is None:
        raise ConflictError("This study has been opened, so its design can no longer change.")


def wording_of(study: Study) -> Wording:
    return Wording(study.title, study.instructions, study.consent)


def reword(db: Session, study: Study, wording: Wording) -> None:
    if wording == wording_of(study):
        return
    hold_draft(db, study)
    study.title, study.instructions = wording.title, wording.instructions
    study.consent = wording.consent


def open_study(study: Study, sittings: Iterable[int] | None = None) -> None:
    """Freeze it for good, and open `sittings`: by default all of them."""
    every = range(1, len(study.conditions) + 1)
    wanted = set(every if sittings is None else sittings)
    if not wanted <= set(every):
        raise NotFoundError("There is no such sitting.")
    study.opened_at = study.opened_at or now()
    study.open_sittings = sorted(wanted.union(study.open_sittings))


def close_sitting(study: Study, sitting: int) -> None:
    study.open_sittings = [each for each in study.open_sittings if each != sitting]


def close_study(study: Study) -> None:
    check_opened(study)
    study.open_sittings = []


def check_opened(study: Study) -> None:
    if study.opened_at is None:
        raise ConflictError("This study is still a draft. Open it first.")


def delete_study(db: Session, study: Study) -> None:
    db.execute(delete(Study).where(Study.id == study.id))
