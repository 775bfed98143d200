"""Headings from tables, JSON Lines and plain lists, including Annif's vocabulary files."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from app.collections.languages import LANGUAGES
from app.errors import InputError
from app.files.report import ImportReport
from app.files.sources import Source
from app.files.tables import SEPARATORS, SPREADSHEETS, TABLES, find_header, read_rows, read_table
from app.files.text import read_lines
from app.headings.identifiers import canonical_uri
from app.headings.labels import clean_label, without_final_stop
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
_TERM_BREAK = re.compile(r"[|;\n]")
_NOTE_BREAK = re.compile(r"\||\n\n")
_BULLET = re.compile(r"(?:[-*•]|\d{1,4}[.)])\s+")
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


def read_list(
    source: Source, language: str, column: str | None, report: ImportReport
) -> Iterator[HeadingRecord]:
    """A table with a header, a table without one, or a heading a line."""
    columns = _columns(language, column)
    header = find_header(source, columns, ["label"])
    # Further down a plain list, "Terms" or "Labels" is a heading rather than a header.
    if header and (len(header.names) > 1 or source.suffix != ".txt" or header.line == 1):
        if len(header.names) > 1 or source.suffix in SPREADSHEETS:
            rows = (
                (row.place, row.cells) for row in read_table(source, columns, ["label"], report)
            )
        else:
            rows = _one_a_line(source, after=header.line)
    elif column:
        raise InputError(f"{source.name}: no column is called “{column}”.", field="column")
    else:
        rows = _without_header(source)
    for place, cells in rows:
        yield from record_from_fields(place, cells, report)


def _columns(language: str, column: str | None) -> dict[str, tuple[str, ...]]:
    if column:
        return {"label": (column,)}
    # Annif's CSV has a column for each language, such as label_fi.
    in_languages = [f"label_{code}" for code in (language, *LANGUAGES, "se", "no", "et", "cs")]
    return COLUMNS | {"label": (*COLUMNS["label"], *in_languages)}


def _without_header(source: Source) -> Iterator[tuple[str, dict[str, str]]]:
    for separator in SEPARATORS:
        first = [cells for _, cells in islice(read_rows(source, separator, whole=False), 20)]
        with_uri = [cells for cells in first if len(cells) > 1 and any(map(canonical_uri, cells))]
        if with_uri and 2 * len(with_uri) >= len(first):
            return _uris_and_labels(source, separator)
    if _has_columns(source):
        raise InputError(
            f"{source.name}: which column holds the headings? "
            "Call it “label” in the header row, or give its name."
        )
    return _uris_and_labels(source, ",") if source.suffix in SPREADSHEETS else _one_a_line(source)


def _has_columns(source: Source) -> bool:
    """Whether nearly all its rows have several cells. Many labels have a comma, but not most."""
    for separator in SEPARATORS if source.suffix in TABLES else "\t":
        rows = islice(read_rows(source, separator, whole=False), 50)
        split = [sum(map(bool, cells)) > 1 for _, cells in rows]
        if sum(split) > max(1, 0.7 * len(split)):
            return True
    return False


def _uris_and_labels(source: Source, separator: str) -> Iterator[tuple[str, dict[str, str]]]:
    for number, cells in read_rows(source, separator):
        uri = next(filter(canonical_uri, cells), "")
        label = next((cell for cell in cells if cell and cell != uri), "")
        yield f"{source.name}, line {number}", {"uri": uri, "label": label}


def _one_a_line(source: Source, after: int = 0) -> Iterator[tuple[str, dict[str, str]]]:
    for number, line in enumerate(read_lines(source), 1):
        text = line.strip().strip(",;\t ")
        if number > after and text.strip('"') and not text.startswith("# "):
            if bullet := _BULLET.match(text):
                text = text[bullet.end() :]
            if text.startswith('"') and text.endswith('"'):
                text = text[1:-1].replace('""', '"')
            yield f"{source.name}, line {number}", {"label": text}


def _record(given: Mapping[str, Any]) -> HeadingRecord:
    label = _text(given, "label") or _text(given, "heading")
    # An id may be a library's own numbering, which is no reason to refuse the row.
    uri = _text(given, "uri") or canonical_uri(str(given.get("id") or "")) or canonical_uri(label)
    kind = _text(given, "kind").lower()
    if kind and kind not in list(Kind):
        raise InputError(f"The kind “{kind[:40]}” is not one of {', '.join(Kind)}.")
    lists: dict[str, Any] = {name: _texts(given, name, _TERM_BREAK) for name in _TERMS}
    lists |= {name: _texts(given, name, _NOTE_BREAK) for name in _NOTES}
    return HeadingRecord(
        label if uri else without_final_stop(clean_label(label)),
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


def _texts(given: Mapping[str, Any], name: str, breaks: re.Pattern[str]) -> Iterable[str]:
    value = given.get(name) or []
    if isinstance(value, str):
        return breaks.split(value)
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise InputError(f"“{name}” must be a list of texts.")
    return value
