"""Tables as people save them: any separator or spreadsheet, a title above the header, gaps."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from app.errors import InputError, LimitError
from app.files.report import ImportReport
from app.files.sources import Source
from app.files.spreadsheets import SPREADSHEETS, count_sheets, sheet_rows
from app.files.text import LONGEST_LINE, read_lines

TABLES = (".csv", ".tsv", ".tab", *SPREADSHEETS)
SEPARATORS = ",;\t|"
HEADER_WITHIN = 30
MOST_COLUMNS = 16_384  # as in Excel
# A spreadsheet would run a cell that starts with one of these, unless an apostrophe guards it.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_REPEAT_MARK = re.compile(r"(?:(?<=\D)\d{1,2}\)?|\[[\w-]{0,8}\])$")

Columns = Mapping[str, Sequence[str]]  # our name for a column → other names that it goes by
Line = tuple[int, list[str]]

csv.field_size_limit(LONGEST_LINE)


@dataclass(frozen=True)
class Row:
    place: str
    cells: dict[str, str]  # only the columns that the file has; of several, the first filled
    several: dict[str, list[str]] = field(default_factory=dict)  # empty cells too
    written: Sequence[list[str]] = ()  # every [column, cell], under the file's own names

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def all(self, column: str) -> list[str]:
        """Every filled cell of a column that may have several."""
        return [cell for cell in self.several.get(column, [self[column]]) if cell]


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    sheet: int
    names: list[str]  # as written
    positions: dict[str, list[int]]  # under any of a column's names, the likeliest name first

    def repeats(self, column: str) -> list[int]:
        """Where the column stands under its likeliest name: "Subject" and "Subject 2"."""
        places = self.positions[column]
        stem = column_stem(self.names[places[0]])
        return [at for at in places if column_stem(self.names[at]) == stem]


def read_table(
    source: Source,
    columns: Columns,
    required: Sequence[str],
    report: ImportReport,
    several: Container[str] = (),
) -> Iterator[Row]:
    """The rows under the header, streamed. A column in `several` may stand more than once."""
    header = find_header(source, columns, required)
    if header is None:
        raise InputError(
            f"{source.name}: no header row names the columns {', '.join(required)} "
            f"in the first {HEADER_WITHIN} rows."
        )
    yield from rows_under(header, source, report, several)


def rows_under(
    header: Header, source: Source, report: ImportReport, several: Container[str] = ()
) -> Iterator[Row]:
    """A row whose cells have slipped goes to the report, as does a second value for one column."""
    places = {
        column: sorted(found) if column in several else header.repeats(column)
        for column, found in header.positions.items()
    }
    for number, cells in read_rows(source, header.separator, header.sheet):
        if number <= header.line or cells == header.names:
            continue
        place = f"{source.name}, line {number}"
        if any(cells[len(header.names) :]):
            report.skip(place, "more cells than the header has; is a quotation mark missing?")
            continue
        cells += [""] * (len(header.names) - len(cells))
        first = {}
        for column, found in places.items():
            first[column] = next((cells[at] for at in found if cells[at]), "")
            for at in () if column in several else found[1:]:
                if cells[at] not in ("", first[column]):
                    reason = f"A row has one “{header.names[found[0]][:80]}”: the first was read."
                    report.skip(f"{place}, “{cells[at][:80]}”", reason)
        gathered = {c: [cells[at] for at in found] for c, found in places.items() if c in several}
        written = [list(pair) for pair in zip(header.names, cells, strict=False)]
        yield Row(place, first, gathered, written)


def find_header(source: Source, columns: Columns, required: Sequence[str]) -> Header | None:
    """The early row that names the most of `columns`, and all of `required`."""
    headers = [
        Header(number, separator, sheet, cells, positions)
        for separator, sheet in layouts(source)
        for number, cells in islice(read_rows(source, separator, sheet, False), HEADER_WITHIN)
        if (positions := positions_in(cells, columns)) and positions.keys() >= set(required)
    ]
    return max(headers, key=lambda header: len(header.positions), default=None)


def layouts(source: Source) -> list[tuple[str, int]]:
    """Each separator and sheet with which its table may be read."""
    if source.suffix in SPREADSHEETS:
        return [(",", sheet) for sheet in range(count_sheets(source))]
    return [(separator, 0) for separator in SEPARATORS]


def positions_in(cells: list[str], columns: Columns) -> dict[str, list[int]]:
    keys = {
        column: list(dict.fromkeys(map(_column_key, (column, *names))))
        for column, names in columns.items()
    }
    known = {key for names in keys.values() for key in names}
    written = [_column_key(cell) for cell in cells]
    stems = [k if k in known else column_stem(cell) for k, cell in zip(written, cells, strict=True)]
    # Alone among a row's cells, "Site 1" is somebody's title and no column's name.
    if sum(stem in known for stem in stems) > 1:
        written = stems
    places_of = defaultdict(list)
    for at, key in enumerate(written):
        places_of[key].append(at)
    found = {
        column: [at for key in names for at in places_of[key]] for column, names in keys.items()
    }
    return {column: places for column, places in found.items() if places}


def _column_key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name[:200].casefold())


def column_stem(name: str) -> str:
    """What "Subject", "Subject 2", "subject.1" and DSpace's "subject[en]" have in common."""
    return _column_key(_REPEAT_MARK.sub("", name[:200]))


def read_rows(source: Source, separator: str, sheet: int = 0, whole: bool = True) -> Iterator[Line]:
    """Each row that is not empty, with its line number. For files that have no header."""
    if source.suffix in SPREADSHEETS:
        rows = sheet_rows(source, sheet)
    else:
        rows = _separated_rows(source, separator, whole)
    for number, cells in rows:
        cells = [_unguarded(cell.strip()) for cell in cells]
        if any(cells):
            yield number, cells


def _separated_rows(source: Source, separator: str, whole: bool) -> Iterator[Line]:
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        yield from read_lines(source)
        ended = True

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            # A row that only the end of the file could finish has swallowed all the rest.
            if ended and whole:
                raise csv.Error("a quotation mark opens here and never closes")
            if len(cells) <= MOST_COLUMNS:
                yield number, cells
            elif whole or (number == 1 and source.suffix in TABLES):
                raise LimitError(f"{source.name}, line {number}: over {MOST_COLUMNS:,} columns.")
            number = reader.line_num + 1
    except csv.Error as error:
        if whole:
            raise InputError(f"{source.name}, line {number}: {error}.") from error


def read_number(text: str) -> float | None:
    """`0.5`, `0,5` or `50 %` (which gives 50), or None for anything else."""
    digits = text.strip().removesuffix("%").strip().replace(",", ".")
    is_number = re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", digits)
    return float(digits) if is_number else None


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """CSV that Excel opens as UTF-8, and in which no text is taken for a formula."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(_guarded, header))
    writer.writerows(map(_guarded, row) for row in rows)
    return out.getvalue().encode("utf-8-sig")


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
