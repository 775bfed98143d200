"""A file as text, as lines and as JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from io import IncrementalNewlineDecoder
from itertools import chain
from typing import Any

from app.errors import InputError, LimitError
from app.files.encodings import decoded, is_binary
from app.files.report import ImportReport
from app.files.safe_xml import chunks_of
from app.files.sources import Source

LONGEST_LINE = 32 * 2**20

_HALF = re.compile(r"\\ud[89a-f]", re.IGNORECASE)
_ESCAPE = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f][\da-f]{2}", re.IGNORECASE)


def _pieces(source: Source) -> Iterator[str]:
    with source.open() as stream:
        pieces = decoded(chunks_of(stream), source.name)
        if is_binary(opening := next(pieces, "")):
            raise InputError(f"{source.name}: this is not readable text. Save it as UTF-8.")
        for piece in chain([opening], pieces):
            yield piece.replace("\0", "")


def read_text(source: Source, most: int) -> str:
    """The file's first `most` characters."""
    pieces = []
    for piece in _pieces(source):
        pieces.append(piece[:most])
        if (most := most - len(piece)) <= 0:
            break
    return "".join(pieces)


def read_lines(source: Source) -> Iterator[str]:
    return lines_in(_pieces(source), source.name, LONGEST_LINE)


def lines_in(pieces: Iterable[str], name: str, longest: int) -> Iterator[str]:
    """Every line, with any kind of ending as `\\n`."""
    endings = IncrementalNewlineDecoder(None, translate=True)
    begun: list[str] = []
    size = 0
    for piece in pieces:
        *whole, rest = endings.decode(piece).split("\n")
        for line in whole:
            yield "".join([*begun, line, "\n"])
            begun, size = [], 0
        begun.append(rest)
        if (size := size + len(rest)) > longest:
            raise LimitError(f"{name}: a line has over {longest:,} characters.")
    if last := "".join(begun) + endings.decode("", final=True):
        yield last


def read_json_lines(source: Source, report: ImportReport) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each line's place and object, with keys in lower case. Bad lines go to the report."""
    for number, line in enumerate(read_lines(source), 1):
        if not line.strip():
            continue
        place = f"{source.name}, line {number}"
        try:
            record = json.loads(without_lone_surrogates(line))
        except (ValueError, RecursionError) as error:
            report.skip(place, f"not valid JSON: {getattr(error, 'msg', 'too deep or too long')}")
            continue
        if isinstance(record, dict):
            yield place, {key.strip().lower(): value for key, value in record.items()}
        else:
            report.skip(place, "each line must be one JSON object, in braces")


def without_lone_surrogates(json_text: str) -> str:
    """JSON can spell half a character, as a cut through an emoji leaves. Nothing can store one."""
    return _ESCAPE.sub(r"\1", json_text) if _HALF.search(json_text) else json_text
