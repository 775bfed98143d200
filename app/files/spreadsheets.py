"""The rows of an Excel or OpenDocument sheet."""

import io
import re
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook

from app.errors import InputError, LimitError
from app.files.sources import Source, zip_members

SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
LARGEST_SPREADSHEET = 100 * 2**20
# The reader takes 32 bytes for every place between a sheet's corners, filled or not.
MOST_EMPTY_PLACES = 10_000_000

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*+(?<!/)>')


def count_sheets(source: Source) -> int:
    return len(_workbook(source).sheet_names)


def sheet_rows(source: Source, sheet: int) -> Iterator[tuple[int, list[str]]]:
    try:
        cells = _workbook(source).get_sheet_by_index(sheet)
    except CalamineError as error:
        raise InputError(
            f"{source.name}: sheet {sheet + 1} is damaged, or has a stray cell far from the rest. "
            "Save it as CSV."
        ) from error
    for number, row in enumerate(cells.iter_rows() if cells.height else (), 1):
        if row.count("") < len(row):  # one stray cell can bring a million empty rows
            yield number, [_as_typed(cell) for cell in row]


def _workbook(source: Source) -> CalamineWorkbook:
    with source.open() as stream:
        data = stream.read(LARGEST_SPREADSHEET + 1)
    if len(data) > LARGEST_SPREADSHEET:
        raise LimitError(f"{source.name}: a spreadsheet may have 100 MB. Save it as CSV.")
    if data.startswith(b"PK"):
        held = Source(source.name, len(data), lambda: io.BytesIO(data))
        with zip_members(held) as members:  # which refuses one that would unpack without end
            for member in members:
                if "worksheets/" in member.name and member.suffix == ".xml":
                    _refuse_stray_cells(source, member)
    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(data))
    except CalamineError as error:
        raise InputError(f"{source.name}: this is not a readable spreadsheet.") from error


def _refuse_stray_cells(source: Source, sheet: Source) -> None:
    filled, last_row, last_column, begun = 0, 0, b"A", b""
    with sheet.open() as stream:
        while chunk := stream.read(2**20):
            whole, end, begun = (begun[-1000:] + chunk).rpartition(b">")
            if cells := _FILLED_CELL.findall(whole + end):
                columns, rows = map(set, zip(*cells, strict=True))
                filled, last_row = filled + len(cells), max(last_row, *map(int, rows))
                last_column = max(last_column, *columns, key=_column_number)
    if last_row * _column_number(last_column) - filled > MOST_EMPTY_PLACES:
        raise InputError(
            f"{source.name}: a sheet has a stray cell far from the rest, in column "
            f"{last_column.decode()} or row {last_row:,}. Delete it, or save the sheet as CSV."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))


def _as_typed(cell: object) -> str:
    """A spreadsheet keeps 12 as 12.0."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
