"""A subject part by part, for a cataloguer to see what is established and what is left to her."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from app.errors import InputError
from app.files.sources import Source
from app.files.text import read_lines
from app.headings.identifiers import LOCAL
from app.headings.models import Heading
from app.headings.record import HeadingRecord
from app.subjects.fields import main_and_chain, subject_field
from app.subjects.parsing import parse
from app.subjects.strings import Chain
from app.subjects.subdivisions import established_parts


class Part(NamedTuple):
    code: str  # "a" for the main heading
    text: str
    established: bool
    settled: bool  # otherwise its code, or the main heading's tag, is a guess


def parts_of(heading: Heading | HeadingRecord, chain: Chain = ()) -> list[Part]:
    main, own = main_and_chain(heading)
    is_established = main.vocabulary != LOCAL and not heading.deprecated
    whole = (*own, *chain)
    found = established_parts(main.label, whole)
    if heading.uri:
        found[: len(own)] = [True] * len(own)
    return [
        Part("a", main.label, is_established, is_established or not heading.kind_assumed),
        *(Part(one.code, one.text, ok, one.settled) for one, ok in zip(whole, found, strict=True)),
    ]


def described(text: str) -> dict[str, Any]:
    heading, chain = parse(text)
    field, parts = subject_field(heading, chain), parts_of(heading, chain)
    return {
        "text": text,
        "tag": field.tag,
        "indicator1": field.indicator1,
        "indicator2": field.indicator2,
        "subfields": [list(term) for term in field.terms],
        "established": all(part.established for part in parts),
        "uri": field.uri,
        "field": field.written,
        "parts": [part._asdict() for part in parts],
    }


def described_lines(source: Source) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(read_lines(source), 1):
        if line.strip():
            try:
                yield described(line.strip())
            except InputError as error:
                raise InputError(f"{source.name}, line {number}: {error}") from error
