"""A heading as named fields: a table's row, or a JSON object."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from app.errors import InputError
from app.files.report import ImportReport
from app.headings.identifiers import canonical_uri
from app.headings.labels import clean_text
from app.headings.record import HeadingRecord, Kind

COLUMNS = {
    "label": (
        "heading", "subject", "subject heading", "prefLabel", "preferred label", "preferred term",
        "authorized heading", "LCSH", "term", "labels", "headings", "subjects", "subject headings",
        "terms", "topic", "name",
    ),
    "uri": ("URL", "IRI", "LCCN", "LCSH id", "LCSH URI", "identifier"),
    "id": (),
    "vocabulary": (),
    "kind": (),
    "variants": ("variant", "altLabel", "altLabels", "used for", "UF", "synonyms"),
    "broader": ("broader term", "broader terms", "BT"),
    "narrower": ("narrower term", "narrower terms", "NT"),
    "related": ("related term", "related terms", "RT"),
    "notes": ("note", "scope note", "scope notes", "definition", "SN"),
    "source_notes": ("source note",),
    "description": (),
    "deprecated": (),
    "replacement": ("replaced by", "use instead"),
}  # fmt: skip
LISTED_COLUMNS = [column for column in COLUMNS if column != "id"]

_TERMS = ("variants", "broader", "narrower", "related")
_NOTES = ("notes", "source_notes")
REPEATABLE = (*_TERMS, *_NOTES)
_YES = ("true", "yes", "y", "1", "x", "deprecated")


def as_row(record: HeadingRecord) -> list[object]:
    """A record under `LISTED_COLUMNS`, in the form that is read back."""
    values = {column: getattr(record, column) for column in LISTED_COLUMNS}
    values |= {"deprecated": "yes" if record.deprecated else ""}
    values |= {"kind": ""} if record.kind_assumed else {}
    return [" | ".join(value) if isinstance(value, list) else value for value in values.values()]


def record_from_fields(
    place: str, given: Mapping[str, Any], report: ImportReport
) -> Iterator[HeadingRecord]:
    """The record in one JSON object or table row; none, and a report, if it is faulty."""
    try:
        yield _record(given)
    except InputError as error:
        report.skip(place, str(error))


def _record(given: Mapping[str, Any]) -> HeadingRecord:
    label = _text(given, "label") or _text(given, "heading")
    # An id may be a library's own numbering, which is no reason to refuse the row.
    uri = _text(given, "uri") or canonical_uri(str(given.get("id") or "")) or canonical_uri(label)
    kind = clean_text(_text(given, "kind")).lower()
    if kind and kind not in list(Kind):
        raise InputError(f"The kind “{kind[:40]}” is not one of {', '.join(Kind)}.")
    lists: dict[str, Any] = {name: _texts(given, name) for name in REPEATABLE}
    return HeadingRecord(
        canonical_uri(label) or label,
        uri,
        vocabulary="" if uri else _text(given, "vocabulary").lower()[:100],
        kind=Kind(kind or Kind.TOPIC),
        kind_assumed=not kind,
        description=_text(given, "description"),
        deprecated=str(given.get("deprecated")).lower() in _YES,
        replacement=_text(given, "replacement") or None,
        **lists,
    )


def _text(given: Mapping[str, Any], name: str) -> str:
    value = given.get(name)
    if isinstance(value, dict | list | bool):
        raise InputError(f"“{name}” must be text, not {json.dumps(value)[:40]}.")
    return "" if value is None else str(value).strip()


def _texts(given: Mapping[str, Any], name: str) -> list[str]:
    value = given.get(name) or []
    if isinstance(value, str):
        return values_in(value, name)
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise InputError(f"“{name}” must be a list of texts.")
    return value


def values_in(cell: str, name: str) -> list[str]:
    """A semicolon or a line break parts terms, but is at home inside a note."""
    return cell.split("|") if "|" in cell or name in _NOTES else re.split("[;\n]", cell)
