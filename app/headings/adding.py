"""Adding headings that a librarian has picked from the authority file, or named."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import owned
from app.errors import InputError, NotFoundError
from app.files.report import ImportReport
from app.headings.authority.file import AuthorityFile, authority_file
from app.headings.identifiers import canonical_uri
from app.headings.labels import as_heading
from app.headings.models import Heading
from app.headings.reconciling import MatchStatus, Reconciler
from app.headings.record import HeadingRecord
from app.headings.reviewing import doubt_against
from app.headings.store import add_headings, all_headings, heading_labelled, headings_by_uri


def add_from_authority(
    db: Session,
    collection: Collection,
    uri: str,
    *,
    narrower: bool = False,
    report: ImportReport | None = None,
    author: str = "",
) -> Heading:
    """Add the authority file's record and, if asked, those of the terms just below it."""
    with authority_file() as authority:
        below = authority.loaded.narrower_than(_record(authority, uri)) if narrower else []
    uris = [uri, *(str(record.uri) for record in below)]
    return add_with_uris(db, collection, uris, author, report)[0]


def add_with_uris(
    db: Session,
    collection: Collection,
    uris: Sequence[str],
    author: str,
    report: ImportReport | None = None,
) -> list[Heading]:
    """Add these records of the authority file, as one change."""
    with authority_file() as authority:
        records = [authority.filled_in(_record(authority, uri)) for uri in uris]
    here = headings_by_uri(db, collection, (str(record.uri) for record in records))
    # The collection's own copy may be newer than the authority file's.
    new = [
        record
        for record in records
        if record.uri not in here or (here[record.uri].as_record().is_bare and not record.is_bare)
    ]
    added = add_headings(db, collection, new, report, author)
    doubt_against(db, collection, added)
    here |= {str(heading.uri): heading for heading in added}
    headings = [here[str(record.uri)] for record in records]
    for heading in headings:
        heading.uri_assumed = False
    return headings


def _record(authority: AuthorityFile, uri: str) -> HeadingRecord:
    record = authority.with_uri(canonical_uri(uri) or uri)
    if record is None:
        raise NotFoundError(f"The authority file has no record {uri[:200]}.")
    return record


def add_named(
    db: Session, collection: Collection, given: Sequence[HeadingRecord], author: str = ""
) -> list[Heading]:
    """The heading that each name means. One that is not here gets its record if it has one, and is
    otherwise local, to be reviewed if a record comes close."""
    with authority_file() as authority:
        reconciler = Reconciler(all_headings(db, collection), authority)
        names = {(one.label, one.uri, one.vocabulary): one for one in given}
        outcomes = {name: reconciler.reconcile(one) for name, one in names.items()}
    records = [outcome.record for outcome in outcomes.values()]
    headings = dict(zip(names, add_headings(db, collection, records, author=author), strict=True))
    for name, outcome in outcomes.items():
        if outcome.verdict == MatchStatus.DOUBTFUL and not headings[name].uri:
            headings[name].candidates = outcome.candidates
    new = [headings[name] for name in names if outcomes[name].verdict != MatchStatus.KNOWN]
    doubt_against(db, collection, new)
    return [headings[one.label, one.uri, one.vocabulary] for one in given]


def picked_heading(
    db: Session,
    collection: Collection,
    heading_id: int | None = None,
    uri: str = "",
    label: str = "",
    author: str = "",
) -> Heading:
    """The heading that the search box's fields name, added to the collection if it is not there."""
    if heading_id:
        return owned(db, collection, Heading, heading_id)
    if uri := uri or canonical_uri(label) or "":
        here = headings_by_uri(db, collection, [uri])
        return here.get(uri) or add_from_authority(db, collection, uri, author=author)
    if not label.strip():
        raise InputError("Type a heading, and choose it from the list.", field="label")
    typed = HeadingRecord(as_heading(label))
    known = heading_labelled(db, collection, typed.label)
    return known or add_named(db, collection, [typed], author)[0]
