"""MARC 21 records of any kind, streamed from binary (UTF-8, MARC-8), MARCXML, JSON or `.mrk`."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import IO, Any
from xml.etree.ElementTree import Element, XMLPullParser

from pymarc import Field, Indicators, Leader, PymarcException, Record, Subfield

from app.errors import InputError, LimitError
from app.files.marc_json import json_records, opens_marc_json, record_from_json
from app.files.marcmaker import marcmaker_blocks, record_from_marcmaker
from app.files.safe_xml import checked_xml, chunks_of

MARC_SUFFIXES = (".mrc", ".marc", ".mrk")
MAX_RECORD_BYTES = 99_999
MAX_ELEMENTS_IN_RECORD = 100_000
END_OF_FIELD, END_OF_RECORD = b"\x1e", b"\x1d"

_LEADER = re.compile(rb"(?=(\d{5})[a-z ]{2}.{3}22\d{5})", re.DOTALL)
_MARCMAKER = re.compile(rb"^=(LDR|\d{3})  ", re.MULTILINE)
_MARCXML = re.compile(rb"<([\w.-]+:)?(leader|controlfield|datafield)[\s>]")
_BARE_RECORD = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>)?\s*(?=<(?:[\w.-]+:)?record[\s>])")


def looks_like_marc(head: bytes) -> bool:
    """Whether a file that opens with these bytes (a few thousand) is MARC in any of its forms."""
    text = ascii_opening(head)
    is_xml = text.startswith(b"<") and _MARCXML.search(text)
    return bool(is_xml or _is_binary(head) or _MARCMAKER.match(text) or opens_marc_json(text))


def read_marc(
    stream: IO[bytes], name: str, skip: Callable[[str, str], None]
) -> Iterator[tuple[str, Record]]:
    """Yield each sound record with its place, and call `skip(place, reason)` for a damaged one.

    A file that is not MARC, or is malformed XML, raises an error, possibly after some records.
    """
    chunks = chunks_of(stream)
    head = next(chunks, b"")
    pieces, parse = _split(head, chunks, name)
    for position, piece in enumerate(pieces, start=1):
        place = f"{name}, record {position}"
        try:
            record = parse(piece)
            if not str(record.leader).isascii():
                raise ValueError("its leader is not ASCII")
        except UnicodeError:
            skip(place, "The record is damaged: its text is neither UTF-8 nor MARC-8.")
        except (PymarcException, ValueError, IndexError) as error:
            skip(place, f"The record is damaged: {str(error).rstrip('.')}.")
        else:
            yield place, record


def _split(
    head: bytes, rest: Iterator[bytes], name: str
) -> tuple[Iterator[Any], Callable[[Any], Record]]:
    """The file's records, still unparsed, and the parser for their form."""
    if _is_binary(head):
        return _binary_pieces(chain([head], rest), name), _record_from_binary
    if ascii_opening(head).startswith(b"<"):
        return _record_elements(_with_root(head, rest), name), _record_from_element
    if _MARCMAKER.match(ascii_opening(head)):
        return marcmaker_blocks(chain([head], rest), name), record_from_marcmaker
    if opens_marc_json(ascii_opening(head)):
        return json_records(chain([head], rest), name), record_from_json
    raise InputError(f"{name} is not MARC: expected binary records, MARCXML, JSON or .mrk text.")


def ascii_opening(head: bytes) -> bytes:
    """The opening as ASCII, whether Windows saved it with a byte-order mark or as UTF-16."""
    return head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")


def _is_binary(head: bytes) -> bool:
    return END_OF_FIELD in head and _LEADER.search(head) is not None


def _binary_pieces(chunks: Iterable[bytes], name: str) -> Iterator[bytes]:
    # Split at terminators rather than by stated lengths, so one wrong length spoils one record.
    pending = b""
    for chunk in chunks:
        *whole, pending = (pending + chunk).split(END_OF_RECORD)
        for piece in whole:
            yield from _separate_cut_record(piece.lstrip(b"\r\n\0 ") + END_OF_RECORD)
        if len(pending) > 10 * MAX_RECORD_BYTES:
            raise LimitError(f"{name}: a record runs far past MARC's limit of 99,999 bytes.")
    if pending.strip(b"\r\n\0\x1a "):
        yield pending


def _separate_cut_record(piece: bytes) -> list[bytes]:
    """A record that lost its end runs into the next, whose leader states just the length left."""
    for leader in _LEADER.finditer(piece):
        if int(leader[1]) == len(piece) - leader.start():
            return [part for part in (piece[: leader.start()], piece[leader.start() :]) if part]
    return [piece]


def _record_from_binary(data: bytes) -> Record:
    if not data.endswith(END_OF_RECORD):
        raise ValueError("it is cut short")
    _check_directory(data)
    # Many systems export UTF-8 under a leader that says MARC-8, which is never valid UTF-8.
    if not data.isascii():
        with suppress(UnicodeDecodeError):
            return Record(data, force_utf8=True)
    return Record(data, hide_utf8_warnings=True)


def _check_directory(data: bytes) -> None:
    """pymarc trusts the directory, and would return garbled fields from a wrong one."""
    base = data.find(END_OF_FIELD) + 1
    if data[:5] != b"%05d" % len(data) or data[12:17] != b"%05d" % base:
        raise ValueError("its leader does not match its length")
    for start in range(24, base - 1, 12):
        length, offset = data[start + 3 : start + 7], data[start + 7 : start + 12]
        end = base + int(offset) + int(length) if (length + offset).isdigit() else 0
        if data[end - 1 : end] != END_OF_FIELD:
            raise ValueError("its directory does not match its fields")


def _with_root(head: bytes, rest: Iterator[bytes]) -> Iterable[bytes]:
    """Some catalogues export one <record> after another, with nothing around them."""
    if prolog := _BARE_RECORD.match(head):
        return chain([prolog[0].strip(), b"<all>", head[prolog.end() :]], rest, [b"</all>"])
    return chain([head], rest)


def _record_elements(chunks: Iterable[bytes], name: str) -> Iterator[Element]:
    parser: Any = XMLPullParser(["end"])
    held = 0
    for chunk in checked_xml(chunks, name):
        parser.feed(chunk)
        for _, element in parser.read_events():
            held += 1
            if _is_record(element):
                yield element
                element.clear()
                held = 0
        if held > MAX_ELEMENTS_IN_RECORD:
            raise LimitError(f"{name}: a record has over {MAX_ELEMENTS_IN_RECORD:,} XML elements.")


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _is_record(element: Element) -> bool:
    # OAI-PMH and SRU wrap each MARC record in a <record> of their own.
    parts = ("leader", "controlfield", "datafield")
    return _tag(element) == "record" and any(_tag(child) in parts for child in element)


def _record_from_element(element: Element) -> Record:
    record = Record()
    for child in element:
        if _tag(child) == "leader":
            record.leader = Leader((child.text or "").ljust(24))
        elif _tag(child) in ("controlfield", "datafield"):
            record.add_field(_field_from_element(child))
    return record


def _field_from_element(element: Element) -> Field:
    tag = element.get("tag", "")
    if len(tag) != 3:
        raise ValueError("a field has no tag of three characters")
    if _tag(element) == "controlfield":
        return Field(tag, data=element.text or "")
    if not all(child.get("code") for child in element):
        raise ValueError(f"a subfield of {tag} has no code")
    indicators = Indicators(element.get("ind1") or " ", element.get("ind2") or " ")
    subfields = [Subfield(child.attrib["code"], child.text or "") for child in element]
    return Field(tag, indicators, subfields)
