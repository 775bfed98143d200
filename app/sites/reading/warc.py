"""WARC and ARC files, read one record at a time."""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urljoin

from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord, ArcWarcRecordLoader

from app.errors import InputError
from app.sites.addresses import is_web_address
from app.sites.reading import documents
from app.sites.reading.entries import Capture, Entry, Origin, Redirect, Revisit, Skip
from app.sites.reading.extracting import Body, extracted

MAX_HEADER_BYTES = 1_000_000

_BLOCK = 65_536
_CAPTURES = ("response", "resource", "revisit", "conversion")
_NOT_DIGITS = re.compile(r"\D")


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
            entry = _entry(record, file, records.loader)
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


def _entry(record: ArcWarcRecord, file: str, loader: ArcWarcRecordLoader) -> Entry | Body | None:
    url = record.rec_headers.get_header("WARC-Target-URI", "")
    if record.rec_type not in _CAPTURES or not is_web_address(url):
        return None
    origin = Origin(file, url)
    record.http_headers = loader.load_http_headers(
        record.rec_type, url, record.raw_stream, record.length
    )
    status = record.http_headers.get_statuscode() if record.http_headers else "200"
    if status.startswith("3") and (location := _header(record, "Location")):
        with suppress(ValueError):
            return Redirect(origin, url, urljoin(url, location))
    if record.rec_type == "revisit" and (status == "304" or not record.http_headers):
        return _revisit(record, origin)
    if status != "200":
        return Skip(origin, f"The server answered with status {status[:3]}, not a page.", True)
    if not (kind := documents.kind_of(_content_type(record), url)):
        return Skip(origin, "Not HTML, plain text or PDF: an image, script or the like.", True)
    if record.rec_type == "revisit":
        return _revisit(record, origin)
    capture = Capture(origin, "", url=url, captured=_captured(record), payload=_payload(record))
    return Body(capture, _body(record, kind), kind, _content_type(record))


def _revisit(record: ArcWarcRecord, origin: Origin) -> Revisit:
    refers_to = record.rec_headers.get_header("WARC-Refers-To-Target-URI", "")
    return Revisit(origin, origin.place, _captured(record), _payload(record), refers_to)


def _body(record: ArcWarcRecord, kind: str) -> bytes:
    body = record.raw_stream.read(documents.MAX_BYTES[kind] + 1)
    if len(body) > documents.MAX_BYTES[kind]:
        return body
    if "chunked" in _header(record, "Transfer-Encoding").lower():
        body = ChunkedDataReader(io.BytesIO(body)).read()
    return documents.decompressed(body, _header(record, "Content-Encoding"), kind)


def _header(record: ArcWarcRecord, name: str) -> str:
    return record.http_headers.get_header(name, "") if record.http_headers else ""


def _content_type(record: ArcWarcRecord) -> str:
    return _header(record, "Content-Type") if record.http_headers else record.content_type or ""


def _captured(record: ArcWarcRecord) -> str:
    return _NOT_DIGITS.sub("", record.rec_headers.get_header("WARC-Date", ""))[:14]


def _payload(record: ArcWarcRecord) -> str:
    return record.rec_headers.get_header("WARC-Payload-Digest", "")[:150]
