"""Sites' subjects from MARC records and from tables."""

from collections.abc import Iterator

from pymarc import Record

from app.cataloguing.marc.subjects import FACETED, catalogued_in
from app.cataloguing.models import Verdict
from app.cataloguing.statements import Statement
from app.cataloguing.subject_tables import table_statements
from app.errors import InputError
from app.files.marc import MARC_SUFFIXES, looks_like_marc, read_marc
from app.files.report import ImportReport
from app.files.sources import Source
from app.headings.readers.marc import subject_heading


def read_subjects(
    source: Source, report: ImportReport, unchecked: bool = False
) -> Iterator[Statement]:
    """With `unchecked`, also the headings that only a machine has given."""
    with source.open() as stream:
        is_marc = looks_like_marc(stream.read(16_384))
    if is_marc or source.suffix in (*MARC_SUFFIXES, ".xml"):
        with source.open() as stream:
            for place, record in read_marc(stream, source.name, report.skip):
                yield from record_statements(place, record, report, unchecked)
    else:
        yield from table_statements(source, report)


def record_statements(
    place: str, record: Record, report: ImportReport, unchecked: bool = False
) -> Iterator[Statement]:
    subjects = list(catalogued_in(record))
    if not subjects:
        report.skip(place, "The record has no subject headings.")
    for field, subject, provenance, reviewed in subjects:
        if provenance == FACETED:
            continue
        try:
            if not (reviewed or unchecked):
                raise InputError(f"Its 883 says that no person has checked “{subject.text[:200]}”.")
            said = Statement(place, record, subject_heading(field), Verdict.ACCEPTED, provenance)
            yield said._replace(is_vouched_for=not provenance.process)
        except InputError as error:
            report.skip(place, str(error))
