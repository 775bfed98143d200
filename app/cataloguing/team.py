"""Who has which site on her desk, and where one person has gone against another."""

from collections.abc import Sequence
from datetime import timedelta
from functools import cache
from typing import NamedTuple

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session, aliased

from app.accounts.models import User
from app.accounts.roles import role_of
from app.cataloguing.decisions import Provenance, decide, latest
from app.cataloguing.models import Decision, Hold, Verdict
from app.collections.models import Collection
from app.collections.store import take_turn
from app.db import now, upsert
from app.errors import ConflictError
from app.headings.models import Heading
from app.sites.models import Site

HELD_FOR = timedelta(minutes=15)  # an open desk renews it
AT_WORK_FOR = timedelta(hours=8)  # after signing in


class Clash(NamedTuple):
    decision: Decision
    overruled: Decision
    heading: Heading


def hold(db: Session, collection: Collection, site_id: int, user: User) -> bool:
    """Put a site on her desk in place of the last, unless it is on someone else's."""
    hers = {"collection_id": collection.id, "user_id": user.id}
    db.execute(delete(Hold).filter_by(**hers))
    taken = {"user_id": user.id, "until": now() + HELD_FOR}
    new = upsert(db, Hold).values(site_id=site_id, collection_id=collection.id, **taken)
    free = new.on_conflict_do_update(
        index_elements=["site_id"], set_=taken, where=Hold.until < now()
    )
    return db.scalar(free.returning(Hold.site_id)) is not None


def held_by_others(db: Session, collection: Collection, user: User) -> dict[int, str]:
    """The holder's name, by site."""
    query = select(Hold.site_id, User.name).join(User).where(Hold.collection_id == collection.id)
    rows = db.execute(query.where(Hold.until >= now(), Hold.user_id != user.id))
    return {row.site_id: row.name for row in rows}


def first_for(
    db: Session, collection: Collection, waiting: Sequence[int], user: User
) -> int | None:
    """Where she starts. To look at the queue holds nothing, so curators who might be looking at the
    same moment each start a site further down."""
    held = held_by_others(db, collection, user)
    free = [site_id for site_id in waiting if site_id not in held]
    lately = select(User).where(User.id < user.id, User.signed_in_at > now() - AT_WORK_FOR)
    idle = (one for one in db.scalars(lately) if one.name not in held.values())
    ahead = sum(role_of(db, one, collection) == "curator" for one in idle)
    return free[min(ahead, len(free) - 1)] if free else None


@cache
def _overrulings() -> tuple[Select[Decision, Decision, Heading], type[Decision]]:
    overruled = aliased(Decision)
    query = select(Decision, overruled, Heading).join(Heading, Heading.id == Decision.heading_id)
    return query.join(overruled, overruled.id == Decision.overrules), overruled


def clashes_on(db: Session, collection: Collection, site: Site) -> list[Clash]:
    """Each stands until someone else agrees with it, or decides otherwise."""
    query = _overrulings()[0].where(*latest(collection), Decision.site_id == site.id)
    return [Clash(*row) for row in db.execute(query.order_by(Decision.id))]


def clashing_sites(collection: Collection, overruled_author: str | None = None) -> Select[int]:
    query, overruled = _overrulings()
    query = query.where(*latest(collection))
    if overruled_author:
        query = query.where(overruled.author == overruled_author)
    return query.with_only_columns(Decision.site_id).distinct()


def side_with(
    db: Session, collection: Collection, site: Site, heading: Heading, decision_id: int, author: str
) -> None:
    """Say again one of the two decisions in a clash."""
    take_turn(db, collection)
    clashes = (one for one in clashes_on(db, collection, site) if one.heading.id == heading.id)
    sides = [side for one in clashes for side in (one.decision, one.overruled)]
    if (side := next((one for one in sides if one.id == decision_id), None)) is None:
        raise ConflictError(f"Someone has decided on “{heading.label}” since you saw it.")
    verdict, provenance = Verdict(side.verdict), Provenance.of(side)
    decide(
        db, collection, site, heading, verdict, author, provenance, subdivisions=side.subdivisions
    )
