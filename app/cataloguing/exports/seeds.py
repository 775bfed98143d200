"""Her seed sheet, handed back with Subject filled in."""

from collections import Counter
from collections.abc import Sequence

from app.cataloguing.exports.entries import Entry
from app.cataloguing.marc.matching import words_of
from app.cataloguing.sheet_subjects import undecided
from app.collections.models import Collection
from app.files.ods import write_ods
from app.files.tables import write_csv
from app.metadata.elements import ELEMENTS, Origin
from app.metadata.sheets import NO_VALUE, SUBJECT, element_of, values_in
from app.sites.addresses import web_address
from app.sites.models import SeedRow
from app.sites.seed_rows import Cells

Column = tuple[str, int]  # its name, and how many columns of that name come before it
Row = dict[Column, str]

_URL = ("URL", 0)  # what Archive-It wants first
_LIST_MARK = ";"


def seeds_as_csv(_: Collection, entries: Sequence[Entry]) -> bytes:
    return write_csv(*_table(entries, spread=False))


def seeds_as_ods(_: Collection, entries: Sequence[Entry]) -> bytes:
    """Archive-It's upload takes only ODS, and only one value in a cell."""
    return write_ods(*_table(entries, spread=True))


def _table(entries: Sequence[Entry], spread: bool) -> tuple[list[str], list[list[str]]]:
    given = [(row, entry) for entry in entries for row in entry.about.rows]
    given.sort(key=lambda pair: pair[0].id)
    rows = [_numbered(row.cells) for row, _ in given]
    sheet = _Sheet(list(dict.fromkeys(column for row in rows for column in row)), spread)
    address = next(filter(None, (_address_column(row) for row, _ in given)), _URL)
    copies = Counter(repr(row.cells) for row, _ in given)
    for cells, (row, entry) in zip(rows, given, strict=True):
        # Two sheets may name the column differently, and one row may have listed several seeds.
        if address not in cells or copies[repr(row.cells)] > 1:
            cells[address] = row.url
        sheet.fill(cells, _amendments(entry, row.cells))
    wanted = [name for name in ELEMENTS if sheet.given[name] or not given]
    for entry in entries:
        if not entry.about.rows:
            rows.append({address: entry.about.site.url})
            values = {name: entry.about.all(name) for name in wanted if name != "url"}
            sheet.fill(rows[-1], values | _amendments(entry, []))
    columns = sheet.columns if address in sheet.columns else [address, *sheet.columns]
    return [name for name, _ in columns], [[row.get(one, "") for one in columns] for row in rows]


def _numbered(cells: Cells) -> Row:
    seen: Counter[str] = Counter()
    row = {}
    for name, cell in cells:
        row[name, seen[name]] = cell
        seen[name] += 1
    return row


def _address_column(row: SeedRow) -> Column | None:
    cells = _numbered(row.cells)
    return next((column for column in cells if web_address(cells[column]) == row.url), None)


def _amendments(entry: Entry, cells: Cells) -> dict[str, list[str]]:
    """The subjects, and what a person has said: an edit, or a default for an empty cell."""
    about, given = entry.about, values_in(cells)
    said = (name for name in ELEMENTS if about.origin(name) in (Origin.EDITED, Origin.DEFAULT))
    values = {name: about.all(name) for name in said if name != "url"}
    values[SUBJECT] = _subjects(entry, given.get(SUBJECT, []))
    return {
        name: new for name, new in values.items() if name == SUBJECT or new != given.get(name, [])
    }


def _subjects(entry: Entry, given: list[str]) -> list[str]:
    subjects = {words_of(subject.text): subject.text for subject in entry.subjects}
    hers = [term for term in undecided(given, entry.verdicts) if words_of(term) not in subjects]
    return [*subjects.values(), *hers]


class _Sheet:
    """The columns, which grow as a row needs more."""

    def __init__(self, columns: list[Column], spread: bool) -> None:
        self.columns, self._spread = columns, spread
        self.given = Counter(element_of(name) for name, _ in columns)

    def fill(self, row: Row, values: dict[str, list[str]]) -> None:
        for element, texts in values.items():
            # Where she gave a column for each value, so do we.
            if not (self._spread or self.given[element] > 1):
                texts = [f"{_LIST_MARK} ".join(texts)] if texts else []
            columns = self._of(element, max(len(texts), element == SUBJECT))
            row |= {column: "" for column in columns if row.get(column) != NO_VALUE}
            row |= dict(zip(columns, texts, strict=False))

    def _of(self, element: str, count: int) -> list[Column]:
        columns = [column for column in self.columns if element_of(column[0]) == element]
        while len(columns) < count:
            label = "Subject" if element == SUBJECT else ELEMENTS[element].label
            name = columns[0][0] if columns else label
            new = (name, sum(other == name for other, _ in self.columns))
            self.columns.insert(
                self.columns.index(columns[-1]) + 1 if columns else len(self.columns), new
            )
            columns.append(new)
        return columns
