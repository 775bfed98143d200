"""What a cataloguer has before her for one site: its text, and suggestions with their evidence."""

from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.headings.authority.loaded import loaded_file
from app.headings.models import Heading
from app.runs.finished import open_run
from app.runs.models import Run
from app.runs.topics import Topic, ranked, topics_of
from app.sites.models import Site
from app.sites.texts import first_texts
from app.suggest.service import LISTED, Evidence, Suggester

MAIN_TOPICS = 5
LEAST_SHARE = 0.02


class ExplainedSuggestion(NamedTuple):
    evidence: Evidence
    note: str  # on the heading's scope
    topics: list[tuple[Topic, float]]  # those that have the heading, with their shares of the site


@dataclass(frozen=True)
class Advice:
    offers: list[ExplainedSuggestion] = field(default_factory=list)
    topics: list[tuple[Topic, float]] = field(default_factory=list)


def advice_for(
    db: Session, suggester: Suggester | None, run: Run | None, site: Site, limit: int = LISTED
) -> Advice:
    found, topics = suggester.explain(site.id, limit) if suggester else [], []
    if run and (row := open_run(run).snapshot.site_rows.get(site.id)) is not None:
        finished = open_run(run)
        shares = finished.site_shares[row]
        own = set(finished.model.numbers[shares >= LEAST_SHARE].tolist())
        topics = ranked(finished, topics_of(db, run, own), shares, LEAST_SHARE)
    ids = [one.suggestion.heading.id for one in found]
    listed = select(Heading.id, Heading.notes, Heading.description).where(Heading.id.in_(ids))
    notes = {row.id: [*row.notes, row.description] for row in db.execute(listed)}
    offers = []
    with loaded_file() as loaded:
        for evidence in found:
            heading = evidence.suggestion.heading
            record = None if heading.id else loaded.with_uri(heading.uri or "")
            note = next(iter(record.notes if record else notes.get(heading.id, ())), "")
            having = [one for one in topics if one[0].heading and one[0].heading.id == heading.id]
            offers.append(ExplainedSuggestion(evidence, note, having if heading.id else []))
    return Advice(offers, topics[:MAIN_TOPICS])


def first_pages(db: Session, collection: Collection, site: Site, count: int) -> str:
    return "\n".join(first_texts(db, collection, site.id, count))
