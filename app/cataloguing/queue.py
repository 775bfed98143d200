"""The order in which sites come up for review."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ColumnElement, case, func, select
from sqlalchemy.orm import Session

from app.cataloguing.decisions import in_force
from app.cataloguing.models import Decision, Origin, Skip
from app.cataloguing.suggestions import Suggestions
from app.collections.models import Collection
from app.db import now, upsert
from app.sites.models import Site


class Order(StrEnum):
    USEFUL = "useful"
    SURE = "sure"
    TITLE = "title"


ORDER_NAMES = {
    Order.USEFUL: "Most to learn from first",
    Order.SURE: "Clearest first",
    Order.TITLE: "By title",
}


def is_waiting(collection: Collection) -> ColumnElement[bool]:
    """For the modelled sites with no decision, or with a heading accepted in bulk and unchecked."""
    unchecked = func.sum(case((Decision.origin == Origin.BULK, 1), else_=0))
    decided = select(Decision.site_id).where(*in_force(collection))
    decided = decided.group_by(Decision.site_id).having(unchecked == 0)
    return (Site.collection_id == collection.id) & Site.included & Site.id.not_in(decided)


def waiting_sites(
    db: Session, collection: Collection, suggestions: Suggestions | None, order: Order
) -> list[int]:
    """Their ids. Sites that were passed over come last, in the order in which that happened."""
    merit = _merit(suggestions, order)
    query = select(Site.id, Site.title, Skip.skipped_at).outerjoin(Skip, Skip.site_id == Site.id)
    places = [
        (skipped or datetime.min, -merit.get(site_id, -1), title.casefold(), site_id)
        for site_id, title, skipped in db.execute(query.where(is_waiting(collection)))
    ]
    return [place[-1] for place in sorted(places)]


def _merit(suggestions: Suggestions | None, order: Order) -> dict[int, float]:
    if suggestions is None or order == Order.TITLE:
        return {}
    merit = suggestions.usefulness if order == Order.USEFUL else suggestions.scores.max(axis=1)
    merit = merit * ~suggestions.thin
    return dict(zip(suggestions.site_ids.tolist(), merit.tolist(), strict=True))


def pass_over(db: Session, collection: Collection, site: Site) -> None:
    new = upsert(db, Skip).values(collection_id=collection.id, site_id=site.id, skipped_at=now())
    db.execute(new.on_conflict_do_update(index_elements=["site_id"], set_={"skipped_at": now()}))
