"""MARCMaker text (`.mrk`), as MarcEdit writes it. pymarc's reader leaves its escapes in place."""

import codecs
import re
from collections.abc import Iterable, Iterator
from io import IncrementalNewlineDecoder
from itertools import chain

from pymarc import Field, Indicators, Leader, Record, Subfield

from app.errors import LimitError
from app.files.mnemonics import unescaped

MAX_RECORD_CHARACTERS = 1_000_000

_LINE = re.compile(r"=(\w{3})\s\s(.*)")


def marcmaker_blocks(chunks: Iterator[bytes], name: str) -> Iterator[list[str]]:
    """Each record's lines. A leader or an empty line starts the next record."""
    block: list[str] = []
    size = 0
    for line in chain(_lines(chunks, name), [""]):
        if block and (not line.strip() or line.startswith("=LDR")):
            yield block
            block, size = [], 0
        if line.strip():
            block.append(line)
            size += len(line)
            _check_size(size, name)


def record_from_marcmaker(lines: Iterable[str]) -> Record:
    record = Record()
    for line in lines:
        if "\ufffd" in line:
            raise ValueError("its text is not UTF-8")
        if not (match := _LINE.fullmatch(line)):
            raise ValueError(f"the line “{line[:40]}” does not start with “=” and a tag")
        tag, data = match.groups()
        if tag == "LDR":
            record.leader = Leader(data.replace("\\", " ").rstrip().ljust(24))
        else:
            record.add_field(_field(tag, data))
    return record


def decoded(chunks: Iterator[bytes]) -> Iterator[str]:
    head = next(chunks)
    encoding = "utf-16" if head[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig"
    decoder = IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), True)
    return map(decoder.decode, chain([head], chunks))


def _lines(chunks: Iterator[bytes], name: str) -> Iterator[str]:
    pending = ""
    for text in decoded(chunks):
        *whole, pending = (pending + text).split("\n")
        yield from whole
        _check_size(len(pending), name)
    yield pending


def _check_size(characters: int, name: str) -> None:
    if characters > MAX_RECORD_CHARACTERS:
        raise LimitError(f"{name}: a record has over {MAX_RECORD_CHARACTERS:,} characters.")


def _field(tag: str, data: str) -> Field:
    if tag < "010":
        return Field(tag, data=unescaped(data.replace("\\", " ")))
    if data[2:3] != "$":
        raise ValueError(f"field {tag} needs two indicators and then a subfield")
    subfields = [Subfield(part[0], unescaped(part[1:])) for part in data[3:].split("$") if part]
    return Field(tag, Indicators(*data[:2].replace("\\", " ")), subfields)
