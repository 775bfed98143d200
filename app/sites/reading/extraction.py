"""Extracts the text of an archive's pages, on several cores when there are many.

The HTML parser holds the interpreter's lock, so this takes processes and not threads.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from app.batching import in_processes, usable_cores, weighed_batches
from app.errors import InputError, LimitError
from app.sites.reading.documents import read_document
from app.sites.reading.entries import Capture, Entry, Redirect, Skip

_BATCH_BYTES = 1_000_000
_BATCH_ENTRIES = 500
_BATCHES_ALONE = 16  # Starting processes costs more than a small file does.
_BYTES_IN_FLIGHT = 12_000_000
_MOST_PROCESSES = 3


@dataclass(frozen=True)
class Body:
    """A capture whose text is still to be extracted."""

    capture: Capture
    content: bytes
    kind: str
    content_type: str

    def extract(self) -> Entry:
        origin, url = self.capture.origin, self.capture.url
        try:
            document = read_document(self.content, self.kind, self.content_type)
        except (InputError, LimitError) as error:
            return Skip(origin, str(error))
        if target := document.forwards_to(url):
            return Redirect(origin, url, target)
        return replace(
            self.capture, text=document.text, title=document.title, stated=document.stated
        )


def extracted(found: Iterable[Entry | Body]) -> Iterator[Entry]:
    """In the order given."""
    batches = weighed_batches(found, _size, _BATCH_BYTES, _BATCH_ENTRIES)
    for batch in islice(batches, _BATCHES_ALONE):
        yield from _extract(batch)
    if following := next(batches, None):
        for entries in _on_all_cores(chain([following], batches)):
            yield from entries


def _on_all_cores(batches: Iterable[list[Entry | Body]]) -> Iterator[list[Entry]]:
    if (processes := min(usable_cores(), _MOST_PROCESSES)) == 1:
        return map(_extract, batches)
    return in_processes(_extract, batches, processes, _BYTES_IN_FLIGHT, _weight)


def _extract(batch: list[Entry | Body]) -> list[Entry]:
    return [item.extract() if isinstance(item, Body) else item for item in batch]


def _size(item: Entry | Body) -> int:
    return len(item.content) if isinstance(item, Body) else 0


def _weight(batch: list[Entry | Body]) -> int:
    return max(sum(map(_size, batch)), _BATCH_BYTES)
