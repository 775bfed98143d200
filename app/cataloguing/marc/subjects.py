"""Subject fields (6XX), and the 883 that says which of them a program suggested."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from pymarc import Field, Indicators, Record, Subfield

from app.cataloguing.decisions import IMPORTED, Provenance
from app.cataloguing.models import Origin
from app.files.tables import read_number
from app.headings.identifiers import canonical_uri, is_source_code
from app.headings.labels import SUBDIVIDER
from app.headings.models import Heading
from app.headings.readers.marc_fields import heading_parts, subjects_of
from app.headings.record import Kind
from app.settings import settings

TAGS = {
    Kind.PERSON: "600",
    Kind.BODY: "610",
    Kind.MEETING: "611",
    Kind.TITLE: "630",
    Kind.EVENT: "647",
    Kind.PERIOD: "648",
    Kind.GENRE: "655",
    Kind.TOPIC: "650",
    Kind.PLACE: "651",
}
# MARC 21 counts the names of LC's authority file as LCSH when they are used as subjects.
_LCSH = ("lcsh", "naf")
_BY_MACHINE, _PARTLY_BY_MACHINE = "0", "1"
_LINK_NUMBER = re.compile(r"\d{1,9}")


class Subject(NamedTuple):
    """A heading on its way into a record. One that is not `reviewed` is only a suggestion."""

    heading: Heading
    provenance: Provenance
    reviewed: bool = True


class Catalogued(NamedTuple):
    """A subject field as it was read from a record."""

    field: Field
    label: str
    uri: str | None
    provenance: Provenance
    reviewed: bool


def subject_field(heading: Heading, link: int | None = None) -> Field:
    # Without its record's codes, a subdivided label stays whole in $a: $x or $z would be a guess.
    *parts, (code, last) = heading.subfields or [["a", heading.label]]
    subfields = [*(Subfield(*part) for part in parts), Subfield(code, _with_final_stop(last))]
    if link:
        subfields.insert(0, _link(link))
    if heading.uri:
        subfields.append(Subfield("0", heading.uri))
    thesaurus = _thesaurus(heading.vocabulary)
    if thesaurus == "7":
        subfields.append(Subfield("2", heading.vocabulary))
    indicators = Indicators(_first_indicator(heading), thesaurus)
    return Field(TAGS[Kind(heading.kind)], indicators, subfields)


def lacks_subfield_codes(heading: Heading) -> bool:
    return SUBDIVIDER in heading.label and not heading.subfields


def _with_final_stop(text: str) -> str:
    return text if text.endswith((".", ")", "?", "!", "-", '"')) else f"{text}."


def _thesaurus(vocabulary: str) -> str:
    if vocabulary in _LCSH:
        return "0"
    return "7" if is_source_code(vocabulary) else "4"


def _first_indicator(heading: Heading) -> str:
    if heading.kind in (Kind.TOPIC, Kind.PLACE):
        return " "
    if heading.first_indicator.isdigit():
        return heading.first_indicator
    if heading.kind == Kind.PERSON:
        return "1" if "," in heading.label else "0"  # surname first, or a forename
    return "0" if heading.kind == Kind.TITLE else "2"  # no article, or a name in direct order


def provenance_field(subject: Subject, link: int) -> Field:
    _, process, suggested_on, confidence = subject.provenance
    values = {
        "a": process,
        "c": None if confidence is None else f"{confidence:.2f}",
        "d": suggested_on and f"{suggested_on:%Y%m%d}",
        "q": settings().organisation_code,
    }
    subfields = [_link(link), *(Subfield(code, text) for code, text in values.items() if text)]
    method = _PARTLY_BY_MACHINE if subject.reviewed else _BY_MACHINE
    return Field("883", Indicators(method, " "), subfields)


def _link(number: int) -> Subfield:
    return Subfield("8", f"{number}\\p")


def link_numbers(field: Field) -> set[int]:
    found = map(_LINK_NUMBER.match, field.get_subfields("8"))
    return {int(number[0]) for number in found if number}


def catalogued_in(record: Record) -> Iterator[Catalogued]:
    notes = {number: note for note in record.get_fields("883") for number in link_numbers(note)}
    for field in subjects_of(record):
        note = next((notes[number] for number in link_numbers(field) & notes.keys()), None)
        yield Catalogued(
            field,
            heading_parts(field)["label"],
            next(filter(None, map(canonical_uri, field.get_subfields("0"))), None),
            _provenance(note),
            reviewed=note is None or note.indicator1 != _BY_MACHINE,
        )


def _provenance(note: Field | None) -> Provenance:
    if note is None or note.indicator1 != _PARTLY_BY_MACHINE:
        return IMPORTED
    day, confidence = None, read_number(note.get("c") or "")
    with suppress(ValueError):
        day = date.fromisoformat(note.get("d") or "")
    if confidence is not None and not 0 <= confidence <= 1:
        confidence = None
    return Provenance(Origin.IMPORTED, note.get("a") or "", day, confidence)
