"""Records for download: which sites, in which format, and what to be warned of."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from pathlib import Path
from typing import NamedTuple

from pymarc import Record
from sqlalchemy import select
from sqlalchemy.orm import Session, undefer

from app.cataloguing.decisions import accepted, changed_since, in_force, in_order, strings_of
from app.cataloguing.exports.doubts import doubts_in, rejections_kept
from app.cataloguing.exports.dublin_core import write_dublin_core
from app.cataloguing.exports.ead import write_ead
from app.cataloguing.exports.entries import Entry
from app.cataloguing.exports.mods import write_mods
from app.cataloguing.exports.seeds import seeds_as_csv, seeds_as_ods
from app.cataloguing.in_bulk import unchecked_subjects
from app.cataloguing.marc.records import Line, differences, site_record
from app.cataloguing.marc.writing import as_binary, as_marcmaker, as_xml
from app.cataloguing.models import Amendment, Decision
from app.cataloguing.verdicts import Verdicts, verdicts_of
from app.collections.models import Collection
from app.errors import ConflictError, InputError
from app.files import ods
from app.files.tables import write_csv
from app.headings.models import Heading
from app.metadata.describing import descriptions
from app.metadata.models import Edit
from app.sites.models import Kind, SeedRow, Site

DECISION_COLUMNS = ("site", "heading", "uri", "decision", "origin", "author", "decided at")
MOST_UNCHECKED = 10


class Form(NamedTuple):
    command: str
    name: str
    suffix: str
    media_type: str
    write_marc: Callable[[Iterable[Record]], bytes] | None = None
    write: Callable[[Collection, Sequence[Entry]], bytes] | None = None


FORMS = {
    "mrc": Form("marc", "MARC 21, binary", ".mrc", "application/marc", as_binary),
    "xml": Form("marc", "MARCXML", ".xml", "application/marcxml+xml", as_xml),
    "mrk": Form("marc", "MARC as text, for MarcEdit", ".mrk", "text/plain", as_marcmaker),
    "mods": Form("mods", "MODS", ".xml", "application/mods+xml", write=write_mods),
    "ead": Form("ead", "EAD, for ArchivesSpace", ".xml", "application/xml", write=write_ead),
    "csv": Form("marc", "Dublin Core columns", ".csv", "text/csv", write=write_dublin_core),
    "seeds": Form("seeds", "Your seed sheet", ".csv", "text/csv", write=seeds_as_csv),
    "seeds-ods": Form(
        "seeds", "Your seed sheet, for Archive-It", ".ods", ods.MEDIA_TYPE, write=seeds_as_ods
    ),
}
_OTHER_SUFFIXES = {".marc": ".mrc", ".dat": ".mrc"} | dict.fromkeys(
    [".marcxml", ".mods", ".ead"], ".xml"
)


@dataclass(frozen=True)
class Options:
    site_ids: Sequence[int] = ()  # otherwise the sites that have headings
    every_site: bool = False
    since: date | None = None
    unchecked: int = 0  # suggestions for each site that awaits review, marked as such
    apply_decisions: bool = False  # to a site's own MARC record, which is otherwise only added to
    fast: bool = False


class Export(NamedTuple):
    content: bytes
    records: int
    subjects: int
    warnings: list[str]


class Amended(NamedTuple):
    site: Site
    lines: list[Line]


def form_for(command: str, path: Path) -> Form:
    forms = {form.suffix: form for form in FORMS.values() if form.command == command}
    suffix = path.suffix.lower()
    if form := forms.get(_OTHER_SUFFIXES.get(suffix, suffix)):
        return form
    suffixes = f"one of {', '.join(forms)}" if len(forms) > 1 else "".join(forms)
    raise InputError(f"{path}: the name must end in {suffixes}, which sets the format.")


def export(db: Session, collection: Collection, form: Form, options: Options) -> Export:
    entries, warnings = chosen(db, collection, form, options)
    if form.write:
        content = form.write(collection, entries)
    elif form.write_marc:
        content = form.write_marc(record_of(entry, options) for entry in entries)
    subjects = sum(len(entry.verdicts.fields) for entry in entries)
    return Export(content, len(entries), subjects, warnings)


def record_of(entry: Entry, options: Options) -> Record:
    return site_record(entry.about, entry.verdicts, not options.apply_decisions, options.fast)


def amendments(entries: Iterable[Entry], options: Options) -> list[Amended]:
    """What a MARC export will change in the records that sites came with."""
    records = ((entry, entry.about.site.marc_record()) for entry in entries)
    return [
        Amended(entry.about.site, lines)
        for entry, own in records
        if own and (lines := differences(own, record_of(entry, options)))
    ]


def chosen(
    db: Session, collection: Collection, form: Form, options: Options
) -> tuple[list[Entry], list[str]]:
    """The entries that an export will have, and its warnings."""
    verdicts = verdicts_of(db, collection, options.site_ids)
    if options.unchecked and form.command == "marc":  # no other format can mark them
        for site_id, suggested in unchecked_subjects(db, collection, options.unchecked).items():
            verdicts[site_id].accepted += suggested
    sites, warnings = _candidates(db, collection, options), []
    only_adds = form.write_marc is not None and not options.apply_decisions
    if only_adds:
        warnings += rejections_kept((site, verdicts[site.id]) for site in sites)
    if form.command == "seeds":
        sites, warnings = _seeds(db, collection, sites, verdicts)
    elif not (options.site_ids or options.every_site):
        undone = set(db.scalars(select(Amendment.site_id))) if options.since else set()
        sites = [
            site
            for site in sites
            if verdicts[site.id].accepted
            or (options.since and (verdicts[site.id].had_headings or site.id in undone))
            or (not only_adds and verdicts[site.id].removed_from(site))
        ]
    if not sites:
        raise ConflictError(f"There is nothing to export: {_why_none(form, options)}.")
    entries = [Entry(one, verdicts[one.site.id]) for one in descriptions(db, collection, sites)]
    doubts = doubts_in({site.id: verdicts[site.id] for site in sites})
    return entries, warnings + [str(doubt) for doubt in doubts]


def _candidates(db: Session, collection: Collection, options: Options) -> list[Site]:
    query = select(Site).filter_by(collection_id=collection.id).options(undefer(Site.marc))
    query = query.where(Site.id.in_(options.site_ids)) if options.site_ids else query
    if options.since:
        moment = datetime.combine(options.since, time.min)
        edited = select(Edit.site_id).where(Edit.edited_at >= moment)
        query = query.where(Site.id.in_(changed_since(moment)) | Site.id.in_(edited))
    return list(db.scalars(query.order_by(Site.id)))


def _seeds(
    db: Session, collection: Collection, sites: list[Site], verdicts: dict[int, Verdicts]
) -> tuple[list[Site], list[str]]:
    """Archive-It refuses a whole sheet for one address that is not a seed, so none joins hers."""
    listed = select(SeedRow.site_id).join(Site).where(Site.collection_id == collection.id)
    in_sheet = set(db.scalars(listed))

    def is_seed(site: Site) -> bool:
        could_be = site.url and (site.in_scope or verdicts[site.id].accepted)
        return site.id in in_sheet or site.kind == Kind.SEED or bool(could_be and not in_sheet)

    left = [site for site in sites if verdicts[site.id].accepted and not is_seed(site)]
    warning = f"Catalogued sites that are not seeds, and so are left out: {len(left):,}."
    return list(filter(is_seed, sites)), [warning] if left else []


def _why_none(form: Form, options: Options) -> str:
    if options.since:
        return f"no site’s record has changed since {options.since}"
    if form.command == "seeds":
        return "no site has a web address"
    return "there are no sites" if options.every_site else "no site has an accepted heading yet"


def decisions_table(db: Session, collection: Collection) -> bytes:
    """Rejections too, in the columns that an import reads. Each subject string has its row."""
    query = select(Site.key, Decision, Heading).select_from(Decision).join(Site).join(Heading)
    rows = (
        [key, text, uri, one.verdict, one.origin, one.author, f"{one.decided_at:%Y-%m-%d %H:%M}"]
        for key, one, heading in db.execute(in_order(query.where(*in_force(collection))))
        for text in strings_of(one, heading)
        for uri in [heading.uri]
    )
    return write_csv(DECISION_COLUMNS, rows)


def latest_site(db: Session, collection: Collection) -> int | None:
    """The one that was last given a heading."""
    latest = select(Decision.site_id).where(*accepted(collection)).order_by(Decision.id.desc())
    return db.scalar(latest.limit(1))


def one_record(db: Session, collection: Collection, site_id: int) -> Record:
    options = Options([site_id], apply_decisions=True)
    [entry], _ = chosen(db, collection, FORMS["mrk"], options)
    return record_of(entry, options)
