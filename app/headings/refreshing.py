"""Bringing stored records up to date, from the authority file or from id.loc.gov."""

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.errors import NotFoundError
from app.files.report import ImportReport
from app.headings.authority.file import AuthorityFile, authority_file
from app.headings.identifiers import is_lc_uri
from app.headings.loc.lookup import fetch_record, search_loc
from app.headings.models import Heading
from app.headings.record import HeadingRecord
from app.headings.reviewing import doubt_against
from app.headings.store import BATCH, add_heading, add_headings, all_headings, headings_by_uri
from app.jobs.progress import Progress


def add_from_loc(
    db: Session, collection: Collection, uri: str, found_by: str = "", author: str = ""
) -> Heading:
    """`found_by` is the search that showed it, whose cached hit has its neighbours' labels."""
    record = fetch_record(uri)
    for hit in search_loc(found_by):
        if hit.uri == record.uri:
            record.link("broader", hit.broader)
            record.link("related", hit.related)
    heading = add_heading(db, collection, _with_neighbours(db, collection, record), author)
    doubt_against(db, collection, [heading])
    return heading


def refresh_from_loc(db: Session, collection: Collection, heading: Heading) -> bool:
    """Whether the record had changed."""
    record = fetch_record(heading.uri or "", fresh=True)
    return _changes(db, collection, _with_neighbours(db, collection, record))


def refresh_from_authority(db: Session, collection: Collection, heading: Heading) -> bool:
    with authority_file() as authority:
        record = _newer(authority, heading)
        if record is None:
            raise NotFoundError(f"The authority file has no record of “{heading.label}”.")
        return _changes(db, collection, authority.filled_in(record))


def refresh_all_from_loc(db: Session, collection: Collection, progress: Progress) -> ImportReport:
    """Each record is kept as it comes, those with least first, so that stopping loses nothing."""
    report = ImportReport()
    wanted = [heading for heading in all_headings(db, collection) if is_lc_uri(heading.uri)]
    wanted.sort(key=lambda heading: heading.complete)
    for done, heading in enumerate(wanted):
        progress.update("Fetching records from id.loc.gov", done, len(wanted))
        try:
            record = fetch_record(str(heading.uri), fresh=heading.complete)
        except NotFoundError as error:
            report.skip(heading.label, str(error))
        else:
            _update(db, collection, [_with_neighbours(db, collection, record)], report)
    return report


def refresh_all_from_authority(
    db: Session, collection: Collection, progress: Progress
) -> ImportReport:
    report = ImportReport()
    headings = all_headings(db, collection, Heading.uri.is_not(None))
    with authority_file() as authority:
        for start in range(0, len(headings), BATCH):
            progress.update("Updating records", start, len(headings))
            records = filter(None, (_newer(authority, h) for h in headings[start : start + BATCH]))
            _update(db, collection, [authority.filled_in(record) for record in records], report)
    return report


def _newer(authority: AuthorityFile, heading: Heading) -> HeadingRecord | None:
    """A label of the built-in LCSH does not take the place of a whole record."""
    return (authority.loaded if heading.complete else authority).with_uri(heading.uri or "")


def _update(
    db: Session, collection: Collection, records: list[HeadingRecord], report: ImportReport
) -> None:
    """A heading that was removed meanwhile stays removed."""
    here = headings_by_uri(db, collection, (str(record.uri) for record in records))
    add_headings(db, collection, [record for record in records if record.uri in here], report)
    db.commit()


def _changes(db: Session, collection: Collection, record: HeadingRecord) -> bool:
    report = ImportReport()
    add_headings(db, collection, [record], report)
    return report.updated > 0


def _with_neighbours(db: Session, collection: Collection, record: HeadingRecord) -> HeadingRecord:
    """id.loc.gov may give neighbours as bare URIs. Name those that we know."""
    here = headings_by_uri(db, collection, record.neighbour_uris)
    record.name_neighbours({uri: heading.label for uri, heading in here.items()})
    with authority_file() as authority:
        authority.name_neighbours(record)
    return record
