"""A subject part by part, for a cataloguer to see what is established and what is left to her."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from app.errors import InputError
from app.files.sources import Source
from app.files.text import read_lines
from app.headings.identifiers import LOCAL
from app.headings.models import Heading
from app.headings.record import HeadingRecord, Kind
from app.subjects.fields import TAGS, SubjectField, main_and_chain, subject_field
from app.subjects.main_headings import main_heading
from app.subjects.parsing import parse
from app.subjects.strings import Chain, each_field, subject_string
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
    is_sure = is_established or not heading.kind_assumed or main_heading(main.label).is_sure
    return [
        Part("a", main.label, is_established, is_sure),
        *(Part(one.code, one.text, ok, one.settled) for one, ok in zip(whole, found, strict=True)),
    ]


class ShownField(NamedTuple):
    string: str  # the heading's label and the chain, by which a change names the field
    chain: Chain
    field: SubjectField
    parts: list[Part]

    @property
    def takes_a_place(self) -> bool:
        """Only a topic is subdivided by place, and only once."""
        return self.field.tag == TAGS[Kind.TOPIC] and not self.field.places


def shown_field(heading: Heading | HeadingRecord, chain: Chain = ()) -> ShownField:
    string = subject_string(heading.label, chain)
    return ShownField(string, chain, subject_field(heading, chain), parts_of(heading, chain))


def shown_fields(heading: Heading, subdivisions: Sequence[Chain]) -> list[ShownField]:
    return [shown_field(heading, chain) for chain in each_field(subdivisions)]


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
