"""Chooses the reader for a file."""

import io
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import cast

from app.errors import InputError, LimitError
from app.files.marc import MARC_SUFFIXES, looks_like_marc
from app.files.report import ImportReport
from app.files.sources import Source
from app.files.tables import TABLES
from app.files.text import read_json_lines
from app.sites.addresses import is_web_address
from app.sites.reading import documents, rows, seeds
from app.sites.reading.entries import Capture, Entry, Origin, Rendering, Skip, moment, reported
from app.sites.reading.marc import read_site_records
from app.sites.reading.warc import read_warc

_HEADER = re.compile(rb'[^\n]*"format"\s*:\s*"json-pages')
ARCHIVES = (".warc", ".arc", ".wet")
_JSON_LINES = (".jsonl", ".ndjson", ".json")


class UnknownFormatError(InputError):
    pass


def read_file(source: Source, place: Sequence[str] = ()) -> Iterator[Entry]:
    """`place` is the file's path in its folder or ZIP, the first part of which names its site."""
    if not (head := _head(source)):
        raise InputError(f"{source.name}: it is empty.")
    if source.suffix in ARCHIVES or head.startswith((b"WARC/", b"filedesc://")):
        return _read_archive(source)
    if source.suffix in MARC_SUFFIXES or looks_like_marc(head):
        return _with_something_usable(source, read_site_records(source))
    if is_page_list(source, head):
        return read_page_list(source)
    if source.suffix in _JSON_LINES:
        return _with_something_usable(source, rows.read_page_lines(source))
    if source.suffix in TABLES:
        return _with_something_usable(source, rows.read_site_table(source))
    kind = documents.kind_of("", source.suffix)
    if kind == documents.PLAIN and len(place) < 2 and rows.is_table(source):
        return _with_something_usable(source, rows.read_site_table(source))
    if kind == documents.PLAIN and seeds.is_seed_list(source, among_pages=len(place) > 1):
        return seeds.read_seed_list(source)
    if kind:
        return _read_page(source, kind, place or [PurePosixPath(source.name).name])
    raise UnknownFormatError(
        f"{source.name}: sites are not read from this kind of file. Use WARC, ARC, WACZ, a seed "
        "list, MARC, JSON Lines, a spreadsheet, HTML, text, PDF, or a folder or ZIP of them."
    )


def _head(source: Source) -> bytes:
    with source.open() as stream:
        return cast(io.BufferedIOBase, stream).read1(4096)


def _read_archive(source: Source) -> Iterator[Entry]:
    with source.open() as stream:
        yield from read_warc(cast(io.BufferedIOBase, stream), source.name)


def _with_something_usable(source: Source, entries: Iterator[Entry]) -> Iterator[Entry]:
    """A file of nothing but bad rows is the wrong file, and is refused as one."""
    first: Skip | None = None
    usable = False
    for entry in entries:
        if isinstance(entry, Skip):
            first = first or entry
        else:
            usable = True
        yield entry
    if not usable:
        cause = f"{first.origin}: {first.reason}" if first else "It is empty."
        raise InputError(f"{source.name}: nothing in it is a page or a seed. {cause}")


def _read_page(source: Source, kind: str, place: Sequence[str]) -> Iterator[Entry]:
    try:
        document = _document(source, kind)
    except (InputError, LimitError) as error:
        raise type(error)(f"{source.name}: {str(error).removeprefix(source.name + ': ')}") from None
    name = _stem(place[-1])
    is_loose = len(place) == 1
    yield Capture(
        Origin(source.name),
        document.text,
        site=name if is_loose else place[0],
        site_title=document.title if is_loose else "",
        title=document.title or name,
        path="/".join(place).removesuffix(".gz"),
        is_loose=is_loose,
        stated=document.stated,
    )


def _document(source: Source, kind: str) -> documents.Document:
    with source.open() as stream:
        body = stream.read(documents.MAX_BYTES[kind] + 1)
    return documents.read_document(body, kind, file=source.name)


def _stem(name: str) -> str:
    return PurePosixPath(name.removesuffix(".gz")).stem


def is_page_list(source: Source, head: bytes) -> bool:
    return bool(_HEADER.match(head)) or ".wacz/pages/" in source.name.lower()


def read_page_list(source: Source) -> Iterator[Entry]:
    bad = ImportReport()
    for place, page in read_json_lines(source, bad):
        url, title, text = (str(page.get(name) or "") for name in ("url", "title", "text"))
        failed = str(page.get("status") or 200)[0] in "45"
        if is_web_address(url) and (title or text) and not failed:
            yield Rendering(Origin(source.name, url), url, moment(page.get("ts")), title, text)
        elif text and failed:
            yield Skip(Origin(source.name), "The server answered with an error, not a page.", True)
        elif text:
            yield Skip(Origin(place), "It has text, but no web address.")
    yield from reported(bad)
