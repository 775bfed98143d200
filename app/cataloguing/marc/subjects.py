"""Subject fields (6XX), and the 883 that says which of them a program suggested."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from pymarc import Field, Indicators, Record, Subfield

from app.cataloguing.decisions import IMPORTED, Provenance
from app.cataloguing.models import Origin
from app.files.tables import read_number
from app.headings.identifiers import canonical_uri
from app.headings.models import Heading
from app.headings.readers.marc_fields import heading_parts, subjects_of
from app.settings import settings
from app.subjects.fields import SubjectField, subject_fields
from app.subjects.strings import Chain

# The provenance of a FAST heading that only repeats part of an LCSH string.
FACETED = Provenance(Origin.SUGGESTED, "aboutness, FAST from LCSH")

_BY_MACHINE, _PARTLY_BY_MACHINE = "0", "1"
_LINK_NUMBER = re.compile(r"\d{1,9}")


@dataclass(frozen=True)
class Subject:
    """A heading on its way into a record. One that is not `reviewed` is only a suggestion."""

    heading: Heading
    provenance: Provenance
    reviewed: bool = True
    subdivisions: Sequence[Chain] = ()

    @cached_property
    def fields(self) -> list[SubjectField]:
        return subject_fields(self.heading, self.subdivisions)


class Catalogued(NamedTuple):
    """A subject field as it was read from a record."""

    field: Field
    subject: SubjectField
    provenance: Provenance
    reviewed: bool


def marc_field(subject: SubjectField, link: int | None = None) -> Field:
    subfields = [*([_link(link)] if link else []), *(Subfield(*one) for one in subject.subfields)]
    return Field(subject.tag, Indicators(subject.indicator1, subject.indicator2), subfields)


def provenance_field(provenance: Provenance, reviewed: bool, link: int) -> Field:
    values = {
        "a": provenance.process,
        "c": None if provenance.confidence is None else f"{provenance.confidence:.2f}",
        "d": provenance.suggested_on and f"{provenance.suggested_on:%Y%m%d}",
        "q": settings().organisation_code,
    }
    subfields = [_link(link), *(Subfield(code, text) for code, text in values.items() if text)]
    return Field("883", Indicators(_PARTLY_BY_MACHINE if reviewed else _BY_MACHINE, " "), subfields)


def _link(number: int) -> Subfield:
    return Subfield("8", f"{number}\\p")


def link_numbers(field: Field) -> set[int]:
    found = map(_LINK_NUMBER.match, field.get_subfields("8"))
    return {int(number[0]) for number in found if number}


def catalogued_in(record: Record) -> Iterator[Catalogued]:
    notes = {number: note for note in record.get_fields("883") for number in link_numbers(note)}
    for field in subjects_of(record):
        note = next((notes[number] for number in link_numbers(field) & notes.keys()), None)
        reviewed = note is None or note.indicator1 != _BY_MACHINE
        yield Catalogued(field, _as_subject(field), _provenance(note), reviewed)


def _as_subject(field: Field) -> SubjectField:
    return SubjectField(
        field.tag,
        field.indicator1,
        field.indicator2,
        tuple((code, text) for code, text in heading_parts(field)["subfields"]),
        uri=next(filter(None, map(canonical_uri, field.get_subfields("0"))), None),
        source=(field.get("2") or "").strip(". ").lower() if field.indicator2 == "7" else "",
    )


def _provenance(note: Field | None) -> Provenance:
    if note is not None and note.get("a") == FACETED.process:
        return FACETED
    if note is None or note.indicator1 != _PARTLY_BY_MACHINE:
        return IMPORTED
    day, confidence = None, read_number(note.get("c") or "")
    with suppress(ValueError):
        day = date.fromisoformat(note.get("d") or "")
    if confidence is not None and not 0 <= confidence <= 1:
        confidence = None
    return Provenance(Origin.IMPORTED, note.get("a") or "", day, confidence)
