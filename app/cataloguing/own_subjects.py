"""The subjects of the record that a site came with, as the desk shows and changes them."""

from sqlalchemy import delete
from sqlalchemy.orm import Session

from app.cataloguing.decisions import note_amended
from app.cataloguing.importing import import_subjects
from app.cataloguing.marc.matching import field_key
from app.cataloguing.marc.subjects import Catalogued, catalogued_in
from app.cataloguing.models import Verdict
from app.cataloguing.statements import Statement
from app.cataloguing.verdicts import Fate, verdicts_of
from app.collections.models import Collection
from app.db import upsert
from app.errors import ConflictError
from app.files.report import ImportReport
from app.headings.readers.marc import subject_heading
from app.metadata.models import RemovedField
from app.sites.models import Site
from app.subjects.fields import SubjectField


def own_subjects(
    db: Session, collection: Collection, site: Site
) -> list[tuple[SubjectField, Fate]]:
    if (record := site.marc_record()) is None:
        return []
    verdicts = verdicts_of(db, collection, [site.id])[site.id]
    return [(one.subject, verdicts.fate(one.subject)) for one in catalogued_in(record)]


def strike_out(db: Session, site: Site, key: str, struck: bool) -> str:
    """Marks one field for removal, or unmarks it. Gives its text."""
    text = _named(site, key).subject.text
    if struck:
        row = upsert(db, RemovedField).values(site_id=site.id, key=key)
        db.execute(row.on_conflict_do_nothing())
    else:
        db.execute(delete(RemovedField).filter_by(site_id=site.id, key=key))
    note_amended(db, [site.id])
    return text


def accept_own(db: Session, collection: Collection, site: Site, key: str, author: str) -> str:
    """Puts one field among the accepted headings, where it can be moved. Gives its text."""
    own, report = _named(site, key), ImportReport()
    said = Statement("", site.key, subject_heading(own.field), Verdict.ACCEPTED)
    title = f"Accept “{own.subject.text}”"
    import_subjects(db, collection, [said], report, author, True, overrule=True, title=title)
    if report.skipped:
        raise ConflictError(report.skipped[0]["reason"])
    return own.subject.text


def _named(site: Site, key: str) -> Catalogued:
    record = site.marc_record()
    for one in catalogued_in(record) if record else ():
        if field_key(one.subject) == key:
            return one
    raise ConflictError("The site’s record no longer has that subject.")
