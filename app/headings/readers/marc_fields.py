"""Headings as MARC writes them: in a 1XX, 4XX, 5XX or 6XX field, or in LC's `marcKey`."""

from collections.abc import Iterable
from typing import Any

from pymarc import Field, Indicators, Record, Subfield

from app.headings.labels import SUBDIVIDER, clean_text, search_key, without_final_stop
from app.headings.record import Kind

SUBDIVISION_CODES = "vxyz"
_KINDS = {
    "00": Kind.PERSON,
    "10": Kind.BODY,
    "11": Kind.MEETING,
    "30": Kind.TITLE,
    "47": Kind.EVENT,
    "48": Kind.PERIOD,
    "50": Kind.TOPIC,
    "51": Kind.PLACE,
    "55": Kind.GENRE,
}
SUBJECT_TAGS = tuple(f"6{ending}" for ending in _KINDS)


def subjects_of(record: Record) -> list[Field]:
    """Without the genre "Web sites", which is true of every site and so tells none apart."""
    return [
        field
        for field in record.get_fields(*SUBJECT_TAGS)
        if (key := search_key(label_of(field)).replace(" ", ""))
        and (field.tag, key) != ("655", "websites")
    ]


def label_of(field: Field) -> str:
    return _joined(_label_subfields(field))


def heading_parts(field: Field) -> dict[str, Any]:
    """The label, kind and subfields of a heading, as arguments for a `HeadingRecord`."""
    subfields = _label_subfields(field)
    # A catalogue ends the field with a full stop or, before a relator term, a comma.
    if subfields and field.tag.startswith("6"):
        subfields[-1][1] = without_final_stop(subfields[-1][1].rstrip(","))
    # An authority's 130 counts non-filing characters in its second indicator, a 630 in its first.
    indicator = field.indicator2 if field.tag == "130" else field.indicator1
    return {
        "label": _joined(subfields),
        "kind": _KINDS.get(field.tag[1:], Kind.TOPIC),
        "kind_assumed": field.tag[1:] not in _KINDS,
        "subfields": subfields,
        "first_indicator": indicator if indicator.isdigit() else " ",
    }


def field_from_key(marc_key: str) -> Field | None:
    """LC's RDF and search results give the heading's field as `150  $aWomen$xHistory`."""
    head, *parts = marc_key.split("$")
    if not (parts and len(head) >= 3 and head[:3].isdigit() and head.startswith("1")):
        return None
    subfields = [Subfield(part[0], part[1:]) for part in parts if part]
    return Field(head[:3], Indicators(*head[3:5].ljust(2)), subfields)


def is_subdivision(field: Field) -> bool:
    return field.tag.startswith("18")


def _label_subfields(field: Field) -> list[list[str]]:
    # $i and $w describe a link, digits control it, and $e (a meeting's $j) names a role.
    left_out = "iwj" if field.tag.endswith("11") else "iwe"
    return [
        [code, text]
        for code, value in field.subfields
        if code.isalpha() and code not in left_out and (text := clean_text(value))
    ]


def _joined(subfields: Iterable[list[str]]) -> str:
    label = ""
    for code, text in subfields:
        joint = SUBDIVIDER if code in SUBDIVISION_CODES else " "
        label = f"{label}{joint}{text}" if label else text
    return label
