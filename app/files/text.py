"""Bytes to text, and text to lines and JSON Lines."""

import io
import json
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from charset_normalizer import from_bytes

from app.errors import InputError, LimitError
from app.files.report import ImportReport
from app.files.sources import Source

SAMPLE_BYTES = 4 * 2**20
LONGEST_LINE = 32 * 2**20
_NOT_ASCII = bytes(range(128, 256))


@contextmanager
def open_text(source: Source) -> Iterator[io.TextIOWrapper]:
    """The file as a stream of text, without its byte order mark, with line ends as `\\n`."""
    with source.open() as stream:
        sample = stream.read(SAMPLE_BYTES)
    if len(sample) == SAMPLE_BYTES and not sample.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        sample = sample.rstrip(_NOT_ASCII)  # so that no character is cut in two
    match = from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    refusal = InputError(f"{source.name}: this is not readable text. Save it as UTF-8.")
    if match is None or "\0" in str(match):
        raise refusal
    encoding = "utf_8_sig" if match.encoding == "utf_8" else match.encoding
    try:
        with source.open() as stream:
            yield io.TextIOWrapper(stream, encoding)
    except UnicodeDecodeError as error:
        raise refusal from error


def read_lines(source: Source) -> Iterator[str]:
    """Every line with its ending, streamed."""
    with open_text(source) as text:
        while line := text.readline(LONGEST_LINE):
            if len(line) == LONGEST_LINE:
                raise LimitError(f"{source.name}: a line has over {LONGEST_LINE:,} characters.")
            yield line.replace("\0", "")


def read_json_lines(source: Source, report: ImportReport) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each line's place and object, with keys in lower case. Bad lines go to the report."""
    for number, line in enumerate(read_lines(source), 1):
        if not line.strip():
            continue
        place = f"{source.name}, line {number}"
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            report.skip(place, f"not valid JSON: {getattr(error, 'msg', 'too deep or too long')}")
            continue
        if isinstance(record, dict):
            yield place, {key.strip().lower(): value for key, value in record.items()}
        else:
            report.skip(place, "each line must be one JSON object, in braces")
