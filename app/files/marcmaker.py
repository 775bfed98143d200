"""MARCMaker text (`.mrk`), as MarcEdit writes it. pymarc's reader leaves its escapes in place."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from pymarc import Field, Indicators, Leader, Record, Subfield

from app.errors import LimitError
from app.files.encodings import decoded
from app.files.mnemonics import unescaped
from app.files.text import lines_in

MAX_RECORD_CHARACTERS = 1_000_000

_LINE = re.compile(r"=(\w{3})\s\s(.*)")


def marcmaker_blocks(chunks: Iterator[bytes], name: str) -> Iterator[list[str]]:
    """Each record's lines. A leader or an empty line starts the next record."""
    block: list[str] = []
    size = 0
    for line in chain(lines_in(decoded(chunks, name), name, MAX_RECORD_CHARACTERS), [""]):
        if block and (not line.strip() or line.startswith("=LDR")):
            yield block
            block, size = [], 0
        if line.strip():
            block.append(line.removesuffix("\n"))
            size += len(line)
            _check_size(size, name)


def record_from_marcmaker(lines: Iterable[str]) -> Record:
    record = Record()
    for line in lines:
        if not (match := _LINE.fullmatch(line)):
            raise ValueError(f"the line “{line[:40]}” does not start with “=” and a tag")
        tag, data = match.groups()
        if tag == "LDR":
            record.leader = Leader(data.replace("\\", " ").rstrip().ljust(24))
        else:
            record.add_field(_field(tag, data))
    return record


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
