"""OCLC's FAST: LC's places, names, forms and topics, each in a list of its own.

A list is sorted by `sort_key` and kept as one run of bytes, which is searched by bisection. So a
million labels need no index and little memory.
"""

import json
import lzma
from bisect import bisect_left
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple
from zipfile import ZipFile

import numpy as np

from app.headings.labels import SUBDIVIDER, label_key, search_key
from app.once import once
from app.vocabulary.builtin import LCSH_FILE

FAST_FILE = LCSH_FILE.with_name("fast.zip")
FAST_URI = "http://id.worldcat.org/fast/"
NONE_SHARED = 0x20  # a line opens with this byte, plus the number that it shares with the last


class Facet(StrEnum):
    TOPIC = "topical"
    PLACE = "geographic"
    FORM = "formgenre"
    PERIOD = "chronological"
    EVENT = "event"
    MEETING = "meeting"
    BODY = "corporate"
    PERSON = "personal"
    SUBDIVISION = "subdivisions"  # those of the topical headings, which have no ids of their own


class Entry(NamedTuple):
    label: str
    number: int  # FAST's id, or 0 where the file leaves it out
    uses: int  # of a place or a subdivision: how many other headings have it in them

    @property
    def uri(self) -> str | None:
        return f"{FAST_URI}{self.number}" if self.number else None


def sort_key(facet: Facet, label: str) -> str:
    """A place is filed under its own name, which is the last part of "Michigan--Detroit"."""
    return search_key(label.rpartition(SUBDIVIDER)[2] if facet == Facet.PLACE else label)


class FastList:
    def __init__(self, facet: Facet) -> None:
        self.facet = facet
        with ZipFile(FAST_FILE) as archive:
            columns = {
                name.removeprefix(f"{facet}/"): lzma.decompress(archive.read(name))
                for name in archive.namelist()
                if name.startswith(f"{facet}/")
            }
        self._text = b"\n".join([b"", *_unfolded(columns["labels.xz"]), b""])
        self._breaks = np.flatnonzero(np.frombuffer(self._text, np.uint8) == ord("\n"))
        self._numbers = self._column(columns.get("id_steps.xz")).cumsum()
        self._uses = self._column(columns.get("uses.xz"))

    def _column(self, lines: bytes | None) -> np.ndarray:
        return np.fromstring(lines, np.int32, sep="\n") if lines else np.zeros(len(self), np.int32)

    def __len__(self) -> int:
        return len(self._breaks) - 1

    def __getitem__(self, row: int) -> Entry:
        return Entry(self._label(row), int(self._numbers[row]), int(self._uses[row]))

    def _label(self, row: int) -> str:
        return self._text[self._breaks[row] + 1 : self._breaks[row + 1]].decode()

    def _key(self, row: int) -> str:
        return sort_key(self.facet, self._label(row))

    def opening_with(self, key: str) -> Iterator[Entry]:
        """Those that are filed under this search key, and then under it and further words."""
        for row in range(bisect_left(range(len(self)), key, key=self._key), len(self)):
            if not f"{self._key(row)} ".startswith(f"{key} "):
                return
            yield self[row]

    def filed_under(self, key: str) -> list[Entry]:
        first = last = bisect_left(range(len(self)), key, key=self._key)
        while last < len(self) and self._key(last) == key:
            last += 1
        return [self[row] for row in range(first, last)]

    def find(self, label: str) -> Entry | None:
        """The one with this label but for case and full stops, or else for accents and commas."""
        key, loose = label_key(label), _loose_key(label)
        alike = self.filed_under(sort_key(self.facet, label))
        alike = [one for one in alike if _loose_key(one.label) == loose]
        return min(alike, key=lambda one: (label_key(one.label) != key, one.number), default=None)

    def starting_with(self, key: str, limit: int) -> list[Entry]:
        """For a name that is half typed: the most used, or else the first in the alphabet."""
        first, end = (bisect_left(range(len(self)), at, key=self._key) for at in (key, f"{key}~"))
        rows = first + np.argsort(-self._uses[first:end], kind="stable")[:limit]
        return [self[row] for row in rows.tolist()]

    def text(self) -> str:
        """Every label, each on a line."""
        return self._text.decode()

    def most_used(self, least: int) -> list[Entry]:
        rows = np.flatnonzero(self._uses >= least)
        return [self[row] for row in rows[np.argsort(-self._uses[rows], kind="stable")].tolist()]


def _loose_key(label: str) -> list[str]:
    return [search_key(part) for part in label.split(SUBDIVIDER)]


def _unfolded(folded: bytes) -> Iterator[bytes]:
    label = b""
    for line in folded.split(b"\n"):
        label = label[: line[0] - NONE_SHARED] + line[1:]
        yield label


@once
def fast(facet: Facet) -> FastList:
    return FastList(facet)


def about() -> dict[str, str]:
    """Its `source`, `edition`, `credit` and what is `left_out`."""
    with ZipFile(FAST_FILE) as archive:
        return json.loads(archive.read("about.json"))
