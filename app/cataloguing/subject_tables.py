"""Sites' subjects from MARC records and from tables."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from unicodedata import normalize

from pymarc import Record

from app.cataloguing.decisions import IMPORTED, Provenance
from app.cataloguing.marc.subjects import FACETED, catalogued_in
from app.cataloguing.models import Origin, Verdict
from app.cataloguing.statements import Statement
from app.errors import InputError
from app.files.marc import MARC_SUFFIXES, looks_like_marc, read_marc
from app.files.report import ImportReport
from app.files.sources import Source
from app.files.tables import Row, read_table
from app.headings.readers.marc import subject_heading
from app.headings.record import HeadingRecord

VALUE_SEPARATOR = "||"  # between the values of one Dublin Core cell, as DSpace writes them
UNCHECKED = "unchecked"  # in the column of decisions, for a heading that was accepted in bulk
# Between headings as people type them. A bar before a subfield's code is not one: "Art |z Peru".
_LIST_MARKS = re.compile(r"[;\n]|\|(?![a-z] |[vxyz][A-Z\d])")

_COLUMNS = {
    "site": ("site key", "website", "seed", "url", "address", "dc.identifier"),
    "heading": ("headings", "subject", "subjects", "subject heading", "label", "dc.subject"),
    "uri": ("heading uri",),
    "decision": ("verdict", "status"),
    "origin": (),
}
_VERDICTS = {
    **dict.fromkeys(["", "accepted", "accept", "yes", "y", "true", "1"], Verdict.ACCEPTED),
    **dict.fromkeys(["rejected", "reject", "no", "n", "false", "0"], Verdict.REJECTED),
    UNCHECKED: Verdict.ACCEPTED,
}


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


def table_statements(source: Source, report: ImportReport) -> Iterator[Statement]:
    for row in read_table(source, _COLUMNS, ("site", "heading"), report, ("heading", "uri")):
        try:
            yield from _row_statements(row)
        except InputError as error:
            report.skip(row.place, str(error))


def _row_statements(row: Row) -> list[Statement]:
    decision = normalize("NFKC", row["decision"]).casefold().rstrip(".")
    if (verdict := _VERDICTS.get(decision)) is None:
        raise InputError(f"The decision “{row['decision'][:50]}” is not accepted or rejected.")
    labels = list(_labels(row))
    if not (row["site"] and labels):
        raise InputError(f"The row names no {'heading' if row['site'] else 'site'}.")
    is_unchecked = decision == UNCHECKED or row["origin"] == Origin.BULK
    provenance = (
        Provenance(Origin.BULK) if is_unchecked and verdict == Verdict.ACCEPTED else IMPORTED
    )
    # Each table that we write has further columns, such as the site's title.
    is_plain = len(row.written) <= len(row.cells) + sum(
        len(one) - 1 for one in row.several.values()
    )
    is_vouched_for = bool(decision or is_plain) and not is_unchecked
    return [
        Statement(
            row.place,
            row["site"],
            HeadingRecord(part, uri),
            verdict,
            provenance,
            whole,
            is_vouched_for,
        )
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
