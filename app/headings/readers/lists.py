"""Headings from tables and plain lists, including Annif's vocabulary files."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile, islice, zip_longest

from app.collections.languages import LANGUAGES
from app.errors import InputError
from app.files import tables
from app.files.report import ImportReport
from app.files.sources import Source
from app.files.text import read_lines
from app.headings.identifiers import canonical_uri
from app.headings.labels import as_heading
from app.headings.readers.fields import COLUMNS, REPEATABLE, record_from_fields, values_in
from app.headings.record import HeadingRecord

MOST_TITLE_LINES = 4
_BULLET = re.compile(r"(?:[-*•]|\d{1,4}[.)])\s+")

Rows = Iterator[tables.Row]


def read_list(
    source: Source, language: str, column: str | None, report: ImportReport
) -> Iterator[HeadingRecord]:
    """A table with a header, a table without one, or a heading a line."""
    for row in _rows(source, _columns(language, column), column, report):
        cells = row.cells if row["uri"] else row.cells | {"label": as_heading(row["label"])}
        lists = {
            name: [value for cell in row.all(name) for value in values_in(cell, name)]
            for name in REPEATABLE
        }
        yield from record_from_fields(row.place, {**cells, **lists}, report)


def _columns(language: str, column: str | None) -> tables.Columns:
    if column:
        return {column: ()}
    # Annif's CSV has a column for each language, such as label_fi.
    in_languages = [f"label_{code}" for code in (language, *LANGUAGES)]
    return COLUMNS | {"label": (*COLUMNS["label"], *in_languages)}


def _rows(
    source: Source, columns: tables.Columns, column: str | None, report: ImportReport
) -> Rows:
    label = column or "label"
    header = tables.find_header(source, columns, [label])
    if header is None and column:
        raise InputError(f"{source.name}: no column is called “{column}”.", field="column")
    if header is None or not (column or _is_convincing(header, source)):
        return _without_header(source, report)
    if len(header.names) == 1 and source.suffix not in tables.SPREADSHEETS:
        return _one_a_line(source, after=header.line)
    header.positions[label] = header.repeats(label)  # "Name" beside "Heading" is no second heading
    rows = tables.rows_under(header, source, report, several=(label, "uri", *REPEATABLE))
    return (each for row in rows for each in _each_heading(row, label))


def _each_heading(row: tables.Row, label: str) -> Rows:
    """A row may name several headings. Its other cells describe the first."""
    labels, uris = row.several[label], row.several.get("uri", [])
    if len(labels) == 1 or len(uris) != len(labels):
        # Beside "URI", a column "URL" or "LCCN" names the same record in another way.
        uris = [next(filter(canonical_uri, uris), row["uri"])]
    named = [pair for pair in zip_longest(labels, uris, fillvalue="") if any(pair)] or [("", "")]
    yield replace(row, cells=row.cells | {"label": named[0][0], "uri": named[0][1]})
    for text, uri in named[1:]:
        yield tables.Row(row.place, {"label": text, "uri": uri})


def _is_convincing(header: tables.Header, source: Source) -> bool:
    """In a plain list, "Labels" and "Subject headings, French" are headings and not a header."""
    if sum(map(len, header.positions.values())) > 1:
        return True
    if source.suffix in tables.TABLES:
        return len(header.names) > 1 or header.line <= MOST_TITLE_LINES + 1
    return header.separator == "\t" if len(header.names) > 1 else header.line == 1


def _without_header(source: Source, report: ImportReport) -> Rows:
    for separator in tables.SEPARATORS:
        first = _first_rows(source, separator)
        with_uri = [cells for cells in first if len(cells) > 1 and any(map(canonical_uri, cells))]
        if with_uri and 2 * len(with_uri) >= len(first):
            return _below_titles(_uris_and_labels(source, separator), report)
    if _has_columns(source):
        raise InputError(
            f"{source.name}: which column holds the headings? "
            "Call it “label” in the header row, or give its name."
        )
    is_spreadsheet = source.suffix in tables.SPREADSHEETS
    rows = _uris_and_labels(source, ",") if is_spreadsheet else _one_a_line(source)
    # A list may be of ids alone, under a header that says so.
    return dropwhile(lambda row: row["label"].lower() in ("uri", "lccn", "id"), rows)


def _below_titles(rows: Rows, report: ImportReport) -> Rows:
    for row in rows:
        if row["uri"]:
            yield row
            break
        report.skip(row.place, "It stands above the first URI, so it was taken for a title.")
    yield from rows


def _first_rows(source: Source, separator: str) -> list[list[str]]:
    rows = islice(tables.read_rows(source, separator, whole=False), 50)
    return [[cell for cell in cells if cell] for _, cells in rows]


def _has_columns(source: Source) -> bool:
    """Whether nearly all its rows have several cells. Many labels have a comma, but not most."""
    for separator in tables.SEPARATORS if source.suffix in tables.TABLES else "\t":
        split = [len(cells) > 1 for cells in _first_rows(source, separator)]
        if sum(split) > max(1, 0.7 * len(split)):
            return True
    return False


def _uris_and_labels(source: Source, separator: str) -> Rows:
    for number, cells in tables.read_rows(source, separator):
        uri = next(filter(canonical_uri, cells), "")
        label = next((cell for cell in cells if cell and cell != uri), "")
        yield tables.Row(f"{source.name}, line {number}", {"uri": uri, "label": label})


def _one_a_line(source: Source, after: int = 0) -> Rows:
    opening = [text for _, text in islice(_lines(source, after), 20)]
    # "1. FC Köln" keeps its number, unless most of the list is numbered.
    is_bulleted = 2 * sum(bool(_BULLET.match(text)) for text in opening) > max(len(opening), 2)
    for number, text in _lines(source, after):
        bullet = _BULLET.match(text) if is_bulleted else None
        label = text[bullet.end() :] if bullet else text
        yield tables.Row(f"{source.name}, line {number}", {"label": label})


def _lines(source: Source, after: int) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(read_lines(source), 1):
        text = line.strip().strip(",;\t ")
        if text.startswith('"') and text.endswith('"'):
            text = text[1:-1].replace('""', '"')
        if number > after and text.strip('", ') and not text.startswith(("# ", "```")):
            yield number, text
