"""WARC and ARC files, read one record at a time."""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urljoin

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord

from app.errors import InputError, LimitError
from app.files.encodings import decoded
from app.sites.addresses import is_web_address, web_address
from app.sites.reading import documents
from app.sites.reading.entries import (
    Capture,
    Entry,
    Origin,
    Redirect,
    Rendering,
    Revisit,
    Skip,
    moment,
)
from app.sites.reading.extraction import Body, extracted
from app.sites.reading.responses import StoredResponse

MAX_HEADER_BYTES = 1_000_000

_BLOCK = 65_536
_OF_THE_CRAWL = ("warcinfo", "request", "metadata")  # kinds of record that hold no page
_NOT_WEB = ("dns:", "whois:", "metadata:", "urn:")  # a crawler's look-ups, logs and screenshots
_RENDERED = re.compile(r"urn:text(?:Final)?:", re.IGNORECASE)  # as Browsertrix writes it


class _Source:
    """Ends quietly where the file is broken, so that warcio gives up the records before that."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self.stream = stream
        self.broken = False
        # warcio would gather an endless header line in memory.
        self.allowance = MAX_HEADER_BYTES

    def read(self, size: int) -> bytes:
        if not self.broken and self.allowance > 0:
            with suppress(EOFError, OSError, zlib.error, InputError):
                data = self.stream.read1(size)
                self.allowance -= len(data)
                return data
        self.broken = True
        return b""


def read_warc(stream: io.BufferedIOBase, file: str) -> Iterator[Entry]:
    """`stream` is decompressed already. A cut keeps the records before it, and is reported."""
    return extracted(_records(stream, file))


def _records(stream: io.BufferedIOBase, file: str) -> Iterator[Entry | Body]:
    source, whole = _Source(stream), 0
    try:
        # Left to read the HTTP headers itself, warcio takes a cut before them for the file's end.
        records = ArchiveIterator(source, no_record_parse=True, arc2warc=True, block_size=_BLOCK)
        for record in records:
            source.allowance = (record.length or 0) + MAX_HEADER_BYTES
            entry = _entry(record, file)
            if not _is_whole(record):
                raise ArchiveLoadFailed("cut short")
            whole, source.allowance = whole + 1, MAX_HEADER_BYTES
            if entry:
                yield entry
    except (ArchiveLoadFailed, EOFError):
        source.broken = True
    if not whole:
        raise InputError(f"{file} is not a WARC or ARC file, or its first record is damaged.")
    if source.broken:
        reason = "The file is cut short or damaged here. The records before this one were read."
        yield Skip(Origin(file, f"record {whole + 1}"), reason)


def _is_whole(record: ArcWarcRecord) -> bool:
    while record.raw_stream.read(_BLOCK):
        pass
    return bool(record.rec_headers.get_header("Content-Length")) and record.raw_stream.limit == 0


def _entry(record: ArcWarcRecord, file: str) -> Entry | Body | None:
    target = record.rec_headers.get_header("WARC-Target-URI", "")
    record_type = (record.rec_type or "").lower()
    if rendered := _RENDERED.match(target):
        return _rendering(record, file, target[rendered.end() :])
    if record_type in _OF_THE_CRAWL or target.startswith(_NOT_WEB):
        return None
    url = target if is_web_address(target) else web_address(target)
    origin = Origin(file, url or target[:200])
    if record_type == "continuation":
        return Skip(origin, "The rest of a page that was stored in parts. Only the first is read.")
    response = StoredResponse(record.raw_stream, record.content_type or "")
    if not url:
        return Skip(origin, "It has no web address.", routine=not response.kind(target))
    if response.location:
        with suppress(ValueError):
            return Redirect(origin, url, urljoin(url, response.location))
    if record_type == "revisit" and (response.status == 304 or not response.has_headers):
        return _revisit(record, origin)
    if not response.is_whole_page:
        return Skip(origin, f"The server answered with status {response.status}, not a page.", True)
    if not (kind := response.kind(url)):
        return Skip(origin, "Not HTML, plain text or PDF: an image, script or the like.", True)
    if record_type == "revisit":
        return _revisit(record, origin)
    capture = Capture(origin, "", url=url, captured=_captured(record), payload=_payload(record))
    return Body(capture, response.body(kind), kind, response.header("content-type"))


def _rendering(record: ArcWarcRecord, file: str, url: str) -> Rendering | Skip:
    origin = Origin(file, url[:200])
    if not is_web_address(url):
        return Skip(origin, "It has no web address.")
    try:
        documents.check_size(record.length or 0, documents.PLAIN)
    except LimitError as error:
        return Skip(origin, str(error))
    text = "".join(decoded([record.raw_stream.read(documents.MAX_BYTES[documents.PLAIN])]))
    return Rendering(origin, url, _captured(record), "", text)


def _revisit(record: ArcWarcRecord, origin: Origin) -> Revisit:
    refers_to = record.rec_headers.get_header("WARC-Refers-To-Target-URI", "")
    return Revisit(origin, origin.place, _captured(record), _payload(record), refers_to)


def _captured(record: ArcWarcRecord) -> str:
    return moment(record.rec_headers.get_header("WARC-Date"))


def _payload(record: ArcWarcRecord) -> str:
    return record.rec_headers.get_header("WARC-Payload-Digest", "")[:150]
