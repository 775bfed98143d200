"""What a cataloguer has before her for one site: its text, and suggestions with their evidence."""

from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.cataloguing.evidence import Evidence, SiteEvidence
from app.cataloguing.suggestions import LISTED, Suggestions
from app.collections.models import Collection
from app.headings.models import Heading
from app.runs.models import Run
from app.runs.topics import Topic
from app.sites.models import Site
from app.sites.texts import first_texts

PAGES_READ = 30  # of a site that the run has not seen
MAIN_TOPICS = 5


@dataclass(frozen=True)
class Advice:
    offers: list[tuple[Heading, Evidence]] = field(default_factory=list)
    topics: list[tuple[Topic, float]] = field(default_factory=list)
    is_thin: bool = False  # there is too little evidence to go on
    is_new: bool = False  # to the run


def advice_for(
    db: Session, run: Run, suggestions: Suggestions, site: Site, limit: int = LISTED
) -> Advice:
    """A site that came after the run is read as any other new text, so it has no evidence."""
    if (row := suggestions.rows.get(site.id)) is None:
        text = first_pages(db, run.collection, site, PAGES_READ)
        found = suggestions.of_text(text, limit, site.title)
        bare = [Evidence(one, [], 0, [], 0, []) for one in found]
        return Advice(_with_headings(db, bare), is_thin=not found, is_new=True)
    evidence = SiteEvidence(db, run, suggestions, site.id)
    offers = _with_headings(db, evidence.for_all(suggestions.of_site(site.id, limit)))
    return Advice(offers, evidence.main_topics(MAIN_TOPICS), bool(suggestions.thin[row]))


def _with_headings(db: Session, found: list[Evidence]) -> list[tuple[Heading, Evidence]]:
    """Suggestions may be a moment old, and name a heading that has just been removed."""
    ids = [one.suggestion.heading.id for one in found]
    headings = {one.id: one for one in db.scalars(select(Heading).where(Heading.id.in_(ids)))}
    return [(headings[at], one) for at, one in zip(ids, found, strict=True) if at in headings]


def first_pages(db: Session, collection: Collection, site: Site, count: int) -> str:
    return "\n".join(first_texts(db, collection, site.id, count))
