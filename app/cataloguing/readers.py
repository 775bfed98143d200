"""Sites' subjects from MARC records and from tables."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple
from unicodedata import normalize

from pymarc import Record

from app.cataloguing.decisions import IMPORTED, Provenance
from app.cataloguing.marc.subjects import FACETED, catalogued_in
from app.cataloguing.models import Verdict
from app.errors import InputError
from app.files.marc import MARC_SUFFIXES, looks_like_marc, read_marc
from app.files.report import ImportReport
from app.files.sources import Source
from app.files.tables import Row, read_table
from app.headings.readers.marc import subject_heading
from app.headings.record import HeadingRecord

VALUE_SEPARATOR = "||"  # between the values of one Dublin Core cell, as DSpace writes them
_LIST_MARKS = re.compile(r"[;|\n]")  # between headings as people type them

_COLUMNS = {
    "site": ("site key", "website", "seed", "url", "address", "dc.identifier"),
    "heading": ("headings", "subject", "subjects", "subject heading", "label", "dc.subject"),
    "uri": ("heading uri",),
    "decision": ("verdict", "status"),
}
_VERDICTS = {
    **dict.fromkeys(["", "accepted", "accept", "yes", "y", "true", "1"], Verdict.ACCEPTED),
    **dict.fromkeys(["rejected", "reject", "no", "n", "false", "0"], Verdict.REJECTED),
}


class Statement(NamedTuple):
    """What a file says of one site and one heading."""

    place: str
    site: str | Record
    heading: HeadingRecord
    verdict: Verdict
    provenance: Provenance = IMPORTED
    cut_from: str = ""  # what looked like a list of headings, but may be one heading's label


def read_subjects(source: Source, report: ImportReport) -> Iterator[Statement]:
    with source.open() as stream:
        is_marc = looks_like_marc(stream.read(16_384))
    if is_marc or source.suffix in (*MARC_SUFFIXES, ".xml"):
        with source.open() as stream:
            for place, record in read_marc(stream, source.name, report.skip):
                yield from record_statements(place, record, report)
    else:
        for row in read_table(source, _COLUMNS, ("site", "heading"), report, ("heading", "uri")):
            try:
                yield from _row_statements(row)
            except InputError as error:
                report.skip(row.place, str(error))


def record_statements(place: str, record: Record, report: ImportReport) -> Iterator[Statement]:
    subjects = list(catalogued_in(record))
    if not subjects:
        report.skip(place, "The record has no subject headings.")
    for field, subject, provenance, reviewed in subjects:
        if provenance == FACETED:
            continue
        try:
            if not reviewed:
                raise InputError(f"Its 883 says that no person has checked “{subject.text[:200]}”.")
            yield Statement(place, record, subject_heading(field), Verdict.ACCEPTED, provenance)
        except InputError as error:
            report.skip(place, str(error))


def _row_statements(row: Row) -> list[Statement]:
    verdict = _VERDICTS.get(normalize("NFKC", row["decision"]).casefold().rstrip("."))
    if verdict is None:
        raise InputError(f"The decision “{row['decision'][:50]}” is not accepted or rejected.")
    labels = list(_labels(row))
    if not (row["site"] and labels):
        raise InputError(f"The row names no {'heading' if row['site'] else 'site'}.")
    return [
        Statement(row.place, row["site"], HeadingRecord(part, uri), verdict, cut_from=whole)
        for label, uri in labels
        for part, whole in ([(label, "")] if uri else _cut(label))
    ]


def _labels(row: Row) -> Iterator[tuple[str, str | None]]:
    """Each heading with its URI: the second column of URIs goes with the second of headings."""
    for cell, uri in zip_longest(row.several["heading"], row.several.get("uri", []), fillvalue=""):
        labels = [label for label in cell.split(VALUE_SEPARATOR) if label.strip()]
        for label in labels or ([uri] if uri else []):
            yield label, uri if len(labels) < 2 else None


def _cut(text: str) -> list[tuple[str, str]]:
    parts = [part for part in _LIST_MARKS.split(text) if part.strip()]
    return [(part, text) for part in parts] if len(parts) > 1 else [(text, "")]
