"""Takes in decisions that were made elsewhere."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session, undefer

from app.cataloguing.decisions import Change, Provenance, goes_against, latest, record
from app.cataloguing.finding_sites import SiteFinder
from app.cataloguing.models import Decision, Origin, StepKind, Verdict
from app.cataloguing.outsiders import adopt_outsiders
from app.cataloguing.statements import Resolver, Statement, heading_to_add
from app.cataloguing.subject_tables import read_subjects, record_statements
from app.collections.models import Collection
from app.errors import InputError
from app.files.report import ImportReport
from app.files.sources import sources_in
from app.headings.adding import add_named
from app.headings.record import MAX_LABEL_LENGTH, HeadingRecord
from app.jobs.progress import Progress
from app.sites.models import Site
from app.subjects.strings import Chain, covers, distinct_chains, each_field

NAMED_IN_A_NOTE = 20


@dataclass
class Said:
    """All that the files say of one site and one heading."""

    first: Statement
    label: str
    chains: list[Chain] = field(default_factory=list)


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
    *,
    overrule: bool = False,
    title: str = "Import subjects",
) -> None:
    """Nothing is stored until all has been read, so an unreadable file changes nothing.

    What a person decided here stands, unless the files are to `overrule` it.
    """
    resolver = Resolver(db, collection)
    statements = (_rejoined(resolver, one) for one in statements)
    located = list(_with_sites(SiteFinder(db, collection), statements, report))
    if add_missing_headings:
        missing = list(_missing(resolver, located))
        if added := {heading.id for heading in add_named(db, collection, missing, author)}:
            db.commit()
            report.notes.append(f"Headings added to the collection: {len(added):,}.")
            resolver = Resolver(db, collection)
    adopt_outsiders(db, collection)  # a heading that is new to the list may have been rejected
    said = _with_headings(resolver, located, report)
    changes = list(_changes(db, collection, said, report, author, overrule))
    record(db, collection, changes, author, StepKind.IMPORT, title)


def _rejoined(resolver: Resolver, statement: Statement) -> Statement:
    if not 0 < len(statement.cut_from) <= MAX_LABEL_LENGTH:
        return statement
    whole = HeadingRecord(statement.cut_from)
    found = resolver.resolve(whole)
    return statement._replace(heading=whole) if found and not found.chain else statement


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


def _missing(resolver: Resolver, located: list[tuple[int, Statement]]) -> Iterator[HeadingRecord]:
    for _, statement in located:
        if statement.verdict == Verdict.ACCEPTED and not resolver.resolve(statement.heading):
            with suppress(InputError):  # it has no main heading, which the report will say
                yield heading_to_add(statement.heading)


def _with_headings(
    resolver: Resolver, located: list[tuple[int, Statement]], report: ImportReport
) -> dict[tuple[int, int], Said]:
    said: dict[tuple[int, int], Said] = {}
    for site_id, statement in located:
        label, found = statement.heading.label, resolver.resolve(statement.heading)
        # To reject "Slavery--Brazil" is not to reject "Slavery".
        if found is None or (found.chain and statement.verdict == Verdict.REJECTED):
            report.skip(statement.place, f"No one heading of this collection matches “{label}”.")
            continue
        known = said.setdefault((site_id, found.heading.id), Said(statement, found.heading.label))
        if known.first.verdict != statement.verdict:
            report.skip(statement.place, f"It contradicts {known.first.place}, which was kept.")
        elif found.chain is not None:
            known.chains.append(found.chain)
    chains = (chain for one in said.values() for chain in one.chains)
    if unsettled := sum(not all(part.settled for part in chain) for chain in chains):
        report.notes.append(
            f"Subjects with a subdivision whose code could not be told: {unsettled:,}. "
            "They are under Catalogue, By site, “With a subdivision to check”."
        )
    return said


def _changes(
    db: Session,
    collection: Collection,
    said: dict[tuple[int, int], Said],
    report: ImportReport,
    author: str,
    overrule: bool,
) -> Iterator[Change]:
    rows = db.scalars(select(Decision).where(*latest(collection))).all()
    held = {(row.site_id, row.heading_id): row for row in rows}
    last: Counter[int] = Counter()
    for row in rows:
        last[row.site_id] = max(last[row.site_id], row.position)
    overturned, unchecked = [], 0
    for pair, one in said.items():
        statement, earlier = one.first, held.get(pair)
        last[pair[0]] += 1
        chains = distinct_chains(one.chains)
        change = Change(*pair, statement.verdict, last[pair[0]], statement.provenance, chains)
        if earlier and earlier.verdict == statement.verdict:
            is_confirmed = earlier.origin == Origin.BULK and statement.is_vouched_for
            unchecked += earlier.origin == Origin.BULK and not is_confirmed
            chains = _pooled(earlier, one.chains)
            if chains == earlier.subdivisions and not is_confirmed:
                continue
            provenance = statement.provenance if is_confirmed else Provenance.of(earlier)
            change = Change(*pair, earlier.verdict, earlier.position, provenance, chains)
        elif earlier and earlier.origin != Origin.BULK:
            done = "removed" if earlier.verdict == Verdict.CLEARED else earlier.verdict
            told = f"{earlier.author} {done} “{one.label}” on {earlier.decided_at:%Y-%m-%d}"
            if not overrule and (earlier.origin != Origin.IMPORTED or done == "removed"):
                report.skip(statement.place, f"{told}, and that stands.")
                continue
            overturned.append(f"{told} ({statement.place})")
            if earlier.origin != Origin.IMPORTED and goes_against(
                earlier, change.verdict, [], author
            ):
                change = change._replace(overrules=earlier.id)
        report.added += earlier is None
        report.updated += earlier is not None
        yield change
    _note(report, overturned, unchecked)


def _pooled(earlier: Decision, chains: list[Chain]) -> list[Chain]:
    """A file adds fields, and takes none away. It may subdivide what an import left bare."""
    kept = each_field(earlier.subdivisions)
    new = [chain for chain in chains if not covers(kept, [chain])]
    if new and not earlier.subdivisions and earlier.origin in (Origin.IMPORTED, Origin.BULK):
        return distinct_chains(chains)
    return distinct_chains([*kept, *new])


def _note(report: ImportReport, overturned: list[str], unchecked: int) -> None:
    if overturned:
        more = len(overturned) - NAMED_IN_A_NOTE
        named = "; ".join(overturned[:NAMED_IN_A_NOTE]) + (
            f"; and {more:,} more" if more > 0 else ""
        )
        report.notes.append(f"Earlier decisions that the files overruled: {named}.")
    if unchecked:
        report.notes.append(
            f"Headings accepted in bulk that are still unchecked: {unchecked:,}. "
            "To confirm one from a table, put “accepted” in a column named decision."
        )
