"""A subject as its MARC field. The desk shows, and every export writes, what is made here."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from app.headings.identifiers import THESAURI, is_source_code
from app.headings.labels import SUBDIVIDER
from app.headings.models import Heading
from app.headings.record import HeadingRecord, Kind
from app.subjects.strings import CODE_NAMES, PLACE, Chain, each_field

TAGS = {
    Kind.PERSON: "600",
    Kind.BODY: "610",
    Kind.MEETING: "611",
    Kind.TITLE: "630",
    Kind.EVENT: "647",
    Kind.PERIOD: "648",
    Kind.TOPIC: "650",
    Kind.PLACE: "651",
    Kind.GENRE: "655",
}
# MARC 21 counts the names of LC's authority file as LCSH when they are used as subjects.
_INDICATORS = {code: indicator for indicator, code in THESAURI.items()} | {"naf": "0"}


@dataclass(frozen=True)
class SubjectField:
    tag: str
    indicator1: str
    indicator2: str
    terms: tuple[tuple[str, str], ...]  # the subfields that spell the subject, with no final stop
    uri: str | None = None  # of the whole string
    source: str = ""  # the vocabulary's code, where the second indicator is 7
    settled: bool = True  # otherwise a subdivision's code is a guess

    @property
    def subfields(self) -> list[tuple[str, str]]:
        *first, (code, last) = self.terms
        control = [(key, value) for key, value in (("0", self.uri), ("2", self.source)) if value]
        return [*first, (code, _with_final_stop(last)), *control]

    @property
    def text(self) -> str:
        """As a catalogue displays it: "Torture--Turkey"."""
        joined = (f"{SUBDIVIDER if code in CODE_NAMES else ' '}{text}" for code, text in self.terms)
        return "".join(joined).strip()

    @property
    def places(self) -> list[str]:
        """Each with the larger place first, as FAST has them: "Michigan--Detroit"."""
        runs = groupby(self.terms, lambda term: term[0] == PLACE)
        found = [SUBDIVIDER.join(text for _, text in run) for is_place, run in runs if is_place]
        return [self.terms[0][1], *found] if self.tag == TAGS[Kind.PLACE] else found


def subject_fields(
    heading: Heading | HeadingRecord, subdivisions: Sequence[Chain] = ()
) -> list[SubjectField]:
    """One field for each chain of subdivisions, or the bare heading's if there are none."""
    return [subject_field(heading, chain) for chain in each_field(subdivisions)]


def subject_field(heading: Heading | HeadingRecord, chain: Chain = ()) -> SubjectField:
    own = [(code, text) for code, text in heading.subfields] or [("a", heading.label)]
    # A deleted heading, or a subdivision on its own, is no longer a heading of its thesaurus.
    is_valid = not (heading.deprecated or heading.subdivision)
    thesaurus = _thesaurus(heading.vocabulary) if is_valid else "4"
    return SubjectField(
        TAGS[Kind.GENRE if heading.vocabulary == "lcgft" else Kind(heading.kind)],
        _first_indicator(heading),
        thesaurus,
        (*own, *((part.code, part.text) for part in chain)),
        # $0 identifies the whole field, so a heading's URI does not go with further subdivisions.
        uri=heading.uri if is_valid and not chain else None,
        source=heading.vocabulary if thesaurus == "7" else "",
        settled=all(part.settled for part in chain),
    )


def _with_final_stop(text: str) -> str:
    return text if text.endswith((".", ")", "?", "!", "-", '"')) else f"{text}."


def _thesaurus(vocabulary: str) -> str:
    return _INDICATORS.get(vocabulary) or ("7" if is_source_code(vocabulary) else "4")


def _first_indicator(heading: Heading | HeadingRecord) -> str:
    if heading.kind not in (Kind.PERSON, Kind.BODY, Kind.MEETING, Kind.TITLE):
        return " "
    if heading.first_indicator.isdigit():
        return heading.first_indicator
    if heading.kind == Kind.PERSON:
        return "1" if "," in heading.label else "0"  # surname first, or a forename
    return "0" if heading.kind == Kind.TITLE else "2"  # no article, or a name in direct order
