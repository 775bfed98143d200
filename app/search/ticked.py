"""Giving one heading to the sites that she has ticked among the results."""

from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.cataloguing.decisions import TYPED, Change, in_force, record
from app.cataloguing.models import Decision, StepKind, Verdict
from app.cataloguing.outsiders import adopt_outsiders
from app.cataloguing.statements import Resolved
from app.collections.models import Collection
from app.collections.store import owned, take_turn
from app.errors import InputError
from app.plurals import counted
from app.sites.models import Site
from app.subjects.strings import subject_string

MOST_TICKED = 500


def ticked_sites(db: Session, collection: Collection, site_ids: Sequence[int]) -> list[Site]:
    if not 0 < len(site_ids) <= MOST_TICKED:
        raise InputError(
            "Tick the sites first." if not site_ids else f"Tick at most {MOST_TICKED}."
        )
    return [owned(db, collection, Site, site_id) for site_id in dict.fromkeys(site_ids)]


def give_heading(
    db: Session, collection: Collection, sites: Sequence[Site], subject: Resolved, author: str
) -> tuple[str | None, str]:
    """Gives the key of the one step that undoes it, and what happened.

    She chose each site, so these are her own decisions. One that already holds is left as it is.
    """
    take_turn(db, collection)
    adopt_outsiders(db, collection)
    heading, chain = subject
    verdicts = select(Decision.site_id, Decision.verdict).filter_by(heading_id=heading.id)
    standing = dict(db.execute(verdicts.where(*in_force(collection))).all())
    highest = select(func.max(Decision.position)).filter_by(collection_id=collection.id)
    position, chains = (db.scalar(highest) or 0) + 1, [chain] if chain else []
    changes = [
        Change(site.id, heading.id, Verdict.ACCEPTED, position, TYPED, chains)
        for site in sites
        if site.id not in standing
    ]
    label = subject_string(heading.label, chain or ())
    key = record(db, collection, changes, author, StepKind.BULK, f"{label}, from a search")
    told = [f"Gave “{label}” to {counted(len(changes), 'site')}."] if changes else []
    for verdict in (Verdict.ACCEPTED, Verdict.REJECTED):
        if left := sum(standing.get(site.id) == verdict for site in sites):
            told.append(f"“{heading.label}” was already {verdict} for {counted(left, 'site')}.")
    return key, " ".join(told if len(changes) == len(sites) else [*told, "That stays as it was."])
