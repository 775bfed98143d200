"""A rating becomes a cataloguing decision only when a curator makes it one."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.cataloguing.decisions import TYPED, in_force, strings_of
from app.cataloguing.importing import import_subjects
from app.cataloguing.models import Decision, Verdict
from app.cataloguing.readers import Statement
from app.collections.models import Collection
from app.errors import ConflictError, NotFoundError
from app.files.report import ImportReport
from app.headings.labels import label_key
from app.headings.models import Heading
from app.headings.record import HeadingRecord
from app.sites.models import Site
from app.study.models import Study


def standing_verdicts(
    db: Session, collection: Collection, study: Study
) -> dict[tuple[str, str], str]:
    """What the catalogue says today of the pools' headings, by a site's key and a label."""
    items = {item.site_id: item for item in study.conditions[0].items if "pool" in item.content}
    decided = select(Decision, Heading).join(Heading).where(*in_force(collection))
    held = {
        (decision.site_id, label_key(text)): decision.verdict
        for decision, heading in db.execute(decided.where(Decision.site_id.in_(items)))
        for text in strings_of(decision, heading)
    }
    return {
        (item.key, entry["label"]): verdict
        for site, item in items.items()
        for entry in item.content["pool"]
        if (verdict := held.get((site, label_key(entry["label"]))))
    }


def rejectable(db: Session, collection: Collection, study: Study) -> set[str]:
    """The pools' labels that are in the collection's list. To reject another would add it."""
    pools = (item.content.get("pool", []) for item in study.conditions[0].items)
    labels = {label_key(entry["label"]): entry["label"] for pool in pools for entry in pool}
    listed = select(Heading.key).filter_by(collection_id=collection.id)
    return {labels[key] for key in db.scalars(listed.where(Heading.key.in_(labels)))}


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
    pooled = (
        (item, entry)
        for item in study.conditions[0].items
        for entry in item.content.get("pool", [])
        if (item.key, entry["label"]) == (key, label)
    )
    item, entry = next(pooled, (None, {}))
    if item is None or (site := db.get(Site, item.site_id)) is None:
        raise NotFoundError("That site or heading is no longer here. Reload the page.")
    standing = standing_verdicts(db, collection, study).get((key, label), verdict)
    if standing != verdict:
        raise ConflictError(f"“{label}” has been {standing} for this site meanwhile.")
    report = ImportReport()
    said = Statement(study.title, site.key, HeadingRecord(label, entry["uri"]), verdict, TYPED)
    import_subjects(db, collection, [said], report, author, add_missing_headings=True)
    if report.skipped:
        raise ConflictError(report.skipped[0]["reason"])
