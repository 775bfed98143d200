"""What an authority record says of a heading, whichever format it came in."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any

from app.errors import InputError
from app.headings.identifiers import canonical_uri, vocabulary_of
from app.headings.labels import clean_text, distinct, label_key

MAX_LABEL_LENGTH = 500
MAX_DESCRIPTION_LENGTH = 20_000
RELATIONS = ("broader", "narrower", "related")
WORDED_FIELDS = ("variants", *RELATIONS, "notes", "source_notes")
LIST_FIELDS = (*WORDED_FIELDS, "unnamed")

Lists = dict[str, list[str]]  # by the names of `WORDED_FIELDS`

# How a reader reports an entry that it passes over: skip(place, reason).
Skip = Callable[[str, str], None]


class Kind(StrEnum):
    TOPIC = "topic"
    PLACE = "place"
    PERSON = "person"
    BODY = "body"
    MEETING = "meeting"
    TITLE = "title"
    EVENT = "event"
    PERIOD = "period"
    GENRE = "genre"


@dataclass(slots=True)
class HeadingRecord:
    """Making one tidies it, so every reader's records are spelt alike."""

    label: str
    uri: str | None = None
    vocabulary: str = ""
    kind: Kind = Kind.TOPIC
    kind_assumed: bool = True
    # The label as MARC has it, where the record says: [["a", "Women"], ["x", "Crimes against"]].
    subfields: list[list[str]] = field(default_factory=list)
    first_indicator: str = " "
    variants: list[str] = field(default_factory=list)
    broader: list[str] = field(default_factory=list)
    narrower: list[str] = field(default_factory=list)
    related: list[str] = field(default_factory=list)
    # Neighbours known only by URI, as [relation, uri], until a record with that URI turns up.
    unnamed: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    source_notes: list[str] = field(default_factory=list)
    description: str = ""
    # The record is of a subdivision ("--Government policy"), which may share a heading's label.
    subdivision: bool = False
    deprecated: bool = False
    # The label or the URI of the heading to use instead.
    replacement: str | None = None
    # A whole authority record, where an empty field means "none". In a list it means "not given".
    complete: bool = False
    # The items of its lists that an authority gave. The others are the library's own, and outlive
    # any record. None stands for all the items of a whole record, and for none of any other.
    sourced: Lists | None = None
    # Its URI was found from its label alone, so an imported record of that label takes its place.
    uri_assumed: bool = False
    # A program gave the label, and will look for it as it spelt it. This is not stored.
    verbatim: bool = field(default=False, compare=False)

    def __post_init__(self) -> None:
        self.label = _checked_label(self.label)
        self.uri = _checked_uri(clean_text(self.uri)) if self.uri else None
        self.vocabulary = clean_text(self.vocabulary) or vocabulary_of(self.uri)
        self.kind = Kind(self.kind)
        self.variants = distinct(map(clean_text, self.variants))
        self.notes = distinct(map(clean_text, self.notes))
        self.source_notes = distinct(map(clean_text, self.source_notes))
        self.description = _checked_description(self.description)
        for relation in RELATIONS:
            if terms := getattr(self, relation):
                setattr(self, relation, [])
                self.link(relation, terms)
        if self.replacement:
            named = clean_text(self.replacement)
            self.replacement = canonical_uri(named) or named

    @property
    def is_bare(self) -> bool:
        """Whether this is only a name for a heading, with nothing of its record."""
        return not (self.complete or any(getattr(self, name) for name in LIST_FIELDS))

    @property
    def is_usable(self) -> bool:
        return not (self.deprecated or self.subdivision)

    @property
    def neighbour_uris(self) -> list[str]:
        """The URIs for which `name_neighbours` would like labels."""
        replacement = canonical_uri(self.replacement or "")
        return distinct([*(uri for _, uri in self.unnamed), replacement or ""])

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in RECORD_FIELDS}

    def lists(self) -> Lists:
        return {name: list(getattr(self, name)) for name in WORDED_FIELDS}

    def sourced_lists(self) -> Lists:
        sourced = self.sourced
        if sourced is None:
            sourced = self.lists() if self.complete else {}
        return {name: list(sourced.get(name, ())) for name in WORDED_FIELDS}

    def own_lists(self) -> Lists:
        sourced = {name: set(items) for name, items in self.sourced_lists().items()}
        return {
            name: [item for item in items if item not in sourced[name]]
            for name, items in self.lists().items()
        }

    def link(self, relation: str, terms: Iterable[str]) -> None:
        """Add broader, narrower or related terms, each a label or a URI."""
        labels = list(getattr(self, relation))
        for term in distinct(map(clean_text, terms)):
            if uri := canonical_uri(term):
                self.unnamed.append([relation, uri])
            else:
                labels.append(term)
        if self.unnamed:
            self.unnamed = [list(link) for link in dict.fromkeys(map(tuple, self.unnamed))]
        setattr(self, relation, distinct(labels))

    def name_neighbours(self, labels: Mapping[str, str]) -> None:
        """Put labels in place of the bare URIs that `labels` knows."""
        links, self.unnamed = self.unnamed, []
        for relation in RELATIONS:
            if uris := [uri for name, uri in links if name == relation]:
                self.link(relation, (labels.get(uri, uri) for uri in uris))
        if self.replacement:
            self.replacement = labels.get(self.replacement, self.replacement)


RECORD_FIELDS = tuple(each.name for each in fields(HeadingRecord) if each.compare)


def invert_broader(records: list[HeadingRecord]) -> None:
    """Give each whole record as narrower terms those that name it as broader, as MARC does not."""
    records = [record for record in records if record.complete and not record.subdivision]
    narrower: dict[str, list[str]] = {}
    for record in records:
        for term in record.broader:
            narrower.setdefault(label_key(term), []).append(record.label)
    for record in records:
        record.link("narrower", narrower.get(label_key(record.label), []))


def _checked_label(text: str) -> str:
    label = clean_text(text)
    if not any(character.isalnum() for character in label):
        raise InputError("The heading has no label.", field="label")
    if len(label) > MAX_LABEL_LENGTH:
        raise InputError(f"A label has at most {MAX_LABEL_LENGTH} characters.", field="label")
    return label


def _checked_uri(text: str) -> str:
    uri = canonical_uri(text)
    if uri is None or len(uri) > MAX_LABEL_LENGTH:
        raise InputError(f"“{text[:80]}” is neither a URI nor an LC control number.", field="uri")
    return uri


def _checked_description(text: str) -> str:
    if len(text) > MAX_DESCRIPTION_LENGTH:
        limit = f"{MAX_DESCRIPTION_LENGTH:,} characters"
        raise InputError(f"A description has at most {limit}.", field="description")
    return "\n".join(map(clean_text, text.strip().splitlines()))
