"""Reading a subject string as people type it, paste it or keep it in a table."""

import re
from typing import NamedTuple

from app.errors import InputError
from app.headings.labels import SUBDIVIDER, as_heading, clean_label, without_final_stop
from app.headings.record import MAX_LABEL_LENGTH, HeadingRecord
from app.subjects.main_headings import main_heading
from app.subjects.names import coded_name
from app.subjects.strings import CODE_NAMES, Chain
from app.subjects.subdivisions import coded

# "$z", "|z" and "‡z" are how catalogues and editors show the start of a subfield.
_SUBFIELD = re.compile(r"\s*(?:[$‡ǂ]([a-z])|[$‡ǂ]([0268])(?!\d{1,3}\b)|\|([a-z0268])(?= ))\s*")
_TAG = re.compile(r"^=?6\d\d[ \\#_\d]{0,6}(?=[$‡ǂ|]a)")
_TIGHT_BAR = re.compile(r"\|([vxyz])(?=[A-Z\d])")


class Parsed(NamedTuple):
    heading: HeadingRecord  # the main heading. It is local unless it is established
    chain: Chain


def split_string(text: str) -> tuple[str, list[tuple[str, str]]]:
    """The main heading, and each subdivision after its code, which is empty unless typed."""
    text = clean_label(text)
    if len(text) > MAX_LABEL_LENGTH:
        raise InputError(f"A subject has at most {MAX_LABEL_LENGTH} characters.", field="label")
    first, *rest = _SUBFIELD.split(_TIGHT_BAR.sub(r"$\1", _TAG.sub("", text)))
    parts = [["", first]]
    for *codes, value in zip(*[iter(rest)] * 4, strict=True):
        code = "".join(filter(None, codes))
        if code in CODE_NAMES:
            parts.append([code, value])
        elif code.isalpha() and code != "e":  # $e is a role, and digits are controls
            parts[-1][1] += f" {value}"
    pieces = [
        ("" if at else code, piece.strip())
        for code, value in parts
        for at, piece in enumerate(value.split(SUBDIVIDER))
    ]
    (_, main), *subdivisions = [(code, without_final_stop(piece)) for code, piece in pieces]
    return as_heading(main), [part for part in subdivisions if any(map(str.isalnum, part[1]))]


def parse(text: str) -> Parsed:
    label, parts = split_string(text)
    main = main_heading(HeadingRecord(label).label)
    indicator, terms = coded_name(main.label, main.kind)
    heading = HeadingRecord(
        main.label,
        main.uri,
        main.vocabulary,
        main.kind,
        kind_assumed=not main.is_sure,
        subfields=[list(term) for term in terms],
        first_indicator=indicator,
    )
    return Parsed(heading, coded(parts, main.label))
