"""Seeds from plain lists, and from tables with a header or without."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import PurePosixPath
from statistics import median

from app.errors import InputError
from app.files import tables
from app.files.report import ImportReport
from app.files.sources import PASTED, Source
from app.files.text import read_lines
from app.sites.cleaning.prose import LEAST_WORDS, count_words, one_line
from app.sites.reading.entries import Entry, Origin, Seed, Skip, reported
from app.sites.reading.seed_lines import (
    Typed,
    is_meant_as_seed,
    is_mistyped,
    seeds_among,
    seeds_in,
    seeds_in_cell,
)

ADDRESS_NAMES = ("address", "uri", "link", "web address", "page url")
SEED_COLUMNS = {
    # Archive-It's export has the address under "Name".
    "url": (
        *("seed url", "seed", "site url", "website url", *ADDRESS_NAMES, "urls", "seeds"),
        *("homepage", "home page", "dc.identifier", "website", "name", "site"),
    ),
    "site": ("site key",),
    "title": (
        "title required",
        "site title",
        "dc.title",
        "site name",
        "name",
        "organization",
        "organisation",
    ),
    "description": ("description required", "dc.description", "summary", "abstract"),
}

_NO_VALUE = "NO DATA OF THIS TYPE"  # as Archive-It's reports fill an empty cell
_ABOUT_A_SEED = re.compile(
    r"(?i)descri|abstract|summary|about|note|comment|remark|rights|licen[cs]e|subject|keyword"
    r"|title|name|creator|collector|publisher|relation|coverage|scope|history|biog|citation"
)
_NOT_A_TITLE = re.compile(
    r"(?i)rights|subject|keyword|creator|contributor|collector|publisher|relation|language|genre"
    r"|extent|\bdate\b"
)
_SENTENCE = 8  # words
_SAMPLE = 2 * tables.HEADER_WITHIN


def is_seed_list(source: Source, among_pages: bool) -> bool:
    """Whether half its lines are meant as seeds, or all of them in a site's own folder."""
    if source.name == PASTED:
        return True
    lines = [line for _, line in islice(_listed(source), 1000)]
    seeds = sum(map(is_meant_as_seed, lines))
    if seeds and "seeds" in PurePosixPath(source.name.lower()).name and not among_pages:
        return True
    return seeds > 0 and seeds >= len(lines) * (1 if among_pages else 0.5)


def read_seed_list(source: Source) -> Iterator[Entry]:
    for number, line in _listed(source):
        if line.casefold() not in ("url", *SEED_COLUMNS["url"]):
            yield from _seeds(Origin(source.name, f"line {number}"), line, seeds_in(line))


def _listed(source: Source) -> Iterator[tuple[int, str]]:
    lines = enumerate(map(str.strip, read_lines(source)), 1)
    return ((number, line) for number, line in lines if line and not line.startswith("#"))


def read_seed_table(source: Source) -> Iterator[Entry]:
    header = tables.find_header(source, SEED_COLUMNS, ["url"])
    if header is None or any("://" in name for name in header.names):
        separator, sheet = _layout_with_addresses(source)
        if (header := _row_above_the_addresses(source, separator, sheet)) is None:
            for number, cells in tables.read_rows(source, separator, sheet):
                typed = next(filter(is_mistyped, cells), next(filter(None, cells)))
                yield from _seeds(Origin(source.name, f"line {number}"), typed, seeds_among(cells))
            return
    columns = _sampled_columns(source, header)
    header = replace(header, positions=_placed(header, columns))
    yield from _unread_prose(source, header, columns)
    skips = ImportReport()
    several = ["url"] if len(header.positions["url"]) > 1 else []
    for row in tables.rows_under(header, source, skips, several):
        for typed in row.all("url") or [""]:
            yield from seeds_from(Origin(row.place), row.cells | {"url": typed}, row.written)
    yield from reported(skips)


def _is_address(cell: str) -> bool:
    return any(not seed.title for seed in seeds_in(cell)[:1])


def _sample(source: Source, separator: str, sheet: int) -> list[tables.Line]:
    return list(islice(tables.read_rows(source, separator, sheet, whole=False), _SAMPLE))


def _layout_with_addresses(source: Source) -> tuple[str, int]:
    def addresses(layout: tuple[str, int]) -> tuple[int, int, int]:
        rows = [cells for _, cells in _sample(source, *layout) if seeds_among(cells)]
        return sum(any(map(_is_address, cells)) for cells in rows), len(rows), sum(map(len, rows))

    layout = max(tables.layouts(source), key=addresses)
    if not any(addresses(layout)):
        raise InputError(
            f"{source.name}: it has no columns “site” and “text” for pages, "
            "and no column of web addresses for seeds."
        )
    return layout


def _row_above_the_addresses(source: Source, separator: str, sheet: int) -> tables.Header | None:
    """A header in words that we do not know: it names the column in which the addresses stand."""
    sample = _sample(source, separator, sheet)
    first = next(at for at, (_, cells) in enumerate(sample) if seeds_among(cells))
    number, names = sample[first - 1]
    places = [at for at, cell in enumerate(sample[first][1][: len(names)]) if _is_address(cell)]
    if (
        not (first and places and names[places[0]])
        or len(names) < 2
        or any(map(is_mistyped, names))
    ):
        return None
    positions = tables.positions_in(names, SEED_COLUMNS) | {"url": places[:1]}
    return tables.Header(number, separator, sheet, names, positions)


def _sampled_columns(source: Source, header: tables.Header) -> list[list[str]]:
    sample = _sample(source, header.separator, header.sheet)
    rows = [cells for number, cells in sample if number > header.line]
    return [[c[at] for c in rows if at < len(c) and c[at]] for at in range(len(header.names))]


def _placed(header: tables.Header, columns: list[list[str]]) -> dict[str, list[int]]:
    """The cells decide which column has the addresses, since "Name" may or may not."""
    counts = [sum(map(_is_address, cells)) for cells in columns]
    named = header.positions["url"]
    url = next(
        (at for at in [*named, *range(len(counts))] if 2 * counts[at] > len(columns[at])),
        max(named, key=counts.__getitem__),
    )
    stem = tables.column_stem(header.names[url])
    urls = [at for at, name in enumerate(header.names) if tables.column_stem(name) == stem]
    others = {
        column: kept
        for column, places in header.positions.items()
        if column != "url" and (kept := [at for at in places if at not in urls])
    }
    if not others and len(header.names) == 2 and not all(map(str.isdigit, columns[1 - url])):
        is_short = _usual_words(columns[1 - url]) < _SENTENCE
        is_title = is_short and not _NOT_A_TITLE.search(header.names[1 - url])
        others = {"title": [1 - url]} if is_title else {}
    return others | {"url": urls}


def _usual_words(cells: Sequence[str]) -> float:
    return median([count_words(one_line(cell)) for cell in cells] or [0])


def _unread_prose(
    source: Source, header: tables.Header, columns: list[list[str]]
) -> Iterator[Skip]:
    used = {at for places in header.positions.values() for at in places}
    for at, (name, cells) in enumerate(zip(header.names, columns, strict=True)):
        if (
            at not in used
            and 2 * len(set(cells)) > len(cells)
            and (doubt := misnamed_text(name, cells))
        ):
            if _usual_words(cells) >= LEAST_WORDS:  # Every page would become an empty site.
                raise InputError(f"{source.name}: {doubt}")
            yield Skip(Origin(source.name, f"column {at + 1}"), doubt)


def misnamed_text(column: str, cells: Sequence[str]) -> str:
    """What to say if this may be the text of pages, under a name that we do not know."""
    if _ABOUT_A_SEED.search(column) or _usual_words(cells) < _SENTENCE:
        return ""
    return (
        f"“{column[:80]}” seems to hold the text of pages. "
        "Rename it “text”, or call it “notes” to import the addresses as seeds."
    )


def seeds_from(
    origin: Origin, cells: Mapping[str, str], written: Sequence[list[str]] = ()
) -> Iterator[Seed | Skip]:
    """What a row says, under the names of `SEED_COLUMNS`."""
    typed = one_line(cells["url"], 5000)
    site, title, description = (
        "" if (cell := cells.get(name, "")) in (cells["url"], _NO_VALUE) else cell
        for name in ("site", "title", "description")
    )
    for seed in _seeds(origin, typed, (seeds_in if len(written) == 1 else seeds_in_cell)(typed)):
        if isinstance(seed, Seed):
            rows = ((seed.url, list(written)),) if written else ()
            seed = Seed(
                origin, seed.url, one_line(site), title or seed.title, description, rows=rows
            )
        yield seed


def _seeds(origin: Origin, typed: str, found: Sequence[Typed]) -> Iterator[Seed | Skip]:
    yield from (Seed(origin, url, title=title) for url, title in found)
    if not found:
        typed = one_line(typed, 80)
        yield Skip(
            origin, f"“{typed}” is not a web address." if typed else "It has no web address."
        )
