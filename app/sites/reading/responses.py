"""An HTTP response as an archive stored it, by whichever tool."""

import io
import re
from typing import IO

from warcio.bufferedreaders import ChunkedDataReader
from warcio.statusandheaders import StatusAndHeadersParser

from app.sites.reading import documents

_STATUS_LINE = re.compile(rb"HTTP/[\d.]+\s+(\d{3})", re.IGNORECASE)
_HEADERS = StatusAndHeadersParser([], verify=False)
_OPENING_BYTES = 16_384
_MOST_PRELUDE_LINES = 20


class StoredResponse:
    """A record's block. One without a status line is a body alone, as in HTTP/0.9."""

    def __init__(self, block: IO[bytes], content_type: str) -> None:
        self._block, self._read = block, b""
        self.status = 200
        self._headers = (
            [] if "application/http" in content_type else [("content-type", content_type)]
        )
        self.has_headers = False
        for _ in range(_MOST_PRELUDE_LINES):  # empty lines, 100 Continue and 103 Early Hints
            line = block.readline(_OPENING_BYTES)
            if status := _STATUS_LINE.match(line):
                self.status, self.has_headers = int(status[1]), True
                self._headers = _HEADERS.parse(block, line).headers
                if self.status >= 200:
                    break
            elif not line.isspace():
                self._read = line
                break

    def header(self, name: str) -> str:
        return ", ".join(self._values(name))

    @property
    def location(self) -> str:
        return next(iter(self._values("location")), "") if self.status // 100 == 3 else ""

    @property
    def is_whole_page(self) -> bool:
        """A browser asks for a PDF by range, and is often sent all of it."""
        span = re.match(r"bytes 0-(\d{1,12})/(\d{1,12})", self.header("content-range"))
        is_all = span is not None and int(span[1]) + 1 == int(span[2])
        return self.status in (200, 203) or (self.status == 206 and is_all)

    def kind(self, url: str) -> str | None:
        """By its type or its address or, where they say nothing, by how it opens."""
        content_type = self.header("content-type")
        kind = documents.kind_of(content_type, url)
        if kind or not documents.is_vague(content_type):
            return kind
        self._read += self._block.read(_OPENING_BYTES)
        return documents.kind_by_opening(self._unpacked(self._read, documents.HTML))

    def body(self, kind: str) -> bytes:
        """Cut just past the size that `kind` may have."""
        body = self._read + self._block.read(documents.MAX_BYTES[kind] + 1)
        return body if len(body) > documents.MAX_BYTES[kind] else self._unpacked(body, kind)

    def _values(self, name: str) -> list[str]:
        values = (value.strip() for key, value in self._headers if key.lower() == name)
        return list(dict.fromkeys(values))

    def _unpacked(self, body: bytes, kind: str) -> bytes:
        if "chunked" in self.header("transfer-encoding").lower():
            body = ChunkedDataReader(io.BytesIO(body)).read()
        # Some tools drop the header and leave the body packed.
        packing = self.header("content-encoding") or ("gzip" if body[:2] == b"\x1f\x8b" else "")
        return documents.decompressed(body, packing, kind)
