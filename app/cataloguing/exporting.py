"""Catalogue records for download: MARC in its three forms, or CSV with Dublin Core columns."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from pathlib import Path
from typing import NamedTuple

from pymarc import Record
from sqlalchemy import select
from sqlalchemy.orm import Session, undefer

from app.cataloguing.decisions import Provenance, accepted, in_force, in_order
from app.cataloguing.in_bulk import unchecked_subjects
from app.cataloguing.marc.records import site_record
from app.cataloguing.marc.subjects import Subject, lacks_subfield_codes
from app.cataloguing.marc.writing import as_binary, as_marcmaker, as_xml
from app.cataloguing.models import Decision
from app.cataloguing.readers import VALUE_SEPARATOR
from app.collections.models import Collection
from app.errors import ConflictError, InputError
from app.files.tables import write_csv
from app.headings.matching import HeadingIndex
from app.headings.models import Heading
from app.sites.models import Site

DECISION_COLUMNS = ("site", "heading", "uri", "decision", "origin", "author", "decided at")
_DUBLIN_CORE = (
    "site", "dc.title", "dc.identifier", "dc.description", "dc.language", "dc.type",
    "dc.subject", "subject URIs", "unchecked suggestions",
)  # fmt: skip
MOST_UNCHECKED = 10


class Form(NamedTuple):
    name: str
    suffix: str
    media_type: str
    write_marc: Callable[[Iterable[Record]], bytes] | None


FORMS = {
    "mrc": Form("MARC 21, binary", ".mrc", "application/marc", as_binary),
    "xml": Form("MARCXML", ".xml", "application/marcxml+xml", as_xml),
    "mrk": Form("MARC as text, for MarcEdit", ".mrk", "text/plain", as_marcmaker),
    "csv": Form("Spreadsheet with Dublin Core columns", ".csv", "text/csv", None),
}
_OTHER_SUFFIXES = {"marc": "mrc", "dat": "mrc", "marcxml": "xml"}


@dataclass(frozen=True)
class Export:
    content: bytes
    records: int
    subjects: int


def form_for(path: Path) -> Form:
    suffix = path.suffix.lower().removeprefix(".")
    if form := FORMS.get(_OTHER_SUFFIXES.get(suffix, suffix)):
        return form
    suffixes = ", ".join(form.suffix for form in FORMS.values())
    raise InputError(f"{path}: the name must end in one of {suffixes}, which sets the format.")


def export(
    db: Session,
    collection: Collection,
    form: Form,
    *,
    site_ids: Sequence[int] = (),
    every_site: bool = False,
    unchecked: int = 0,
    since: date | None = None,
) -> Export:
    """The named sites, or else those that have headings; with `since`, only if decided on since.

    Each site that awaits review gets up to `unchecked` suggestions, marked as such.
    """
    subjects = _accepted_subjects(db, collection, site_ids)
    if unchecked:
        for site_id, suggested in unchecked_subjects(db, collection, unchecked).items():
            subjects[site_id] += suggested
    query = select(Site).filter_by(collection_id=collection.id).options(undefer(Site.marc))
    query = query.where(Site.id.in_(site_ids)) if site_ids else query
    if since:
        lately = Decision.decided_at >= datetime.combine(since, time.min)
        query = query.where(Site.id.in_(select(Decision.site_id).where(lately)))
    sites = db.scalars(query.order_by(Site.id)).all()
    sites = [site for site in sites if site_ids or every_site or subjects[site.id]]
    if not sites:
        when = f"and a decision since {since}" if since else "yet"
        raise ConflictError(f"There is nothing to export: no site has an accepted heading {when}.")
    if form.write_marc:
        # Only a site's own record has subjects to match, and indexing every heading takes time.
        has_own = any(site.marc for site in sites)
        index = HeadingIndex.of(db, collection) if has_own else HeadingIndex([])
        content = form.write_marc(site_record(site, subjects[site.id], index) for site in sites)
    else:
        content = write_csv(_DUBLIN_CORE, (_dublin_core(site, subjects[site.id]) for site in sites))
    return Export(content, len(sites), sum(len(subjects[site.id]) for site in sites))


def _accepted_subjects(
    db: Session, collection: Collection, site_ids: Sequence[int]
) -> defaultdict[int, list[Subject]]:
    query = select(Decision, Heading).join(Heading).where(*accepted(collection))
    query = query.where(Decision.site_id.in_(site_ids)) if site_ids else query
    subjects: defaultdict[int, list[Subject]] = defaultdict(list)
    for decision, heading in db.execute(in_order(query)):
        subjects[decision.site_id].append(Subject(heading, Provenance.of(decision)))
    return subjects


def _dublin_core(site: Site, subjects: Sequence[Subject]) -> list[str]:
    checked = [subject.heading for subject in subjects if subject.reviewed]
    lists = (
        [heading.label for heading in checked],
        [heading.uri for heading in checked if heading.uri],
        [subject.heading.label for subject in subjects if not subject.reviewed],
    )
    facts = [site.key, site.title, site.url, site.description, site.language, "InteractiveResource"]
    return [*facts, *map(VALUE_SEPARATOR.join, lists)]


def decisions_table(db: Session, collection: Collection) -> bytes:
    """Rejections too, in the columns that an import reads."""
    columns = (Decision.verdict, Decision.origin, Decision.author, Decision.decided_at)
    query = select(Site.key, Heading.label, Heading.uri, *columns).select_from(Decision)
    rows = db.execute(in_order(query.join(Site).join(Heading).where(*in_force(collection))))
    return write_csv(DECISION_COLUMNS, ([*row[:-1], f"{row[-1]:%Y-%m-%d %H:%M}"] for row in rows))


def sample_record(db: Session, collection: Collection) -> str:
    """That of the site which was last given a heading, as text."""
    latest = select(Decision.site_id).where(*accepted(collection)).order_by(Decision.id.desc())
    if site_ids := db.scalars(latest.limit(1)).all():
        return export(db, collection, FORMS["mrk"], site_ids=site_ids).content.decode()
    return ""


def uncoded_headings(db: Session, collection: Collection) -> list[Heading]:
    """Accepted headings whose subdivisions cannot be given their own subfields."""
    used = select(Decision.heading_id).where(*accepted(collection))
    query = select(Heading).where(Heading.id.in_(used), Heading.label.contains("--"))
    return list(filter(lacks_subfield_codes, db.scalars(query.order_by(Heading.key))))
