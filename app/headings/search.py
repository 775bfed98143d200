"""Searching for a heading as its name is typed."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from sqlalchemy import ColumnElement, and_, func, select, true
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.headings.authority.file import AuthorityFile, authority_file
from app.headings.authority.lcsh import Term
from app.headings.identifiers import canonical_uri, vocabulary_name
from app.headings.labels import label_key, search_key, search_words
from app.headings.models import Heading
from app.headings.record import HeadingRecord
from app.headings.store import headings_by_uri

MOST_WORDS = 12
MOST_RANKED = 200


@dataclass
class Hit:
    """A heading that a search found. It has an `id` if it is already in the collection."""

    label: str
    uri: str | None
    vocabulary: str
    id: int | None = None
    variant: str | None = None  # the variant that was found, where the label was not
    note: str = ""
    deprecated: bool = False
    subdivision: bool = False
    broader: list[str] = field(default_factory=list)
    narrower: int = 0  # how many records lie just below it in the authority file

    @classmethod
    def of(cls, record: HeadingRecord, key: str = "") -> "Hit":
        by_label = not key or search_key(record.label) == key
        variants = () if by_label else record.variants
        return cls(
            record.label,
            record.uri,
            vocabulary_name(record.vocabulary),
            variant=next((variant for variant in variants if search_key(variant) == key), None),
            note=next(iter(record.notes), ""),
            deprecated=record.deprecated,
            subdivision=record.subdivision,
            broader=record.broader,
        )


def search_authority(text: str, limit: int = 20) -> list[Hit]:
    """By URI, or by label or variant: the same, then starting so, then having those words."""
    with authority_file() as authority:
        hits = hits_of(_authority_terms(authority, text, 2 * limit), limit)
        for hit in hits:
            hit.narrower = authority.loaded.count_narrower(hit.uri)
    return hits


def _authority_terms(authority: AuthorityFile, text: str, limit: int) -> list[Term]:
    if uri := canonical_uri(text):
        return [("", record)] if (record := authority.with_uri(uri)) else []
    if not (words := search_words(text)[:MOST_WORDS]):
        return []
    key = " ".join(words)
    terms = [(key, record) for record in authority.with_key(key)]
    terms += authority.starting_with(key, limit) + authority.containing(words, limit)

    def rank(term: Term) -> tuple[bool, ...]:
        """LCSH has so many headings that it would bury a vocabulary that was loaded beside it."""
        is_other = term[0] != key
        return is_other and not term[1].is_usable, is_other, term[1].vocabulary == "lcsh"

    return sorted(terms, key=rank)


def search_collection(db: Session, collection: Collection, text: str, limit: int = 20) -> list[Hit]:
    """The collection's own headings, in the same order."""
    if uri := canonical_uri(text):
        return [_own_hit(one, one.label) for one in headings_by_uri(db, collection, [uri]).values()]
    if not (words := search_words(text)[:MOST_WORDS]):
        return []
    query = select(Heading).where(Heading.collection_id == collection.id, having_words(text))
    query = query.order_by(~Heading.words.startswith(f" {words[0]}"), func.length(Heading.label))
    ranked = [
        (rank, term, heading)
        for heading in db.scalars(query.limit(MOST_RANKED))
        for term in (heading.label, *heading.variants)
        if (rank := _rank(words, term, heading.label))
    ]
    best: dict[Heading, str] = {}
    for _, term, heading in sorted(ranked, key=lambda entry: entry[0]):
        best.setdefault(heading, term)
    return [_own_hit(heading, term) for heading, term in list(best.items())[:limit]]


def _own_hit(heading: Heading, term: str) -> Hit:
    return replace(Hit.of(heading.as_record(), search_key(term)), id=heading.id)


def having_words(text: str) -> ColumnElement[bool]:
    """For headings whose label or variants have a word that starts with each of the text's."""
    words = search_words(text)[:MOST_WORDS]
    return and_(true(), *(Heading.words.contains(f" {word}", autoescape=True) for word in words))


def _rank(words: list[str], term: str, label: str) -> tuple[int, ...]:
    """Lower is better. It is empty if the term lacks one of the words."""
    own = search_words(term)
    if not all(any(one.startswith(word) for one in own) for word in words):
        return ()
    return own != words, not " ".join(own).startswith(" ".join(words)), term != label, len(term)


def search_headings(db: Session, collection: Collection, text: str, limit: int = 20) -> list[Hit]:
    """The collection's headings, followed by the authority file's others."""
    own = search_collection(db, collection, text, limit)
    others = with_ids(db, collection, search_authority(text, limit))
    shown = {hit.id for hit in own}
    return own + [hit for hit in others if hit.id is None or hit.id not in shown]


def with_ids(db: Session, collection: Collection, hits: list[Hit]) -> list[Hit]:
    """Mark the hits that the collection already has, as records or as local headings."""
    here = headings_by_uri(db, collection, (hit.uri for hit in hits if hit.uri))
    local = select(Heading.key, Heading.id).where(
        Heading.collection_id == collection.id,
        Heading.uri.is_(None),
        Heading.key.in_([label_key(hit.label) for hit in hits]),
    )
    ids = {row.key: row.id for row in db.execute(local)}
    for hit in hits:
        hit.id = here[hit.uri].id if hit.uri in here else ids.get(label_key(hit.label))
    return hits


def hits_of(terms: Iterable[Term], limit: int) -> list[Hit]:
    hits: dict[str | None, Hit] = {}
    for key, record in terms:
        if record.uri not in hits and len(hits) < limit:
            hits[record.uri] = Hit.of(record, key)
    return list(hits.values())
