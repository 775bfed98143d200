"""Pages, or else seeds, from JSON Lines and tables."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from app.errors import InputError, LimitError
from app.files.report import ImportReport
from app.files.sources import Source
from app.files.tables import find_header, rows_under
from app.files.text import read_json_lines, read_lines
from app.sites.addresses import web_address
from app.sites.cleaning.prose import one_line
from app.sites.reading.documents import PLAIN, Document, check_size, from_markup, is_markup
from app.sites.reading.entries import Capture, Entry, Origin, Skip, reported
from app.sites.reading.seeds import (
    ADDRESS_NAMES,
    SEED_COLUMNS,
    misnamed_text,
    read_seed_table,
    seeds_from,
)
from app.sites.reading.typeset import mended

PAGE_COLUMNS = {
    "text": (
        *("content", "page text", "full text", "body", "html"),
        *("plain text", "extracted text", "body text", "main text", "page content"),
    ),
    "site": ("site key", "site name", "site id", "website"),
    "site_title": (),
    "url": ADDRESS_NAMES,
    "title": ("page title",),
    "domain": ("host",),
    "crawl_date": ("capture date", "date captured", "captured"),
}
_YEAR_DOWN = re.compile(
    r"((?:19|20)\d\d)\D?([01]\d)\D?([0-3]\d)(?:[T ]?(\d\d):?(\d\d):?(\d\d)?)?", re.ASCII
)
_TIME = re.compile(r"[ ,T]+\d?\d:\d\d.*")
_WITH_A_NAME = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d %b %y", "%a %d %b %Y")
_DAY_FIRST, _MONTH_FIRST = ("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y")
_SERIAL_ZERO = datetime(1899, 12, 30)  # from which spreadsheets count days

_ADVICE = "Write them as 2014-08-13."
_AMBIGUOUS = f"Days and months that could be either way round. Their years were kept. {_ADVICE}"
_UNREADABLE = f"Dates that could not be read. Their pages were kept without. {_ADVICE}"


def read_page_lines(source: Source) -> Iterator[Entry]:
    first = next(filter(None, map(str.strip, read_lines(source))), "")
    if first.startswith("[") or first == "{":
        raise InputError(
            f"{source.name}: it is one JSON document. Save it as JSON Lines, with one page a line."
        )
    skips = ImportReport()
    for place, record in read_json_lines(source, skips):
        yield from _json_entries(Origin(place), record, source.name)
    yield from reported(skips)


def _json_entries(origin: Origin, record: dict[str, Any], file: str) -> list[Entry]:
    cells = {}
    for column, names in (PAGE_COLUMNS | {"description": ()}).items():
        keys = (key for name in (column, *names) for key in (name, name.replace(" ", "_")))
        value = next((record[key] for key in keys if record.get(key) is not None), None)
        if isinstance(value, list | dict | bool) or (column == "text" and isinstance(value, int)):
            return [Skip(origin, f"“{column}” must be text in quotation marks.")]
        if value is not None:
            cells[column] = str(value)
    if "text" in record or "text" in cells or "url" not in cells:
        return _dated_page(origin, cells, file)
    for name, value in record.items():
        if isinstance(value, str) and (doubt := misnamed_text(name, [value])):
            return [Skip(origin, doubt)]
    title = cells.get("site_title") or cells.get("title", "")
    return list(seeds_from(origin, cells | {"title": title}))


def is_table(source: Source) -> bool:
    """For a text file: whether it was saved or pasted from a spreadsheet, with its header."""
    for columns in (PAGE_COLUMNS, SEED_COLUMNS):
        header = find_header(source, columns, [])
        places = {at for found in header.positions.values() for at in found} if header else ()
        if header and header.line == 1 and len(places) > 1:
            return True
    return False


def read_site_table(source: Source) -> Iterator[Entry]:
    """Pages if it has a column of text, and otherwise seeds."""
    header = find_header(source, PAGE_COLUMNS, ["text"])
    if header is None:
        yield from read_seed_table(source)
        return
    if not header.positions.keys() & {"site", "url", "domain"}:
        raise InputError(f"{source.name}: beside “text” it needs a column “site” or “url”.")
    header.positions["text"] = header.repeats("text")
    skips = ImportReport()
    # A spreadsheet's cell holds 32,767 characters, so a long text goes on in "text 2".
    for row in rows_under(header, source, skips, several=["text"]):
        cells = row.cells | {"text": "\n".join(row.all("text"))}
        yield from _dated_page(Origin(row.place), cells, source.name)
    yield from reported(skips)


def _dated_page(origin: Origin, cells: Mapping[str, str], file: str) -> list[Entry]:
    captured, doubt = capture_date(cells.get("crawl_date", ""))
    page = _page(origin, cells, captured)
    return [page, Skip(Origin(file), doubt, routine=True)] if doubt else [page]


def _page(origin: Origin, cells: Mapping[str, str], captured: str) -> Capture | Skip:
    text, url, title = (cells.get(name, "").strip() for name in ("text", "url", "title"))
    address = web_address(url)
    site = one_line(cells.get("site", "")) or ("" if address else cells.get("domain", ""))
    if not text:
        return Skip(origin, "It has no “text”.")
    if not site and not address:
        return Skip(origin, "It has no “site”, and no web address to tell its site by.")
    try:
        check_size(len(text), PLAIN)
        markup = text.encode(errors="ignore").decode() if is_markup(text) else ""
        document = from_markup(markup) if markup else Document("", mended(text))
    except LimitError as error:
        return Skip(origin, str(error))
    return Capture(
        origin,
        document.text,
        site=site,
        site_title=cells.get("site_title", ""),
        url=url if site else address or "",
        title=title or document.title,
        captured=captured,
        stated=document.stated if markup else {},
    )


def capture_date(typed: str) -> tuple[str, str]:
    """As `Capture.captured` has it, with a sentence for the report if any of it is lost."""
    typed = typed.strip()[:100]
    if date := _YEAR_DOWN.match(typed):
        return "".join(date.groups("")), ""
    if not typed or re.fullmatch(r"(?:19|20)[0-9]{2}(?:-[01][0-9])?", typed):
        return typed.replace("-", ""), ""
    if serial := re.fullmatch(r"([345]\d{4})(?:[.,]\d+)?", typed):
        return f"{_SERIAL_ZERO + timedelta(int(serial[1])):%Y%m%d}", ""
    day = _TIME.sub("", typed)
    # Nobody writes the month first between full stops.
    shapes = ("%Y %m %d", *_WITH_A_NAME, *_DAY_FIRST, *(() if "." in day else _MONTH_FIRST))
    parts, readings = " ".join(re.findall(r"\w+", day)), set()
    for shape in shapes:
        with suppress(ValueError):
            readings.add(f"{datetime.strptime(parts, shape):%Y%m%d}")
    if len(readings) == 1:
        return readings.pop(), ""
    return (readings.pop()[:4], _AMBIGUOUS) if readings else ("", _UNREADABLE)
