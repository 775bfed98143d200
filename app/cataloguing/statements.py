"""What a file says of a site and a subject, and which of the collection's headings that is."""

from typing import NamedTuple

from pymarc import Record
from sqlalchemy.orm import Session

from app.cataloguing.decisions import IMPORTED, Provenance
from app.cataloguing.models import Verdict
from app.collections.models import Collection
from app.headings.identifiers import LOCAL, canonical_uri
from app.headings.labels import SUBDIVIDER, label_key
from app.headings.matching import Fit, HeadingIndex
from app.headings.models import Heading
from app.headings.record import HeadingRecord, Kind
from app.headings.store import all_headings
from app.subjects.fields import main_and_chain
from app.subjects.parsing import parse, split_string
from app.subjects.strings import Chain
from app.subjects.subdivisions import coded

_AS_LCSH = (LOCAL, "lcsh", "naf")


class Statement(NamedTuple):
    place: str
    site: str | Record
    heading: HeadingRecord
    verdict: Verdict
    provenance: Provenance = IMPORTED
    cut_from: str = ""  # what looked like a list of headings, but may be one heading's label
    # Otherwise it may be our own export of a heading that was accepted in bulk, and never checked.
    is_vouched_for: bool = True


class Resolved(NamedTuple):
    heading: Heading
    # None where the string is of another thesaurus, whose subdivisions do not go with this heading.
    chain: Chain | None


class Resolver:
    """A genre and a topic may share a label, so a 655 finds only genres."""

    def __init__(self, db: Session, collection: Collection) -> None:
        headings = all_headings(db, collection)
        self._genres = HeadingIndex(one for one in headings if _is_genre(one))
        self._others = HeadingIndex(one for one in headings if not _is_genre(one))
        self._known: dict[tuple[object, ...], Resolved | None] = {}

    def resolve(self, subject: HeadingRecord) -> Resolved | None:
        """The heading that has the most of a string, and the subdivisions that are left."""
        key = subject.label, subject.uri, subject.vocabulary, subject.kind, str(subject.subfields)
        if key not in self._known:
            self._known[key] = self._resolve(subject)
        return self._known[key]

    def _resolve(self, subject: HeadingRecord) -> Resolved | None:
        indexes = [self._genres] if _is_genre(subject) else [self._others]
        indexes += [self._genres] if subject.kind_assumed else []
        main, parts = _split(subject)
        for index in indexes:
            if found := _longest(index, subject.uri, [main, *(text for _, text in parts)]):
                heading, used = found
                if subject.vocabulary not in (*_AS_LCSH, heading.vocabulary):
                    return Resolved(heading, None)
                own = len(coded(parts[:used], main))
                return Resolved(heading, coded(parts, main)[own:])
        return None


def _is_genre(heading: Heading | HeadingRecord) -> bool:
    return heading.kind == Kind.GENRE or heading.vocabulary == "lcgft"


def _split(subject: HeadingRecord) -> tuple[str, list[tuple[str, str]]]:
    if subject.subfields:
        main, chain = main_and_chain(subject)
        return main.label, [(part.code, part.text) for part in chain]
    return (subject.label, []) if canonical_uri(subject.label) else split_string(subject.label)


def _longest(index: HeadingIndex, uri: str | None, texts: list[str]) -> tuple[Heading, int] | None:
    """The heading, and how many of the subdivisions it stands for."""
    if uri and (heading := index.with_uri(uri)):
        own = heading.label.split(SUBDIVIDER)
        is_start = list(map(label_key, own)) == list(map(label_key, texts[: len(own)]))
        return heading, len(own if is_start else texts) - 1
    for end in range(len(texts), 0, -1):
        match = index.match(SUBDIVIDER.join(texts[:end]))
        if match and match.fit != Fit.SHORTENED:
            return match.heading, end - 1
    return None


def heading_to_add(subject: HeadingRecord) -> HeadingRecord:
    """The main heading of a string that the collection lacks. A FAST heading is added whole."""
    label, parts = _split(subject)
    if subject.vocabulary == "fast" or (not parts and (subject.subfields or subject.uri)):
        return subject
    if subject.subfields:
        return main_and_chain(subject).heading
    if canonical_uri(label):
        return HeadingRecord(label, label)
    # A name or place is in no file of records, so its kind and codes come from the parse.
    parsed = parse(label).heading
    is_name = parsed.vocabulary != LOCAL and parsed.kind != Kind.TOPIC
    return parsed if is_name else HeadingRecord(label)
