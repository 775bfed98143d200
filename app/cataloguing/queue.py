"""The order in which sites come up for review."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ColumnElement, case, func, select
from sqlalchemy.orm import Session

from app.cataloguing.decisions import in_force
from app.cataloguing.models import Decision, Origin, Skip
from app.collections.models import Collection
from app.db import now, upsert
from app.sites.models import Site
from app.suggest.loading import rankings
from app.suggest.state import is_suggested_for


class Order(StrEnum):
    USEFUL = "useful"
    SURE = "sure"
    TITLE = "title"


ORDER_NAMES = {
    Order.USEFUL: "Most useful sites first",
    Order.SURE: "Clearest first",
    Order.TITLE: "By title",
}


def is_catalogued(collection: Collection) -> ColumnElement[bool]:
    """For the sites that have something to judge by, however short, in whatever language."""
    return is_suggested_for(collection) & ((Site.word_count > 0) | (Site.description != ""))


def is_waiting(collection: Collection) -> ColumnElement[bool]:
    """For such sites with no decision, or with a heading accepted in bulk and unchecked."""
    unchecked = func.sum(case((Decision.origin == Origin.BULK, 1), else_=0))
    decided = select(Decision.site_id).where(*in_force(collection))
    decided = decided.group_by(Decision.site_id).having(unchecked == 0)
    return is_catalogued(collection) & Site.id.not_in(decided)


def waiting_sites(db: Session, collection: Collection, order: Order) -> list[int]:
    """Their ids. Sites that were passed over come last, in the order in which that happened."""
    merit = _merit(collection, order)
    query = select(Site.id, Site.title, Skip.skipped_at).outerjoin(Skip, Skip.site_id == Site.id)
    places = [
        (skipped or datetime.min, -merit.get(site_id, -1), title.casefold(), site_id)
        for site_id, title, skipped in db.execute(query.where(is_waiting(collection)))
    ]
    return [place[-1] for place in sorted(places)]


def _merit(collection: Collection, order: Order) -> dict[int, float]:
    if order == Order.TITLE or (ranked := rankings(collection)) is None:
        return {}
    return ranked.usefulness if order == Order.USEFUL else ranked.clearness


def pass_over(db: Session, collection: Collection, site: Site) -> None:
    new = upsert(db, Skip).values(collection_id=collection.id, site_id=site.id, skipped_at=now())
    db.execute(new.on_conflict_do_update(index_elements=["site_id"], set_={"skipped_at": now()}))
