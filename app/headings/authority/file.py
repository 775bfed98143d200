"""The authority file: the built-in LCSH, under the vocabularies that have been loaded."""

from collections.abc import Iterable, Iterator, Set
from contextlib import contextmanager
from dataclasses import dataclass, replace

from app.headings.authority.lcsh import Term, built_in_lcsh
from app.headings.authority.loaded import LoadedFile, loaded_file
from app.headings.labels import label_key
from app.headings.record import HeadingRecord
from app.vocabulary.builtin import LCSH_URI


@contextmanager
def authority_file() -> Iterator["AuthorityFile"]:
    with loaded_file() as loaded:
        yield AuthorityFile(loaded)


@dataclass(frozen=True)
class AuthorityFile:
    """Where a loaded record and the built-in LCSH differ, the loaded record is the answer."""

    loaded: LoadedFile
    vocabularies: Set[str] | None = None  # in which a name is looked for; None for all

    def within(self, vocabularies: Set[str] | None) -> "AuthorityFile":
        return replace(self, vocabularies=vocabularies)

    def with_uri(self, uri: str) -> HeadingRecord | None:
        record = self.loaded.with_uri(uri)
        if record is None and uri.startswith(LCSH_URI):
            return built_in_lcsh().with_uri(uri)
        return record

    def with_key(self, key: str) -> list[HeadingRecord]:
        """The records that a name may mean. LCSH has no say in a name that a loaded record has."""
        loaded = [record for record in self.loaded.with_key(key) if self._allows(record)]
        taken = {
            label_key(name)
            for record in loaded
            if record.is_usable
            for name in (record.label, *record.variants)
        }
        free = [one for one in built_in_lcsh().with_key(key) if label_key(one.label) not in taken]
        terms = self._joined([(key, one) for one in loaded], [(key, one) for one in free])
        return [record for _, record in terms]

    def starting_with(self, key: str, limit: int) -> list[Term]:
        built_in = built_in_lcsh().starting_with(key, limit)
        return self._joined(self.loaded.starting_with(key, limit), built_in)

    def containing(self, openings: Iterable[str], limit: int) -> list[Term]:
        """The likeliest terms that have a word starting with each of `openings`."""
        openings = list(openings)
        built_in = built_in_lcsh().containing(openings, limit)
        return self._joined(self.loaded.containing(openings, limit), built_in)

    def opening_like(self, key: str) -> list[Term]:
        return self._joined(self.loaded.opening_like(key), built_in_lcsh().opening_like(key))

    def filled_in(self, record: HeadingRecord) -> HeadingRecord:
        """One of its records, with its narrower terms and the labels of its neighbours."""
        record.link("narrower", [one.label for one in self.loaded.narrower_than(record)])
        self.name_neighbours(record)
        return record if record.complete else replace(record, sourced=record.lists())

    def name_neighbours(self, record: HeadingRecord) -> None:
        known = filter(None, map(self.with_uri, record.neighbour_uris))
        record.name_neighbours({str(neighbour.uri): neighbour.label for neighbour in known})

    def _joined(self, loaded: list[Term], built_in: list[Term]) -> list[Term]:
        found = {record.uri for _, record in loaded}
        others = [
            (key, self.loaded.with_uri(str(record.uri)) or record)
            for key, record in built_in
            if record.uri not in found
        ]
        return [term for term in loaded + others if self._allows(term[1])]

    def _allows(self, record: HeadingRecord) -> bool:
        return self.vocabularies is None or record.vocabulary in self.vocabularies
