"""Searching the LCSH that comes with the program.

Its search keys are made in bulk when first needed, which takes a fraction of a second, and so
there is no index to build, store or keep up to date.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from app.headings.labels import search_key, word_openings
from app.headings.record import HeadingRecord
from app.once import once
from app.vocabulary.builtin import LCSH_URI, main_headings, subdivided_headings

Term = tuple[str, HeadingRecord]  # a search key, and the record whose label or variant it is

MOST_SPELT_ALIKE = 20
_SPACE, _NEWLINE = b" \n"
# What `search_key` does to a label that is all ASCII and has no + or #.
_FOLDED = bytes(
    ord(letter.lower()) if letter.isascii() and (letter.isalnum() or letter == "\n") else _SPACE
    for letter in map(chr, range(256))
)


class _Rows:
    """Finds the rows that hold a value, in a tenth of a dictionary's memory."""

    def __init__(self, values: list[bytes] | list[str]) -> None:
        hashes = np.fromiter(map(hash, values), np.int64, len(values))
        self._rows = np.argsort(hashes)
        self._hashes = hashes[self._rows]

    def of(self, value: bytes | str) -> list[int]:
        start, end = np.searchsorted(self._hashes, [hash(value), hash(value) + 1])
        return sorted(self._rows[start:end].tolist())


class BuiltInLcsh:
    """Rows have the main headings, the most used first, and then those with subdivisions."""

    def __init__(self) -> None:
        main, subdivided = main_headings(), subdivided_headings()
        self._labels, self._ids = main.labels + subdivided.labels, main.ids + subdivided.ids

    def __len__(self) -> int:
        return len(self._ids)

    def with_uri(self, uri: str) -> HeadingRecord | None:
        rows = self._by_id.of(uri.removeprefix(LCSH_URI))
        return self._record(rows[0]) if rows else None

    def with_key(self, key: str) -> list[HeadingRecord]:
        return [self._record(row) for row in self._by_key.of(f" {key}".encode())]

    def starting_with(self, key: str, limit: int) -> list[Term]:
        return self._terms(islice(self._lines_with(f"\n {key}".encode()), limit))

    def containing(self, openings: Iterable[str], limit: int) -> list[Term]:
        """The most used headings that have a word starting with each of `openings`."""
        wanted = [f" {opening}".encode() for opening in openings]
        lines = self._lines_with(max(wanted, key=len)) if wanted else ()
        fitting = (line for line in lines if all(word in self._keys[line] for word in wanted))
        return self._terms(islice(fitting, limit))

    def opening_like(self, key: str) -> list[Term]:
        """Those whose words start as the key's do, the nearest in length first."""
        openings = word_openings(key)
        rows = self._by_openings.of(_first_letters(f" {key}".encode()))
        # One word's first three letters are shared by thousands of headings.
        start = key[: max(4, len(key) - 3)] if len(openings) == 1 else ""
        near = (row for row in rows if self._key(row).startswith(start))
        nearest = sorted(near, key=lambda row: abs(len(self._key(row)) - len(key)))
        return [(self._key(row), self._record(row)) for row in nearest[:MOST_SPELT_ALIKE]]

    def _lines_with(self, text: bytes) -> Iterator[slice]:
        keys, end = self._keys, 0
        while (found := keys.find(text, end)) >= 0:
            end = keys.index(b"\n", found + 1)
            yield slice(keys.rindex(b"\n", 0, found + 1), end)

    def _terms(self, lines: Iterable[slice]) -> list[Term]:
        rows = np.searchsorted(self._starts, [line.start for line in lines]).tolist()
        return [(self._key(row), self._record(row)) for row in rows]

    def _key(self, row: int) -> str:
        return self._keys[self._starts[row] + 2 : self._starts[row + 1]].decode()

    def _record(self, row: int) -> HeadingRecord:
        return HeadingRecord(self._labels[row], LCSH_URI + self._ids[row], sourced={})

    @cached_property
    def _keys(self) -> bytes:
        """A line for each row, with a space before every word, and a line break at both ends."""
        unusual = {
            row: f" {search_key(label)}".encode()
            for row, label in enumerate(self._labels)
            if not label.isascii() or "+" in label or "#" in label
        }
        text = ("\n " + "\n ".join(self._labels) + "\n").encode().translate(_FOLDED, b"'")
        letters = np.frombuffer(text, np.uint8)
        idle = np.append((letters[:-1] == _SPACE) & (letters[1:] <= _SPACE), False)
        lines = letters[~idle].tobytes().split(b"\n")
        for row, key in unusual.items():
            lines[row + 1] = key
        return b"\n".join(lines)

    @cached_property
    def _starts(self) -> np.ndarray:
        return np.flatnonzero(np.frombuffer(self._keys, np.uint8) == _NEWLINE)

    @cached_property
    def _by_id(self) -> _Rows:
        return _Rows(self._ids)

    @cached_property
    def _by_key(self) -> _Rows:
        return _Rows(self._keys[1:-1].split(b"\n"))

    @cached_property
    def _by_openings(self) -> _Rows:
        return _Rows(_first_letters(self._keys[1:-1]).split(b"\n"))


def _first_letters(keys: bytes) -> bytes:
    """Each word cut down to three bytes."""
    letters = np.frombuffer(keys, np.uint8)
    in_word = letters > _SPACE
    beyond = np.zeros_like(in_word)
    beyond[3:] = in_word[3:] & in_word[2:-1] & in_word[1:-2] & in_word[:-3]
    return letters[~beyond].tobytes()


@once
def built_in_lcsh() -> BuiltInLcsh:
    return BuiltInLcsh()
