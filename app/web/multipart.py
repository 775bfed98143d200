"""Streams a form's files to where their job will read them, with one file open at a time.

Starlette's parser keeps every file of a form open, and the first megabyte of each in memory.
"""

from io import BytesIO
from typing import IO

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from app.errors import InputError, LimitError
from app.jobs.uploads import StoredUpload

MOST_FILES = 20_000
MOST_FIELDS = 100
LONGEST_FIELD = 5 * 2**20


async def stream_form(request: Request, upload: StoredUpload) -> dict[str, str]:
    """Gives the form's other fields."""
    boundary = parse_options_header(request.headers["Content-Type"])[1].get(b"boundary", b"")
    parts = _Parts(upload)
    try:
        parser = MultipartParser(
            boundary,
            {
                "on_header_field": parts.on_header,
                "on_header_value": parts.on_header,
                "on_header_end": parts.on_header_end,
                "on_headers_finished": parts.on_begin,
                "on_part_data": parts.on_data,
                "on_part_end": parts.on_end,
                "on_end": parts.on_last,
            },
        )
        async for chunk in request.stream():
            await run_in_threadpool(parser.write, chunk)
    except FormParserError as error:
        raise InputError("The upload is damaged. Try again.") from error
    finally:
        parts.sink.close()
    if not parts.is_whole:
        raise InputError("The upload was cut short. Try again.")
    return parts.fields


class _Parts:
    def __init__(self, upload: StoredUpload) -> None:
        self.fields: dict[str, str] = {}
        self.sink: IO[bytes] = BytesIO()
        self.is_whole = False
        self._upload, self._field = upload, ""
        self._header = self._disposition = b""

    def on_header(self, data: bytes, start: int, end: int) -> None:
        self._header += data[start:end]

    def on_header_end(self) -> None:
        name = b"content-disposition"
        if self._header.lower().startswith(name):
            self._disposition = self._header[len(name) :]
        self._header = b""

    def on_begin(self) -> None:
        options, self._disposition = parse_options_header(self._disposition)[1], b""
        field, file = (options.get(k, b"").decode(errors="replace") for k in (b"name", b"filename"))
        if len(self._upload.names) == MOST_FILES and file:
            raise LimitError(f"An upload may have {MOST_FILES:,} files. Send them as a ZIP.")
        if len(self.fields) > MOST_FIELDS:
            raise LimitError(f"A form may have {MOST_FIELDS} fields.")
        self._field = field
        self.sink = self._upload.open(file) if field == "files" and file else BytesIO()

    def on_data(self, data: bytes, start: int, end: int) -> None:
        self.sink.write(data[start:end])
        if isinstance(self.sink, BytesIO) and self.sink.tell() > LONGEST_FIELD:
            raise LimitError(f"What is pasted may have {LONGEST_FIELD // 2**20} MB. Upload a file.")

    def on_end(self) -> None:
        if isinstance(self.sink, BytesIO):
            self.fields[self._field] = self.sink.getvalue().decode(errors="replace")
        self.sink.close()

    def on_last(self) -> None:
        self.is_whole = True
