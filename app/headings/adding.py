"""Adding one heading that a librarian has picked from the authority file, or typed."""

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import owned
from app.errors import InputError, NotFoundError
from app.files.report import ImportReport
from app.headings.authority.file import authority_file
from app.headings.identifiers import canonical_uri
from app.headings.labels import as_heading
from app.headings.models import Heading
from app.headings.reconciling import Reconciler
from app.headings.record import HeadingRecord
from app.headings.store import add_heading, add_headings, heading_labelled, headings_by_uri


def add_from_authority(
    db: Session,
    collection: Collection,
    uri: str,
    *,
    narrower: bool = False,
    report: ImportReport | None = None,
) -> Heading:
    """Add the authority file's record and, if asked, those of the terms just below it."""
    with authority_file() as authority:
        record = authority.with_uri(canonical_uri(uri) or uri)
        if record is None:
            raise NotFoundError(f"The authority file has no record {uri[:200]}.")
        below = authority.narrower_than(record) if narrower else []
        wanted = [record, *below]
        records = [authority.filled_in(one) for one in wanted]
    here = headings_by_uri(db, collection, (str(record.uri) for record in records))
    # The collection's own copy may be newer than the authority file's.
    new = [one for one in records if one.uri not in here or here[one.uri].as_record().is_bare]
    added = add_headings(db, collection, new, report)
    return here.get(str(record.uri)) or added[0]


def picked_heading(
    db: Session,
    collection: Collection,
    heading_id: int | None = None,
    uri: str = "",
    label: str = "",
) -> Heading:
    """The heading that the search box's fields name, added to the collection if it is not there.

    A label that was typed and not picked gets its record if it has one, and is otherwise local.
    """
    if heading_id:
        return owned(db, collection, Heading, heading_id)
    if uri := uri or canonical_uri(label) or "":
        here = headings_by_uri(db, collection, [uri])
        return here.get(uri) or add_from_authority(db, collection, uri)
    if not label.strip():
        raise InputError("Type a heading, and choose it from the list.", field="label")
    bare = HeadingRecord(as_heading(label))
    if known := heading_labelled(db, collection, bare.label):
        return known
    with authority_file() as authority:
        record = Reconciler([], authority).look_up(bare).record
    return add_heading(db, collection, record)
