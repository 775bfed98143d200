"""Headings in JSON: our own fields or JSON-LD, as one document or one value a line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from app.errors import InputError, LimitError
from app.files.report import ImportReport
from app.files.sources import Source
from app.files.text import read_json_lines, read_text, without_lone_surrogates
from app.headings.readers.fields import record_from_fields
from app.headings.readers.jsonld import is_jsonld, read_jsonld
from app.headings.readers.loc_hits import are_hits, read_hits
from app.headings.record import HeadingRecord

JSON_LINES = (".jsonl", ".ndjson")
MAX_JSON_DOCUMENT = 32 * 2**20


def read_json(source: Source, language: str, report: ImportReport) -> Iterator[HeadingRecord]:
    for place, entry in read_json_lines(source, report) if _is_by_lines(source) else _whole(source):
        if is_jsonld(entry):
            yield from read_jsonld(entry, place, language, report.skip)
        elif are_hits(entry):
            yield from read_hits(entry)
        elif isinstance(entry, dict):
            fields = {key.lower(): value for key, value in entry.items()}
            for record in record_from_fields(place, fields, report):
                record.verbatim = True
                yield record
        else:
            yield from record_from_fields(place, {"label": entry}, report)


def _is_by_lines(source: Source) -> bool:
    """Whether it has one JSON value a line, as LC's `.jsonld` downloads do."""
    lines = re.split("[\r\n]", read_text(source, MAX_JSON_DOCUMENT // 16))
    lines = [line.strip() for line in lines if line.strip()][:50]
    if not lines or lines[0] == "{" or lines[0].startswith("["):
        return False
    objects = [line for line in lines if line.startswith("{") and line.endswith("}")]
    return source.suffix in JSON_LINES or (len(objects) > 1 and objects[0] == lines[0])


def _whole(source: Source) -> Iterator[tuple[str, Any]]:
    content = read_text(source, MAX_JSON_DOCUMENT + 1)
    if len(content) > MAX_JSON_DOCUMENT:
        raise LimitError(
            f"{source.name}: one JSON document may have {MAX_JSON_DOCUMENT // 2**20} MB. "
            "Use JSON Lines, Turtle or RDF/XML, which can be larger."
        )
    try:
        document = json.loads(without_lone_surrogates(content))
    except json.JSONDecodeError as error:
        raise InputError(
            f"{source.name}, line {error.lineno}: not valid JSON: {error.msg}."
        ) from error
    except (RecursionError, ValueError) as error:
        raise LimitError(f"{source.name}: the JSON is too deep, or a number too long.") from error
    if isinstance(document, list) and not is_jsonld(document):
        yield from ((f"{source.name}, item {n}", item) for n, item in enumerate(document, 1))
    else:
        yield source.name, document
