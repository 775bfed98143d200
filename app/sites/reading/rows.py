"""Pages and seeds from JSON Lines, tables and plain lists."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from statistics import median
from typing import Any

from app.errors import InputError, LimitError
from app.files.report import ImportReport
from app.files.sources import Source
from app.files.tables import SEPARATORS, Header, find_header, read_rows, read_table
from app.files.text import read_json_lines, read_lines
from app.sites.addresses import web_address
from app.sites.cleaning.prose import one_line
from app.sites.reading.documents import from_markup, is_markup
from app.sites.reading.entries import Capture, Entry, Origin, Seed, Skip

_ADDRESS = ("address", "uri", "link", "web address", "page url")
PAGE_COLUMNS = {
    "text": ("content", "page text", "full text", "body", "html"),
    "site": ("site key", "site name", "site id", "website"),
    "site_title": (),
    "url": _ADDRESS,
    "title": ("page title",),
    "domain": ("host",),
    "crawl_date": (),
}
SEED_COLUMNS = {
    # Archive-It's export has the address under "Name".
    "url": ("seed url", "seed", "site url", "website url", *_ADDRESS, "website", "name", "site"),
    "site": ("site key",),
    "title": ("title required", "site title", "site name", "name"),
    "description": ("description required", "summary", "abstract"),
}

_NO_VALUE = "NO DATA OF THIS TYPE"  # as Archive-It's reports fill an empty cell
_LONGEST_SEED_LINE = 100_000
_PAGE_LENGTH = 500  # characters; a seed's notes are shorter
_DATE = re.compile(
    r"((?:19|20)\d\d)\D?([01]\d)\D?([0-3]\d)(?:[T ]?(\d\d):?(\d\d):?(\d\d)?)?", re.ASCII
)


class _Skips(ImportReport):
    """Takes the bad rows that the shared readers report."""

    def as_entries(self) -> Iterator[Skip]:
        return (Skip(Origin(skip["item"]), skip["reason"]) for skip in self.skipped)


def read_page_lines(source: Source) -> Iterator[Entry]:
    if any(line.startswith("[") or line == "{" for _, line in islice(_listed(source), 1)):
        raise InputError(
            f"{source.name}: it is one JSON document. Save it as JSON Lines, with one page a line."
        )
    skips = _Skips()
    for place, record in read_json_lines(source, skips):
        yield _json_entry(Origin(place), record)
    yield from skips.as_entries()


def _json_entry(origin: Origin, record: dict[str, Any]) -> Entry:
    cells = {}
    for column, names in (PAGE_COLUMNS | {"description": ()}).items():
        value = next((record[n] for n in (column, *names) if record.get(n) is not None), None)
        if isinstance(value, list | dict | bool) or (column == "text" and isinstance(value, int)):
            return Skip(origin, f"“{column}” must be text in quotation marks.")
        if value is not None:
            cells[column] = str(value)
    if "text" not in record and "text" not in cells and "url" in cells:
        for name, value in record.items():
            if (
                isinstance(value, str)
                and len(value) >= _PAGE_LENGTH
                and value not in cells.values()
            ):
                return Skip(origin, _misnamed(name))
        return _seed(origin, cells | {"title": cells.get("site_title") or cells.get("title", "")})
    return _page(origin, cells)


def read_site_table(source: Source) -> Iterator[Entry]:
    """Pages if it has a column of text, and otherwise seeds."""
    skips = _Skips()
    if header := find_header(source, PAGE_COLUMNS, ["text"]):
        if not header.positions.keys() & {"site", "url", "domain"}:
            raise InputError(f"{source.name}: beside “text” it needs a column “site” or “url”.")
        for row in read_table(source, PAGE_COLUMNS, ["text"], skips):
            yield _page(Origin(row.place), row.cells)
    elif header := find_header(source, SEED_COLUMNS, ["url"]):
        _refuse_misnamed_text(source, header)
        for row in read_table(source, SEED_COLUMNS, ["url"], skips):
            yield _seed(Origin(row.place), row.cells, row.written)
    else:
        yield from _headerless_seeds(source)
    yield from skips.as_entries()


def _refuse_misnamed_text(source: Source, header: Header) -> None:
    """Read as seeds, a table of pages would make an empty site of every page."""
    rows = read_rows(source, header.separator, header.sheet)
    sample = list(islice((cells for number, cells in rows if number > header.line), 30))
    for at, (name, *cells) in enumerate(zip_longest(header.names, *sample, fillvalue="")):
        # A statement of rights is long too, but the same in every row.
        is_prose = 2 * len(set(cells)) > len(cells) > 0 and median(map(len, cells)) >= _PAGE_LENGTH
        if is_prose and not any(at in found for found in header.positions.values()):
            raise InputError(f"{source.name}: {_misnamed(name)}")


def _misnamed(column: str) -> str:
    return (
        f"“{column[:80]}” seems to hold the text of pages. "
        "Rename it “text”, or remove it to import the addresses as seeds."
    )


def _headerless_seeds(source: Source) -> Iterator[Entry]:
    def addresses(separator: str) -> tuple[int, int]:
        rows = [cells for _, cells in islice(read_rows(source, separator, whole=False), 30)]
        rows = [cells for cells in rows if any(map(web_address, cells))]
        return len(rows), sum(map(len, rows))

    separator = max(SEPARATORS, key=addresses)
    if not any(addresses(separator)):
        raise InputError(
            f"{source.name}: it has no columns “site” and “text” for pages, "
            "and no column of web addresses for seeds."
        )
    for number, cells in read_rows(source, separator):
        yield _seed(Origin(source.name, f"line {number}"), _row_as_seed(cells))


def _listed(source: Source) -> Iterator[tuple[int, str]]:
    lines = enumerate(map(str.strip, read_lines(source)), 1)
    return ((number, line) for number, line in lines if line and not line.startswith("#"))


def is_seed_list(source: Source, share: float) -> bool:
    """Whether at least this share of its first lines are seeds and nothing more."""
    lines = [line for _, line in islice(_listed(source), 1000)]
    seeds = sum(bool(_seeds_in(line)) for line in lines)
    return seeds > 0 and seeds >= share * len(lines)


def read_seed_list(source: Source) -> Iterator[Entry]:
    for number, line in _listed(source):
        for cells in _seeds_in(line) or [{"url": line}]:
            yield _seed(Origin(source.name, f"line {number}"), cells)


def _seeds_in(line: str) -> list[dict[str, str]]:
    """One address or several, or a row with an address that was pasted from a spreadsheet."""
    if len(line) > _LONGEST_SEED_LINE:
        return []
    words = [word.rstrip(",;") for word in line.split()]
    if all(map(web_address, words)):
        return [{"url": word} for word in words]
    row = _row_as_seed(line.split("\t"))
    return [row] if " " not in row["url"] and web_address(row["url"]) else []


def _row_as_seed(cells: Sequence[str]) -> dict[str, str]:
    """The first address is the seed, and the first other cell its title."""
    url = next(filter(web_address, cells), cells[0])
    title = next((cell for cell in cells if cell != url and not cell.isdigit()), "")
    return {"url": url, "title": title}


def _page(origin: Origin, cells: Mapping[str, str]) -> Capture | Skip:
    text, url, title = (cells.get(name, "").strip() for name in ("text", "url", "title"))
    address = web_address(url)
    site = one_line(cells.get("site", "")) or ("" if address else cells.get("domain", ""))
    if not text:
        return Skip(origin, "It has no “text”.")
    if not site and not address:
        return Skip(origin, "It has no “site”, and no web address to tell its site by.")
    stated = {}
    if is_markup(text):
        try:
            document = from_markup(text.encode(errors="ignore").decode())
        except LimitError as error:
            return Skip(origin, str(error))
        text, title, stated = document.text, title or document.title, document.stated
    date = _DATE.match(cells.get("crawl_date", "").strip())
    return Capture(
        origin,
        text,
        site=site,
        site_title=cells.get("site_title", ""),
        url=url if site else address or "",
        title=title,
        captured="".join(date.groups("")) if date else "",
        stated=stated,
    )


def _seed(
    origin: Origin, cells: Mapping[str, str], written: Sequence[list[str]] = ()
) -> Seed | Skip:
    typed = one_line(cells["url"], 5000)
    if not (url := web_address(typed)):
        problem = f"“{typed[:80]}” is not a web address." if typed else "It has no web address."
        return Skip(origin, problem)
    # One column may answer to two names, and an address is neither a name nor a title.
    site, title, description = (
        "" if (cell := cells.get(name, "")) in (cells["url"], _NO_VALUE) else cell
        for name in ("site", "title", "description")
    )
    rows = ((url, list(written)),) if written else ()
    return Seed(origin, url, one_line(site), title, description, rows=rows)
