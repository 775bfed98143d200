"""The headings that a string from another tool may mean, with how sure each is."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple, Protocol

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import owned
from app.errors import NotFoundError
from app.headings.authority.file import AuthorityFile
from app.headings.labels import search_key, search_words
from app.headings.matching import Fit, HeadingIndex, Match, matches
from app.headings.models import Heading
from app.headings.record import MAX_LABEL_LENGTH, HeadingRecord
from app.headings.search import MOST_WORDS, search_collection
from app.headings.store import merged_into
from app.vocabulary.builtin import LCSH_URI

# Only their order means anything. What merely has the words scores up to `BY_WORDS`.
SCORES = {Fit.EXACT: 100, Fit.PUNCTUATION: 95, Fit.VARIANT: 90, Fit.SHORTENED: 75, Fit.SPELLING: 70}
BY_WORDS = 60


class Entity(NamedTuple):
    id: str
    record: HeadingRecord


class Candidate(NamedTuple):
    entity: Entity
    score: float
    is_certain: bool


class Vocabulary(Protocol):
    def fitting(self, text: str) -> list[tuple[Entity, Fit]]:
        """Those that fit in the best way that any does."""

    def having_words(self, text: str, limit: int) -> list[Entity]:
        """Those with a word that starts with each of the text's, the likeliest first."""

    def with_id(self, entity_id: str) -> Entity: ...


class OwnList:
    """A collection's headings, by their ids there."""

    def __init__(self, db: Session, collection: Collection) -> None:
        self._db, self._collection = db, collection
        self._index: HeadingIndex | None = None

    def fitting(self, text: str) -> list[tuple[Entity, Fit]]:
        self._index = self._index or HeadingIndex.of(self._db, self._collection)
        return [(self._entity(one.heading), one.fit) for one in matches(self._index, text)]

    def having_words(self, text: str, limit: int) -> list[Entity]:
        hits = search_collection(self._db, self._collection, text, limit)
        return [self._entity(self._db.get_one(Heading, hit.id)) for hit in hits]

    def with_id(self, entity_id: str) -> Entity:
        """A heading that was merged since the column was matched leads to the one that was kept."""
        number = int(entity_id) if entity_id.isdecimal() and len(entity_id) < 12 else 0
        kept = merged_into(self._db, self._collection).get(number)
        return self._entity(kept or owned(self._db, self._collection, Heading, number))

    @staticmethod
    def _entity(heading: Heading) -> Entity:
        return Entity(str(heading.id), heading.as_record())


class Lcsh:
    """The built-in LCSH under any records of it that are loaded, by LC's control numbers."""

    def __init__(self, authority: AuthorityFile) -> None:
        self._authority = authority.within({"lcsh"})

    def fitting(self, text: str) -> list[tuple[Entity, Fit]]:
        found: list[Match[HeadingRecord]] = matches(self._authority, text)
        return [(entity, one.fit) for one in found for entity in self._entities([one.heading])]

    def having_words(self, text: str, limit: int) -> list[Entity]:
        if not (words := search_words(text)[:MOST_WORDS]):
            return []
        authority, key = self._authority, " ".join(words)
        terms = authority.starting_with(key, limit) + authority.containing(words, limit)
        return self._entities(record for _, record in terms if record.is_usable)

    def with_id(self, entity_id: str) -> Entity:
        if (record := self._authority.with_uri(LCSH_URI + entity_id)) is None:
            raise NotFoundError(f"LCSH has no heading “{entity_id[:50]}”.")
        return Entity(entity_id, self._authority.filled_in(record))

    @staticmethod
    def _entities(records: Iterable[HeadingRecord]) -> list[Entity]:
        ours = (one for one in records if (one.uri or "").startswith(LCSH_URI))
        return [Entity(str(one.uri).removeprefix(LCSH_URI), one) for one in ours]


def candidates(vocabulary: Vocabulary, text: str, limit: int) -> list[Candidate]:
    """The best first. Only a heading in force that alone has the name is certain."""
    if not text.strip() or len(text) > MAX_LABEL_LENGTH:
        return []
    fitting, found = vocabulary.fitting(text), {}
    for entity, fit in fitting:
        is_named = fit.rank <= Fit.VARIANT.rank and not entity.record.deprecated
        found[entity.id] = Candidate(entity, SCORES[fit], is_named and len(fitting) == 1)
    for entity in vocabulary.having_words(text, limit):
        likeness = SequenceMatcher(None, search_key(text), search_key(entity.record.label)).ratio()
        found.setdefault(entity.id, Candidate(entity, round(BY_WORDS * likeness, 1), False))
    return sorted(found.values(), key=lambda one: -one.score)[:limit]


def completions(vocabulary: Vocabulary, prefix: str, limit: int) -> list[Entity]:
    """As a name is typed. One that is whole, or an identifier, comes first."""
    named = [one for one, fit in vocabulary.fitting(prefix) if fit.rank <= Fit.VARIANT.rank]
    found = {one.id: one for one in [*named, *vocabulary.having_words(prefix, limit)]}
    return list(found.values())[:limit]
