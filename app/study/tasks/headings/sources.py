"""Where the headings of a study come from, and the pool that they make for each site."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from random import Random

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.cataloguing.decisions import accepted, in_order, strings_of
from app.cataloguing.finding_sites import SiteFinder
from app.cataloguing.models import Decision
from app.cataloguing.readiness import is_complete
from app.cataloguing.suggesting import suggester
from app.collections.models import Collection
from app.errors import ConflictError, InputError
from app.files.encodings import decoding_as
from app.files.report import ImportReport
from app.files.sources import Source
from app.headings.identifiers import canonical_uri
from app.headings.labels import as_heading, clean_text, label_key
from app.headings.matching import HeadingIndex
from app.headings.models import Heading
from app.headings.record import HeadingRecord
from app.plurals import counted
from app.sites.models import Page, Site
from app.study.design.plan import LONGEST_NAME, MOST_CONDITIONS, USUAL_SITES, Plan, check_range
from app.study.tasks.headings.files import headings_in
from app.study.tasks.task import Json
from app.suggest.scope import chosen_scope
from app.suggest.state import NotReadyError, is_suggested_for

SUGGESTIONS, ACCEPTED, FILE = "suggestions", "accepted", "file"
NAMES = {SUGGESTIONS: "Our suggestions", ACCEPTED: "Accepted headings"}
SKIPS_NOTED = 5
UNFINISHED = "They were drawn before all the sites had been read and learnt from, and may improve."


@dataclass
class HeadingSource:
    name: str
    kind: str
    headings: Callable[[int], list[HeadingRecord] | None]  # of a site, the best first
    notes: list[str] = field(default_factory=list)  # for the organiser


def gather(db: Session, collection: Collection, plan: Plan) -> list[HeadingSource]:
    """By default, our suggestions and any accepted headings; then one source for each file."""
    wanted = list(NAMES) if plan.sources is None else plan.sources
    if unknown := sorted(set(wanted) - NAMES.keys()):
        choices = " or ".join(NAMES)
        raise InputError(f"“{unknown[0][:40]}” is no source. Choose {choices}.", field="sources")
    sources = []
    if SUGGESTIONS in wanted:
        sources.append(_suggestions(db, collection, plan.headings))
    if ACCEPTED in wanted and (has_accepted(db, collection) or plan.sources):
        sources.append(HeadingSource(NAMES[ACCEPTED], ACCEPTED, _accepted(db, collection).get))
    check_range(
        len(sources) + len(plan.files), 1, MOST_CONDITIONS, "The number of sources", "sources"
    )
    sources += [_from_file(db, collection, file) for file in plan.files]
    if len({source.name for source in sources}) < len(sources):
        raise InputError("Results name each file, so give them different names.", field="files")
    return sources


def _suggestions(db: Session, collection: Collection, limit: int) -> HeadingSource:
    try:
        known = suggester(db, collection)
    except (NotReadyError, ConflictError) as error:
        raise ConflictError(str(error), field="sources") from error

    @cache
    def headings(site: int) -> list[HeadingRecord]:
        found = known.as_if_new(site, limit)
        return [HeadingRecord(each.heading.label, each.heading.uri) for each in found]

    notes = [] if is_complete(known, chosen_scope(db, collection)) else [UNFINISHED]
    return HeadingSource(NAMES[SUGGESTIONS], SUGGESTIONS, headings, notes)


def has_accepted(db: Session, collection: Collection) -> bool:
    return db.scalar(select(Decision.id).where(*accepted(collection)).limit(1)) is not None


def _accepted(db: Session, collection: Collection) -> dict[int, list[HeadingRecord]]:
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
    return HeadingSource(name, FILE, found.get, notes + skips[:SKIPS_NOTED] + decodings.notes())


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
    readable = select(Page.id).where(Page.site_id == Site.id, Page.included).exists()
    eligible = select(Site.id).where(is_suggested_for(collection), readable)
    sites, wanted = list(db.scalars(eligible.order_by(Site.id))), plan.sites or USUAL_SITES
    random.shuffle(sites)
    # Suggesting takes time, and nearly always succeeds, so it is asked only for the sites drawn.
    listed = [each for each in sources if each.kind != SUGGESTIONS]
    sites.sort(key=lambda site: -sum(bool(each.headings(site)) for each in listed))
    with_headings = (site for site in sites if any(each.headings(site) for each in sources))
    drawn = list(islice(with_headings, wanted))
    for source in sources:
        if not any(map(source.headings, drawn)):
            cause = f"“{source.name}” has no heading for any site that could be drawn."
            raise InputError(cause, field="files" if source.kind == FILE else "sources")
    if len(drawn) < (plan.sites or 0):
        cause = f"There are headings for only {counted(len(drawn), 'site')}. Ask for fewer."
        raise InputError(cause, field="sites")
    return drawn


def pool_of(site: int, sources: Sequence[HeadingSource], limit: int) -> list[Json]:
    """Each heading once, in one style, with the `sources` that had it among their best."""
    pool: list[Json] = []
    for source in sources:
        room = limit
        for record in source.headings(site) or []:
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
