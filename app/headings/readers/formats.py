"""Which reader a file needs, told by what it holds, since these files' names say little."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

from app.errors import InputError
from app.files.marc import MARC_SUFFIXES, ascii_opening, looks_like_marc
from app.files.report import ImportReport
from app.files.sources import Source, folder_members, zip_members
from app.files.tables import SPREADSHEETS, TABLES
from app.headings.readers.json_files import JSON_LINES, read_json
from app.headings.readers.lists import read_list
from app.headings.readers.marc import read_marc_headings
from app.headings.readers.rdf import read_rdf_xml, read_turtle
from app.headings.record import HeadingRecord
from app.jobs.progress import Progress

HEAD_BYTES = 32 * 1024

_JSON = (".json", ".jsonld", *JSON_LINES)
_XML = (".xml", ".marcxml", ".rdf", ".owl")
_TURTLE = (".ttl", ".nt", ".n3")
SUFFIXES = (*_JSON, *MARC_SUFFIXES, *_XML, *_TURTLE, *TABLES, ".txt")

_OPENS_TURTLE = re.compile(rb"^(@prefix|@base|PREFIX \S*:|(<[^\s>]+>|_:\S+) +<[^\s>]+> )", re.M)
_OPENS_XML = re.compile(rb"<[?!]|<[\w.-]+(:[\w.-]+)?[\s>]")
_OPENS_JSON = re.compile(rb'\{\s*["}]|\[\s*[{"\]]')
_RDF_NAMESPACE = b"http://www.w3.org/1999/02/22-rdf-syntax-ns#"

Records = Iterator[HeadingRecord]


@dataclass
class Reader:
    """Reads files of headings. A bad entry goes to the report; an unreadable file raises."""

    report: ImportReport = field(default_factory=ImportReport)
    language: str = "en"  # for the label, where a vocabulary has several
    column: str | None = None  # of a table's labels, where its header has an unusual name
    progress: Progress = field(default_factory=Progress)

    def read_paths(self, paths: Iterable[Path]) -> Records:
        for path in paths:
            if path.is_dir():
                members = self._of_headings(folder_members(path), (*SUFFIXES, ".zip"))
                yield from self._some(
                    path.name, (one for each in members for one in self.read(each))
                )
            else:
                yield from self.read(Source.at(path))

    def read(self, source: Source) -> Records:
        """The records of a file, or of all the files in a ZIP."""
        source = self._watched(source)
        if source.suffix == ".zip":
            return self._some(source.name, self._read_zip(source))
        return self._some(source.name, self._read_file(source))

    def _read_zip(self, source: Source) -> Records:
        with zip_members(source) as members:
            for member in self._of_headings(members, SUFFIXES):
                yield from self._some(member.name, self._read_file(member))

    def _of_headings(self, members: list[Source], suffixes: tuple[str, ...]) -> Iterator[Source]:
        for member in members:
            name = PurePosixPath(member.name).name.lower()
            if member.suffix in suffixes and not name.startswith(("readme", "license", "licence")):
                yield member
            else:
                self.report.skip(member.name, "By its name, this is not a file of headings.")

    def _some(self, name: str, records: Records) -> Records:
        """The records, of which there must be at least one."""
        skipped_before = len(self.report.skipped)
        first = next(records, None)
        if first is None:
            faults = self.report.skipped[skipped_before:]
            cause = " {item}: {reason}".format(**faults[0]) if faults else ""
            raise InputError(f"{name}: no headings were found in it.{cause}")
        yield first
        yield from records

    def _read_file(self, source: Source) -> Records:
        with source.open() as stream:
            head = ascii_opening(stream.read(HEAD_BYTES))
        if source.suffix in SPREADSHEETS:
            return read_list(source, self.language, self.column, self.report)
        if looks_like_marc(head) or source.suffix in MARC_SUFFIXES:
            return self._streamed(source, read_marc_headings)
        if head.lower().startswith((b"<!doctype html", b"<html")):
            raise InputError(f"{source.name} is a web page. Download the record as RDF or MARC.")
        if _OPENS_XML.match(head) or source.suffix in _XML:
            if _RDF_NAMESPACE in head:
                return self._streamed(source, read_rdf_xml, language=self.language)
            return self._streamed(source, read_marc_headings)
        if _OPENS_TURTLE.search(head) or source.suffix in _TURTLE:
            return self._streamed(source, read_turtle, language=self.language)
        if _OPENS_JSON.match(head) or source.suffix in _JSON:
            return read_json(source, self.language, self.report)
        if head.startswith((b"%PDF", b"{\\rtf", b"PK\x03\x04")):
            raise InputError(f"{source.name}: save the headings as plain text, one a line.")
        return read_list(source, self.language, self.column, self.report)

    def _streamed(self, source: Source, read: Callable[..., Records], **options: str) -> Records:
        with source.open() as stream:
            yield from read(stream, source.name, skip=self.report.skip, **options)

    def _watched(self, source: Source) -> Source:
        """The same file, but every read reports how far it has come, and so can be cancelled."""

        def tell(position: int) -> None:
            self.progress.update(f"Reading {source.name}", position, source.size)

        return replace(
            source, open_raw=lambda: io.BufferedReader(_Watched(source.open_raw(), tell))
        )


class _Watched(io.RawIOBase):
    def __init__(self, stream: IO[bytes], tell: Callable[[int], None]) -> None:
        self._stream, self._tell = stream, tell

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._stream.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._tell(self._stream.tell())
        return len(data)

    def close(self) -> None:
        self._stream.close()
        super().close()
