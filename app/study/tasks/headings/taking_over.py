"""A rating becomes a cataloguing decision only when a curator makes it one."""

from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.cataloguing.decisions import TYPED, Provenance, decide, in_force
from app.cataloguing.importing import import_subjects
from app.cataloguing.models import Decision, Origin, Verdict
from app.cataloguing.outsiders import outsider
from app.cataloguing.statements import Resolver, Statement
from app.collections.models import Collection
from app.errors import ConflictError, NotFoundError
from app.files.report import ImportReport
from app.headings.identifiers import is_lc_uri
from app.headings.models import Heading
from app.headings.record import HeadingRecord
from app.sites.models import Site
from app.study.models import Item, Study
from app.study.tasks.headings.sources import NAMES, SUGGESTIONS
from app.study.tasks.task import Json
from app.subjects.strings import covers


class CatalogueEntry(NamedTuple):
    verdict: str | None  # a person's; what was accepted in bulk still awaits one
    can_be_rejected: bool  # a heading of the list or of LCSH can, but not for one subdivision


def in_the_catalogue(
    db: Session, collection: Collection, study: Study
) -> dict[tuple[str, str], CatalogueEntry]:
    """How the pools' headings stand today, by a site's key and a label."""
    if not (pooled := _pooled(study)):
        return {}
    sites = Decision.site_id.in_({item.site_id for item, _ in pooled.values()})
    decided = select(Decision).where(*in_force(collection), sites, Decision.origin != Origin.BULK)
    held = {(each.site_id, each.heading_id): each for each in db.scalars(decided)}
    outside = select(Heading.uri, Heading.id).where(
        Heading.collection_id.is_(None), Heading.id.in_({heading for _, heading in held})
    )
    outsiders = {row.uri: row.id for row in db.execute(outside)}
    resolver, standing = Resolver(db, collection), {}
    for name, (item, entry) in pooled.items():
        found = resolver.resolve(HeadingRecord(entry["label"], entry["uri"]))
        ids = [outsiders.get(entry["uri"]), found.heading.id if found else None]
        decision = next(
            filter(None, (held.get((item.site_id or 0, each or 0)) for each in ids)), None
        )
        chain = (found.chain if found else None) or ()
        holds = decision and (
            decision.verdict == Verdict.REJECTED or covers(decision.subdivisions, [chain])
        )
        verdict = decision.verdict if decision and holds else None
        standing[name] = CatalogueEntry(verdict, not chain if found else is_lc_uri(entry["uri"]))
    return standing


def take_over(
    db: Session,
    collection: Collection,
    study: Study,
    key: str,
    label: str,
    verdict: Verdict,
    author: str,
) -> None:
    """It overturns no decision: that is for the site's own page."""
    item, entry = _pooled(study).get((key, label), (None, {}))
    if item is None or (site := db.get(Site, item.site_id)) is None:
        raise NotFoundError("That site or heading is no longer here. Reload the page.")
    standing = in_the_catalogue(db, collection, study)[key, label].verdict
    if standing not in (None, verdict):
        raise ConflictError(f"“{label}” has been {standing} for this site meanwhile.")
    provenance = TYPED
    if NAMES[SUGGESTIONS] in entry["sources"]:
        provenance = Provenance.suggested(None, None)._replace(suggested_on=study.created_at.date())
    record = HeadingRecord(label, entry["uri"])
    if verdict == Verdict.REJECTED and record.uri and not Resolver(db, collection).resolve(record):
        heading = outsider(db, collection, record.uri)
        decide(db, collection, site, heading, verdict, author, provenance, seen=Verdict.CLEARED)
        return
    said = Statement(study.title, site.key, record, verdict, provenance)
    report = ImportReport()
    import_subjects(db, collection, [said], report, author, True, title="Take a rating over")
    if report.skipped:
        raise ConflictError(report.skipped[0]["reason"])


def _pooled(study: Study) -> dict[tuple[str, str], tuple[Item, Json]]:
    return {
        (item.key, entry["label"]): (item, entry)
        for item in study.conditions[0].items
        for entry in item.content.get("pool", [])
    }
