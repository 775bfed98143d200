"""Where the headings of a study come from, and the pool that they make for each site."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from random import Random

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.cataloguing.decisions import accepted, in_order, strings_of
from app.cataloguing.finding_sites import SiteFinder
from app.cataloguing.models import Decision
from app.cataloguing.suggesting import prepared_suggester, suggester
from app.collections.models import Collection
from app.errors import InputError
from app.files.encodings import decoding_as
from app.files.report import ImportReport
from app.files.sources import Source
from app.headings.identifiers import canonical_uri
from app.headings.labels import as_heading, clean_text, label_key
from app.headings.matching import HeadingIndex
from app.headings.models import Heading
from app.headings.record import HeadingRecord
from app.plurals import counted
from app.sites.models import Site
from app.study.design.plan import LONGEST_NAME, MOST_CONDITIONS, USUAL_SITES, Plan, check_range
from app.study.tasks.headings.files import headings_in
from app.study.tasks.task import Json
from app.suggest.state import NotReadyError, site_ids

SUGGESTIONS, ACCEPTED, FILE = "suggestions", "accepted", "file"
NAMES = {SUGGESTIONS: "Our suggestions", ACCEPTED: "Accepted headings"}
SKIPS_NOTED = 5

BySite = dict[int, list[HeadingRecord]]  # the best first


@dataclass
class HeadingSource:
    name: str
    kind: str
    headings: BySite
    notes: list[str] = field(default_factory=list)  # for the organiser


def gather(db: Session, collection: Collection, plan: Plan) -> list[HeadingSource]:
    """By default, our suggestions and any accepted headings; then one source for each file."""
    wanted = list(NAMES) if plan.sources is None else plan.sources
    if unknown := sorted(set(wanted) - NAMES.keys()):
        choices = " or ".join(NAMES)
        raise InputError(f"“{unknown[0][:40]}” is no source. Choose {choices}.", field="sources")
    sources = []
    if SUGGESTIONS in wanted:
        suggested = _suggested(db, collection, plan.headings)
        sources.append(HeadingSource(NAMES[SUGGESTIONS], SUGGESTIONS, suggested))
    if ACCEPTED in wanted and (has_accepted(db, collection) or plan.sources):
        sources.append(HeadingSource(NAMES[ACCEPTED], ACCEPTED, _accepted(db, collection)))
    check_range(
        len(sources) + len(plan.files), 1, MOST_CONDITIONS, "The number of sources", "sources"
    )
    sources += [_from_file(db, collection, file) for file in plan.files]
    if len({source.name for source in sources}) < len(sources):
        raise InputError("Results name each file, so give them different names.", field="files")
    return sources


def _suggested(db: Session, collection: Collection, limit: int) -> BySite:
    """A first reading will do, since the organiser is waiting."""
    try:
        known = suggester(db, collection)
    except NotReadyError:
        known = prepared_suggester(db, collection, whole=False)
    return {
        site: [HeadingRecord(each.heading.label, each.heading.uri) for each in found]
        for site, found in known.of_sites(site_ids(db, collection), limit)
        if found
    }


def has_accepted(db: Session, collection: Collection) -> bool:
    return db.scalar(select(Decision.id).where(*accepted(collection)).limit(1)) is not None


def _accepted(db: Session, collection: Collection) -> BySite:
    found = defaultdict(list)
    decided = select(Decision, Heading).join(Heading).where(*accepted(collection))
    for decision, heading in db.execute(in_order(decided)):
        for text in strings_of(decision, heading):
            found[decision.site_id].append(
                HeadingRecord(text, heading.uri if text == heading.label else None)
            )
    return dict(found)


def _from_file(db: Session, collection: Collection, file: Source) -> HeadingSource:
    report, index = ImportReport(), HeadingIndex.of(db, collection)
    try:
        with decoding_as("") as decodings:
            read = headings_in(file, SiteFinder(db, collection), report)
    except InputError as error:
        raise InputError(str(error), field="files") from error
    found = {site: list(_labelled(its, index, file, report)) for site, its in read.items()}
    skips = list(dict.fromkeys(f"{skip['item']}: {skip['reason']}" for skip in report.skipped))
    if not any(found.values()):
        cause = f"{file.name} gives no heading to any site of this collection."
        raise InputError(" ".join([cause, *skips[:1]]), field="files")
    notes = [f"{counted(len(skips), 'entry', 'entries')} could not be used."] if skips else []
    name = clean_text(file.name)[-LONGEST_NAME:]
    return HeadingSource(name, FILE, found, notes + skips[:SKIPS_NOTED] + decodings.notes())


def _labelled(
    records: Iterable[HeadingRecord], index: HeadingIndex, file: Source, report: ImportReport
) -> Iterable[HeadingRecord]:
    """Nobody can rate a bare URI."""
    for record in records:
        if not (uri := canonical_uri(record.label)):
            yield record
        elif known := index.with_uri(uri):
            yield HeadingRecord(known.label, uri)
        else:
            report.skip(file.name, f"{uri} has no label here. Add a column of headings.")


def draw_sites(
    db: Session,
    collection: Collection,
    sources: Sequence[HeadingSource],
    plan: Plan,
    random: Random,
) -> list[int]:
    """At random, but first those that the most sources have headings for."""
    included = select(Site.id).filter_by(collection_id=collection.id, included=True)
    sites = list(db.scalars(included.order_by(Site.id)))
    for source in sources:
        if not any(map(source.headings.get, sites)):
            cause = (
                f"“{source.name}” has no heading for any site with text, so it cannot be tested."
            )
            raise InputError(cause, field="files" if source.kind == FILE else "sources")
    covering = {site: sum(bool(each.headings.get(site)) for each in sources) for site in sites}
    sites = [site for site in sites if covering[site]]
    if (plan.sites or 0) > len(sites):
        cause = f"There are headings for only {counted(len(sites), 'site')}. Ask for fewer."
        raise InputError(cause, field="sites")
    random.shuffle(sites)
    return sorted(sites, key=lambda site: -covering[site])[: plan.sites or USUAL_SITES]


def pool_of(site: int, sources: Sequence[HeadingSource], limit: int) -> list[Json]:
    """Each heading once, in one style, with the `sources` that had it among their best."""
    pool: list[Json] = []
    for source in sources:
        room = limit
        for record in source.headings.get(site, []):
            entry = next((each for each in pool if _is_same(each, record)), None)
            if entry is None:
                pool.append(
                    entry := {"label": as_heading(record.label), "uri": None, "sources": []}
                )
            if source.name not in entry["sources"]:
                entry["uri"] = entry["uri"] or record.uri
                entry["sources"].append(source.name)
                room -= 1
            if not room:
                break
    return pool


def _is_same(entry: Json, record: HeadingRecord) -> bool:
    same_uri = record.uri and record.uri == entry["uri"]
    return bool(same_uri) or label_key(record.label) == label_key(entry["label"])
