"""A subject as its MARC field. The desk shows, and every export writes, what is made here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from app.headings.identifiers import LOCAL, THESAURI, is_source_code
from app.headings.labels import SUBDIVIDER
from app.headings.models import Heading
from app.headings.record import HeadingRecord, Kind
from app.subjects.established import lcsh_record
from app.subjects.fast import Facet, fast
from app.subjects.gazetteer import fast_form
from app.subjects.main_headings import main_heading
from app.subjects.names import coded_name
from app.subjects.parsing import Parsed
from app.subjects.strings import CODE_NAMES, Chain, Subdivision, each_field, places_in
from app.subjects.subdivisions import coded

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
_NAMES = (Kind.PERSON, Kind.BODY, Kind.MEETING, Kind.TITLE)
_FACETS = {
    Facet.TOPIC: Kind.TOPIC, Facet.PERIOD: Kind.PERIOD, Facet.FORM: Kind.GENRE,
    Facet.EVENT: Kind.EVENT, Facet.PLACE: Kind.PLACE, Facet.MEETING: Kind.MEETING,
    Facet.BODY: Kind.BODY, Facet.PERSON: Kind.PERSON,
}  # fmt: skip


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
        found = places_in(self.terms)
        if self.tag == TAGS[Kind.PLACE]:
            found.insert(0, self.terms[0][1])
        return list(map(fast_form, found))

    @property
    def written(self) -> str:
        """On one line, as cataloguers quote a field: "650 #0 $a Torture $z Turkey"."""
        indicators = (self.indicator1 + self.indicator2).replace(" ", "#")
        return " ".join(
            [self.tag, indicators, *(f"${code} {text}" for code, text in self.subfields)]
        )


def subject_fields(
    heading: Heading | HeadingRecord, subdivisions: Sequence[Chain] = ()
) -> list[SubjectField]:
    """One field for each chain of subdivisions, or the bare heading's if there are none."""
    return [subject_field(heading, chain) for chain in each_field(subdivisions)]


def subject_field(heading: Heading | HeadingRecord, chain: Chain = ()) -> SubjectField:
    """Where the heading's record gives no codes or no kind, they are worked out from its label."""
    main, own = main_and_chain(heading)
    chain = (*own, *chain)
    is_settled = all(part.settled for part in chain)
    # A deleted heading, or a subdivision on its own, is no longer a heading of its thesaurus. Nor
    # is a string with a part that no list has and no cataloguer has vouched for.
    is_valid = not (heading.deprecated or heading.subdivision)
    is_lcsh = _thesaurus(main.vocabulary) == "0"
    thesaurus = _thesaurus(main.vocabulary) if is_valid and (is_settled or not is_lcsh) else "4"
    field = SubjectField(
        TAGS[Kind.GENRE if main.vocabulary == "lcgft" else main.kind],
        main.first_indicator if main.kind in _NAMES else " ",
        thesaurus,
        (*((code, text) for code, text in main.subfields), *(part[:2] for part in chain)),
        source=main.vocabulary if thesaurus == "7" else "",
        settled=is_settled,
    )
    # $0 identifies the whole field, so a heading's URI does not go with further subdivisions.
    uri = heading.uri if chain == own else None
    is_worked_out = bool(chain) or main.vocabulary != heading.vocabulary
    if not uri and is_worked_out and thesaurus == "0" and (whole := lcsh_record(field.text)):
        uri = whole.uri
    return replace(field, uri=uri) if is_valid else field


def main_and_chain(heading: Heading | HeadingRecord) -> Parsed:
    """A heading's main part, with its subfields, and the subdivisions that its label has."""
    if heading.subfields:
        terms = list(takewhile(lambda term: term[0] not in CODE_NAMES, heading.subfields))
        chain = tuple(Subdivision(code, text) for code, text in heading.subfields[len(terms) :])
        label = " ".join(text for _, text in terms) or heading.label
        kind, vocabulary = Kind(heading.kind), heading.vocabulary
        if not terms:  # the record of a subdivision
            terms, chain = [["a", label]], ()
    else:
        label, *parts = heading.label.split(SUBDIVIDER)
        kind, vocabulary = _kind_and_vocabulary(heading, label)
        terms = [list(term) for term in coded_name(label, kind)[1]]
        chain = coded([("", part) for part in parts if part], label)
        if heading.uri:  # the vocabulary itself vouches for the string
            chain = tuple(part._replace(settled=True) for part in chain)
    indicator = heading.first_indicator
    if not indicator.isdigit():
        indicator = coded_name(label, kind)[0]
    main = HeadingRecord(label, None, vocabulary, kind, heading.kind_assumed, terms, indicator)
    return Parsed(main, chain)


def _kind_and_vocabulary(heading: Heading | HeadingRecord, label: str) -> tuple[Kind, str]:
    if heading.vocabulary == "fast" and heading.kind_assumed:
        return _kind_in_fast(heading), heading.vocabulary
    if heading.vocabulary not in (LOCAL, "lcsh", "naf"):
        return Kind(heading.kind), heading.vocabulary
    found = main_heading(label)
    kind = found.kind if heading.kind_assumed else Kind(heading.kind)
    is_found = heading.vocabulary == LOCAL and found.vocabulary and found.kind == kind
    return kind, found.vocabulary if is_found else heading.vocabulary


def _kind_in_fast(heading: Heading | HeadingRecord) -> Kind:
    """A topic and a form can share a label, but not a URI."""
    for facet, kind in _FACETS.items():
        entry = fast(facet).find(heading.label)
        if entry and (entry.uri == heading.uri or not (entry.uri and heading.uri)):
            return kind
    # FAST takes any span of years, whether or not it has a record for it.
    is_span = re.fullmatch(r"(?:Since |To |\d{3,4}-)?\d{3,4}", heading.label)
    return Kind.PERIOD if is_span else Kind(heading.kind)


def _with_final_stop(text: str) -> str:
    return text if text.endswith((".", ")", "?", "!", "-", '"')) else f"{text}."


def _thesaurus(vocabulary: str) -> str:
    return _INDICATORS.get(vocabulary) or ("7" if is_source_code(vocabulary) else "4")
