"""What a librarian says to proposals, and what she is shown to judge them by."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.db import upsert
from app.heading_list.proposals.selection import Proposal
from app.headings.authority.file import authority_file
from app.headings.models import DismissedHeading
from app.sites.models import Site


class Shown(NamedTuple):
    proposal: Proposal
    examples: list[tuple[int, str]]  # sites, by id and title
    broader: list[str]
    narrower: list[str]


def with_context(db: Session, proposals: Sequence[Proposal]) -> list[Shown]:
    """Neighbours are known only of a heading whose record has been loaded."""
    ids = {site_id for proposal in proposals for site_id in proposal.examples}
    titles = {
        row.id: row.title for row in db.execute(select(Site.id, Site.title).where(Site.id.in_(ids)))
    }
    shown = []
    with authority_file() as authority:
        for proposal in proposals:
            record = authority.loaded.with_uri(proposal.uri)
            record = record and authority.filled_in(record)
            examples = [(one, titles[one]) for one in proposal.examples if one in titles]
            neighbours = (record.broader, record.narrower) if record else ([], [])
            shown.append(Shown(proposal, examples, *neighbours))
    return shown


def dismiss(db: Session, collection: Collection, uris: Sequence[str]) -> int:
    with authority_file() as authority:
        records = list(filter(None, map(authority.with_uri, uris)))
    rows = [{"collection_id": collection.id, "uri": one.uri, "label": one.label} for one in records]
    if rows:
        db.execute(upsert(db, DismissedHeading.__table__).on_conflict_do_nothing(), rows)
    return len(rows)


def dismissed(db: Session, collection: Collection) -> Sequence[DismissedHeading]:
    """The latest first."""
    query = select(DismissedHeading).filter_by(collection_id=collection.id)
    return db.scalars(query.order_by(DismissedHeading.id.desc())).all()


def bring_back(db: Session, collection: Collection, uri: str) -> None:
    db.execute(delete(DismissedHeading).filter_by(collection_id=collection.id, uri=uri))
