"""Records as binary MARC, MARCXML and MARCMaker text."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import tostring

from pymarc import Field, Leader, Record, Subfield, record_to_xml_node

from app.errors import LimitError
from app.files.marc import MAX_RECORD_BYTES

MAX_FIELD_BYTES = 9_999

# These end a field in binary MARC or a line in MARCMaker, and XML cannot hold most of them.
_CONTROLS = re.compile(r"[\x00-\x1f\ufffe\uffff]")
_MNEMONICS = str.maketrans({"$": "{dollar}", "{": "{lcub}", "}": "{rcub}"})
_XML_START = (
    b'<?xml version="1.0" encoding="UTF-8"?>\n<collection xmlns="http://www.loc.gov/MARC21/slim">\n'
)


def as_binary(records: Iterable[Record]) -> bytes:
    return b"".join(_checked_binary(_prepared(record)) for record in records)


def as_xml(records: Iterable[Record]) -> bytes:
    nodes = (record_to_xml_node(_prepared(record)) for record in records)
    lines = (tostring(node, encoding="unicode").encode() + b"\n" for node in nodes)
    return _XML_START + b"".join(lines) + b"</collection>\n"


def as_marcmaker(records: Iterable[Record]) -> bytes:
    lines = []
    for record in map(_prepared, records):
        lines += [f"=LDR  {record.leader}", *map(_marcmaker_line, record.fields), ""]
    return "".join(f"{line}\r\n" for line in lines).encode()


def _prepared(record: Record) -> Record:
    """With no control characters, and with a leader that gives its coding and its lengths."""
    for field in record.fields:
        if field.control_field:
            field.data = _CONTROLS.sub(" ", field.data or "")
        else:
            field.subfields = [Subfield(c, _CONTROLS.sub(" ", text)) for c, text in field.subfields]
    data = record.as_marc()
    if len(data) <= MAX_RECORD_BYTES:
        record.leader = Leader(data[:24].decode())
    return record


def _checked_binary(record: Record) -> bytes:
    """pymarc would write an overlong record without complaint, and nothing could read it."""
    data = record.as_marc()
    longest = max(len(field.as_marc("utf-8")) for field in record.fields)
    if len(data) > MAX_RECORD_BYTES or longest > MAX_FIELD_BYTES:
        raise LimitError(
            f"The record of “{(record.title or '')[:100]}” is too long for binary MARC, which "
            f"holds {MAX_FIELD_BYTES:,} bytes in a field and {MAX_RECORD_BYTES:,} in a record. "
            "Export it as MARCXML."
        )
    return data


def _marcmaker_line(field: Field) -> str:
    if field.control_field:
        data = (field.data or "").translate(_MNEMONICS).replace("\\", "{bsol}").replace(" ", "\\")
    else:
        data = (field.indicator1 + field.indicator2).replace(" ", "\\")
        data += "".join(f"${code}{text.translate(_MNEMONICS)}" for code, text in field.subfields)
    return f"={field.tag}  {data}"
