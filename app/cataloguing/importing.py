"""Takes in decisions that were made elsewhere."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session, undefer

from app.cataloguing.decisions import Change, in_force, record
from app.cataloguing.finding_sites import SiteFinder
from app.cataloguing.models import Decision, Origin, StepKind, Verdict
from app.cataloguing.readers import Statement, read_subjects, record_statements
from app.collections.models import Collection
from app.errors import InputError
from app.files.report import ImportReport
from app.files.sources import sources_in
from app.headings.adding import add_named
from app.headings.matching import Fit, HeadingIndex
from app.headings.record import HeadingRecord
from app.jobs.progress import Progress
from app.sites.models import Site


def statements_in(
    paths: Iterable[Path], report: ImportReport, progress: Progress
) -> Iterator[Statement]:
    for source in sources_in(paths):
        for statement in read_subjects(source, report):
            progress.update(f"Reading {source.name}")
            yield statement


def statements_in_own_records(
    db: Session, collection: Collection, report: ImportReport
) -> Iterator[Statement]:
    """The subjects in the records that sites were imported from."""
    sites = select(Site).where(Site.collection_id == collection.id, Site.marc.is_not(None))
    for site in db.scalars(sites.options(undefer(Site.marc)).order_by(Site.id)):
        if own := site.marc_record():
            for statement in record_statements(f"The record of {site.title}", own, report):
                yield statement._replace(site=site.key)


def import_subjects(
    db: Session,
    collection: Collection,
    statements: Iterable[Statement],
    report: ImportReport,
    author: str,
    add_missing_headings: bool = False,
) -> None:
    """Nothing is stored until all has been read, so an unreadable file changes nothing."""
    index = HeadingIndex.of(db, collection)
    statements = (_rejoined(index, one) for one in statements)
    located = list(_with_sites(SiteFinder(db, collection), statements, report))
    if add_missing_headings:
        wanted = (one.heading for _, one in located if one.verdict == Verdict.ACCEPTED)
        missing = [one for one in wanted if not index.match(one.label, one.uri)]
        if added := {heading.id for heading in add_named(db, collection, missing, author)}:
            db.commit()
            report.notes.append(f"Headings added to the collection: {len(added):,}.")
            index = HeadingIndex.of(db, collection)
    said = _with_headings(index, located, report)
    changes = list(_changes(db, collection, said, report))
    record(db, collection, changes, author, StepKind.IMPORT, "Import subjects")


def _rejoined(index: HeadingIndex, statement: Statement) -> Statement:
    match = index.match(statement.cut_from) if statement.cut_from else None
    if match is None or match.fit == Fit.SHORTENED:
        return statement
    return statement._replace(heading=HeadingRecord(statement.cut_from))


def _with_sites(
    finder: SiteFinder, statements: Iterable[Statement], report: ImportReport
) -> Iterator[tuple[int, Statement]]:
    last_refused = None
    for statement in statements:
        site = statement.site
        try:
            site_id = finder.named(site) if isinstance(site, str) else finder.of_record(site)
        except InputError as error:
            if statement.place != last_refused:
                report.skip(statement.place, str(error))
            last_refused = statement.place
        else:
            yield site_id, statement._replace(site="")  # so that the record can be let go


def _with_headings(
    index: HeadingIndex, located: list[tuple[int, Statement]], report: ImportReport
) -> dict[tuple[int, int], Statement]:
    said: dict[tuple[int, int], Statement] = {}
    names = {(one.heading.label, one.heading.uri) for _, one in located}
    matches = {name: index.match(*name) for name in names}
    shortened = 0
    for site_id, statement in located:
        label = statement.heading.label
        match = matches[label, statement.heading.uri]
        # To reject "Slavery--Brazil" is not to reject "Slavery".
        if match is None or (match.fit == Fit.SHORTENED and statement.verdict == Verdict.REJECTED):
            report.skip(statement.place, f"No one heading of this collection matches “{label}”.")
            continue
        first = said.setdefault((site_id, match.heading.id), statement)
        if first.verdict != statement.verdict:
            report.skip(statement.place, f"It contradicts {first.place}, which was kept.")
        shortened += match.fit == Fit.SHORTENED
    if shortened:
        report.notes.append(f"Subjects matched without their subdivisions: {shortened:,}.")
    return said


def _changes(
    db: Session,
    collection: Collection,
    said: dict[tuple[int, int], Statement],
    report: ImportReport,
) -> Iterator[Change]:
    columns = (Decision.site_id, Decision.heading_id, Decision.verdict, Decision.origin)
    rows = db.execute(select(*columns, Decision.position).where(*in_force(collection))).all()
    held = {(row.site_id, row.heading_id): row for row in rows}
    last: Counter[int] = Counter()
    for row in rows:
        last[row.site_id] = max(last[row.site_id], row.position)
    for (site_id, heading_id), statement in said.items():
        earlier = held.get((site_id, heading_id))
        if earlier and earlier.verdict == statement.verdict and earlier.origin != Origin.BULK:
            continue
        report.added += earlier is None
        report.updated += earlier is not None
        last[site_id] += 1
        yield Change(site_id, heading_id, statement.verdict, last[site_id], statement.provenance)
