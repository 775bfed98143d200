"""MARC-in-JSON: one record, an array of them, or one after another, streamed."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pymarc import Field, Indicators, Leader, Record, Subfield

from app.errors import InputError
from app.files.encodings import decoded
from app.files.marcmaker import MAX_RECORD_CHARACTERS

_OPENING = re.compile(rb'\[?\s*\{\s*"(?:leader"\s*:\s*"|fields"\s*:\s*\[\s*\{\s*"\d{3}")')
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")


def opens_marc_json(head: bytes) -> bool:
    return _OPENING.match(head) is not None


def json_records(chunks: Iterator[bytes], name: str) -> Iterator[Any]:
    decoder, pending, count, fault = json.JSONDecoder(), "", 0, ""
    for text in decoded(chunks, name):
        pending, at = pending + text, 0
        while (at := _BETWEEN_RECORDS.match(pending, at).end()) < len(pending):  # type: ignore[union-attr]
            try:
                value, at = decoder.raw_decode(pending, at)
            except (ValueError, RecursionError) as error:  # or its end is in the next chunk
                fault = getattr(error, "msg", "too deep or too long")
                break
            count += 1
            yield value
        pending = pending[at:]
        if len(pending) > MAX_RECORD_CHARACTERS:
            break
    if pending:
        raise InputError(f"{name}, record {count + 1}: not valid JSON: {fault}.")


def record_from_json(value: Any) -> Record:
    """pymarc's reader takes any shape on trust, and fails later."""
    match value:
        case {"fields": list(fields), **rest} if isinstance(leader := rest.get("leader", ""), str):
            record = Record(fields=[_field(field) for field in fields])
            record.leader = Leader(leader.ljust(24))
            record.as_marc()  # raises for half a character, which JSON can spell
            return record
    raise ValueError("it needs a leader and a list of fields")


def _field(entry: Any) -> Field:
    match _only_pair(entry):
        case tag, str(data) if len(tag) == 3 and tag < "010":
            return Field(tag, data=data)
        case tag, {"subfields": list(subfields), **rest} if len(tag) == 3 and tag >= "010":
            indicators = (str(rest.get(name) or " ")[0] for name in ("ind1", "ind2"))
            return Field(tag, Indicators(*indicators), [_subfield(one) for one in subfields])
    raise ValueError("a field needs a tag of three characters, with data or subfields")


def _subfield(entry: Any) -> Subfield:
    match _only_pair(entry):
        case code, str(text) if len(code) == 1:
            return Subfield(code, text)
    raise ValueError("a subfield needs a code and text")


def _only_pair(entry: Any) -> tuple[str, Any] | None:
    return next(iter(entry.items())) if isinstance(entry, dict) and len(entry) == 1 else None
